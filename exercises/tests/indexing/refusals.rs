//! A stray index is an error that changes nothing, and the device goes on working.

use exercises::case;
use minitorch::{DType, Device, ErrorKind, Result, Tensor};

crate::on_each_device!(stray_indices);

fn stray_indices(device: Device) -> Result<()> {
    let x = Tensor::from_slice(&[1_f32, 2.0, 3.0], &[3])?.to_device(device)?;
    for (count, stray) in [(2, 3), (2, -4), (2, i64::MIN), (5000, i64::MAX), (5000, -4)] {
        let index = Tensor::zeros_with([count], DType::I64, device)?;
        index.select(0, -1)?.fill_(stray)?;
        let (values, list) = (Tensor::ones_with([count], None, device)?, [index.clone()]);
        let results = [
            x.gather(0, &index),
            x.index_select(0, &index),
            x.index(&list),
            x.scatter_(0, &index, &values),
            x.scatter_add_(0, &index, &values),
            x.index_put_(&list, &values),
        ];
        let case = case!("{stray} as the last of {count} indices into 3 elements");
        for result in results {
            case.equal(
                ErrorKind::Index,
                case.refused(result, &[&stray.to_string()]).kind(),
            );
        }
        case.equal(vec![1.0, 2.0, 3.0], x.to_vec::<f32>()?);
    }
    Ok(())
}

#[test]
fn an_index_that_changes_before_the_backward_pass() -> Result<()> {
    let x = Tensor::zeros([3])?.requires_grad_(true)?;
    let index = Tensor::from_slice(&[2_i64], &[1])?;
    let picked = x.index(std::slice::from_ref(&index))?.sum()?;
    index.fill_(0)?;
    case!("x[index], and then a write to index").refused(picked.backward(), &["written"]);
    Ok(())
}

#[test]
fn extreme_arguments_are_answered_or_refused() -> Result<()> {
    let x = Tensor::ones([2, 3])?;
    assert_eq!(x.tril_with(i64::MAX)?.to_vec::<f32>()?, [1.0; 6]);
    assert_eq!(x.tril_with(i64::MIN)?.to_vec::<f32>()?, [0.0; 6]);
    let nothing = Tensor::zeros([0, 1_i64 << 40])?;
    for result in [
        nothing.flip([1]),
        nothing.triu(),
        nothing.cumsum(1),
        nothing.argsort(),
    ] {
        assert_eq!(result?.sizes(), nothing.sizes());
    }
    let vast = Tensor::ones([1])?.expand([1_i64 << 62])?;
    let everywhere = Tensor::zeros_with([1], DType::I64, None)?.expand([1_i64 << 61])?;
    let results = [
        Tensor::cat(&[
            vast.clone(),
            vast.clone(),
            vast.clone(),
            vast.clone(),
            vast.clone(),
        ]),
        vast.argsort(),
        vast.nonzero(),
        x.index_select(0, &everywhere),
        x.index(std::slice::from_ref(&everywhere)),
        x.topk(i64::MIN).map(|(values, _)| values),
    ];
    for (place, result) in results.into_iter().enumerate() {
        case!("call {place}").refused(result.map(|x| x.numel()), &[]);
    }
    Ok(())
}
