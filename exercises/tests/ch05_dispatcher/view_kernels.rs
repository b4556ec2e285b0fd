use super::*;

#[test]
fn each_gives_a_view_with_the_right_layout() -> Result<()> {
    for device in [Device::Cpu, Device::Meta] {
        let x = Tensor::allocate(Layout::contiguous(&[3, 1, 5])?, DType::F32, device)?;
        // What each view's sizes, strides and offset are in PyTorch.
        let views: [(_, _, &[usize], &[usize], _); 9] = [
            (
                "transpose(0, -1)",
                x.transpose(0, -1),
                &[5, 1, 3],
                &[1, 5, 5],
                0,
            ),
            (
                "permute(2, 0, 1)",
                x.permute([2, 0, 1]),
                &[5, 3, 1],
                &[1, 5, 5],
                0,
            ),
            ("squeeze(1)", x.squeeze_dim(1), &[3, 5], &[5, 1], 0),
            (
                "unsqueeze(3)",
                x.unsqueeze(3),
                &[3, 1, 5, 1],
                &[5, 5, 1, 1],
                0,
            ),
            ("select(0, 2)", x.select(0, 2), &[1, 5], &[5, 1], 10),
            (
                "slice(2, 1, 4, 2)",
                x.slice_with(2, 1, 4, 2),
                &[3, 1, 2],
                &[5, 5, 2],
                1,
            ),
            (
                "slice(2, None, 2)",
                x.slice(2, None, 2),
                &[3, 1, 2],
                &[5, 5, 1],
                0,
            ),
            (
                "slice(2, 1, None)",
                x.slice(2, 1, None),
                &[3, 1, 4],
                &[5, 5, 1],
                1,
            ),
            (
                "slice(-1, -2, None)",
                x.slice(-1, -2, None),
                &[3, 1, 2],
                &[5, 5, 1],
                3,
            ),
        ];
        for (name, view, sizes, strides, offset) in views {
            let case = case!("{name} of a [3, 1, 5] on {device}");
            let view = case.ok(view);
            case.equal(&Layout::new(sizes, strides, offset)?, view.layout());
            case.require(view.storage().is(x.storage()), "a view", "another storage");
        }
    }

    for name in [
        "transpose.int",
        "permute",
        "squeeze.dim",
        "unsqueeze",
        "select.int",
        "slice.Tensor",
    ] {
        let operator = minitorch::dispatcher()
            .find(&format!("aten::{name}"))
            .unwrap();
        for backend in KeySet::BACKENDS.iter() {
            case!("aten::{name} at {backend:?}").ok(operator.lookup(backend.into()).map(drop));
        }
        let mut keys = Key::ALL.to_vec();
        keys.retain(|&key| operator.has_composite_for(key));
        case!("the keys of the kernel of aten::{name}")
            .advice("Autograd's cell must stay empty for chapter 14.")
            .equal(
                Key::ALL
                    .iter()
                    .copied()
                    .filter(|key| key.is_backend())
                    .collect(),
                keys,
            );
    }
    Ok(())
}

#[test]
fn a_slice_with_no_end_reaches_the_end_of_an_empty_tensor_too() -> Result<()> {
    let x = Tensor::allocate(Layout::contiguous(&[0, 5])?, DType::F32, Device::Cpu)?;
    let case = case!("slice(1, 2, None) of a [0, 5]")
        .advice("A dimension can be longer than the tensor has elements.");
    case.equal(&[0, 3][..], case.ok(x.slice(1, 2, None)).sizes());
    Ok(())
}
