//! Square brackets, against the subscripts that `recorded/subscripts.py` gave to PyTorch.

use exercises::{Case, Recorded, case, recorded};
use minitorch::autograd::Graph;
use minitorch::subscript::Index::{Ellipsis, NewAxis};
use minitorch::subscript::{Index, every};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, subscript};

crate::on_each_device!(agree_with_pytorch);

fn counting(sizes: &[usize], start: i64, device: Device) -> Result<Tensor> {
    let end = start + sizes.iter().product::<usize>() as i64;
    Tensor::arange_with(start, end, 1, DType::F32, device)?
        .view(sizes)?
        .deep_clone()
}

fn entry(recorded: &Recorded) -> Result<Index> {
    let integer = |place: usize| recorded.at(place).or_error().map(|n| n.number() as i64);
    let tensor = |dtype| {
        Tensor::from_slice(&recorded.at(2).numbers(), &recorded.at(1).sizes())?.to_dtype(dtype)
    };
    Ok(match recorded.at(0).text() {
        "at" => Index::At(integer(1).unwrap()),
        "slice" => Index::Slice {
            start: integer(1),
            end: integer(2),
            step: integer(3).unwrap(),
        },
        "index" => Index::Tensor(tensor(DType::I64)?),
        "mask" => Index::Tensor(tensor(DType::Bool)?),
        "new" => NewAxis,
        _ => Ellipsis,
    })
}

fn expect(case: &Case, pytorch: Recorded, got: Option<Tensor>) {
    case.close(
        &pytorch.numbers(),
        &case.ok(got.unwrap().to_vec::<f32>()),
        0.0,
    );
}

fn agree_with_pytorch(device: Device) -> Result<()> {
    let pytorch = recorded!("subscripts");
    let sizes = pytorch.at("sizes").sizes();
    let leaf = |sizes: &[usize], start| counting(sizes, start, device)?.requires_grad_(true);
    for recorded in pytorch.at("cases").items() {
        let subscript = recorded
            .at(0)
            .items()
            .iter()
            .map(entry)
            .collect::<Result<Vec<_>>>()?;
        let (case, x) = (case!("x{subscript:?} on {device}"), leaf(&sizes, 0)?);
        let Some(read) = recorded.at(1).or_error() else {
            case.equal(ErrorKind::Index, case.refused(x.at(&subscript), &[]).kind());
            case.refused(x.deep_clone()?.assign(&subscript, 0), &[]);
            continue;
        };
        let picked = case.ok(x.at(&subscript));
        case.equal(&read.at(0).sizes()[..], picked.sizes());
        case.equal(read.at(1).flag(), picked.storage().is(x.storage()));
        case.ok(picked.backward_with(Some(&counting(picked.sizes(), 1, device)?), Graph::Free));
        expect(&case, read.at(2), Some(picked));
        expect(&case, read.at(3), x.grad());

        let write = recorded.at(2);
        let (x, value) = (leaf(&sizes, 0)?, leaf(&write.at(0).sizes(), 100)?);
        let written = x.deep_clone()?;
        case.ok(written.assign(&subscript, &value));
        case.ok(written.backward_with(Some(&counting(&sizes, 1, device)?), Graph::Free));
        expect(&case, write.at(1), Some(written));
        expect(&case, write.at(2), x.grad());
        expect(&case, write.at(3), value.grad());
    }
    Ok(())
}

#[test]
fn rust_s_ranges_stand_for_python_s_slices() -> Result<()> {
    let x = counting(&[2, 5], 0, Device::Cpu)?;
    assert_eq!(
        x.at(&subscript![-1, 1..-1])?.to_vec::<f32>()?,
        [6.0, 7.0, 8.0]
    );
    assert_eq!(
        x.at(&subscript![..1, every(2, 1..)])?.to_vec::<f32>()?,
        [1.0, 3.0]
    );
    assert_eq!(
        x.at(&subscript![NewAxis, Ellipsis, 3..])?.sizes(),
        [1, 2, 2]
    );
    x.assign(&subscript![.., &Tensor::from_slice(&[4_i64, 0], &[2])?], -1)?;
    x.assign(&subscript![&x.gt(6)?], 0.5)?;
    assert_eq!(
        x.to_vec::<f32>()?,
        [-1.0, 1.0, 2.0, 3.0, -1.0, -1.0, 6.0, 0.5, 0.5, -1.0]
    );
    Ok(())
}

#[test]
fn a_repeated_index_receives_every_gradient() -> Result<()> {
    let x = Tensor::zeros([3])?.requires_grad_(true)?;
    let picked = x.at(&subscript![&Tensor::from_slice(&[2_i64, 0, 2], &[3])?])?;
    picked.backward_with(
        Some(&Tensor::from_slice(&[1_f32, 10.0, 100.0], &[3])?),
        Graph::Free,
    )?;
    assert_eq!(x.grad().unwrap().to_vec::<f32>()?, [10.0, 0.0, 101.0]);
    Ok(())
}

#[test]
fn a_slice_cannot_be_assigned_to_a_shifted_one() -> Result<()> {
    let x = Tensor::from_slice(&[5, 6, 7, 8], &[4])?;
    case!("x[1:] = x[:3]").refused(
        x.assign(&subscript![1..], x.at(&subscript![..3])?),
        &["overlap"],
    );
    assert_eq!(x.to_vec::<i32>()?, [5, 6, 7, 8]);
    Ok(())
}
