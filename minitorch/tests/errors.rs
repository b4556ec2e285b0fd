//! Bad input is an error that names the operator and the values.
#![cfg(feature = "nn")]

use minitorch::ErrorKind::{Index, NotImplemented, OutOfMemory, Runtime, Value};
use minitorch::optim::{Optimizer, Sgd};
use minitorch::{DType, Device, ErrorKind, Result, Tensor};

#[track_caller]
fn check<T>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let Err(error) = result else {
        panic!("expected an error with {words:?}")
    };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().starts_with(words[0]), "{error}");
    for word in words {
        assert!(
            error.to_string().contains(word),
            "`{word}` is missing from: {error}"
        );
    }
}

#[test]
fn wrong_shapes() -> Result<()> {
    let (a, b) = (Tensor::ones([3, 4])?, Tensor::ones([5, 2])?);
    check(a.add(&b), Runtime, &["add: ", "[3, 4]", "[5, 2]"]);
    check(
        a.matmul(&b),
        Runtime,
        &["matmul: ", "[3, 4]", "[5, 2]", "4 and 5"],
    );
    check(a.mm(&a.select(0, 0)?), Runtime, &["mm: ", "[3, 4]", "[4]"]);
    check(
        a.linear(&b, None),
        Runtime,
        &["linear: ", "[3, 4]", "[5, 2]"],
    );
    check(
        b.addmm(&a, &a.t()?),
        Runtime,
        &["addmm: ", "[5, 2]", "[3, 3]"],
    );
    check(a.view([5, -1]), Runtime, &["view: ", "[5, -1]", "12"]);
    check(a.sum_dims([2]), Index, &["sum: ", "dimension 2", "-2 to 1"]);
    check(a.sum_dims([1, -1]), Runtime, &["sum: ", "twice"]);
    check(
        a.narrow(1, 3, 2),
        Runtime,
        &["narrow: ", "2 elements", "size 4"],
    );
    check(a.narrow(0, 0, 0)?.argmax(0), Index, &["argmax: ", "[0, 4]"]);
    check(Tensor::zeros([2, -3]), Runtime, &["zeros: ", "[2, -3]"]);
    check(Tensor::arange(5, 1), Runtime, &["arange: ", "5 to 1"]);
    Ok(())
}

#[test]
fn wrong_dtypes() -> Result<()> {
    let (floats, integers) = (Tensor::ones([2, 2])?, Tensor::full([2, 2], 3)?);
    check(floats.mm(&integers), Runtime, &["mm: ", "float32", "int64"]);
    check(integers.div_(2), Runtime, &["div_: ", "float32", "int64"]);
    check(
        integers.add_with(1, 0.5),
        Runtime,
        &["add: ", "0.5", "int64"],
    );
    check(integers.mean(), Runtime, &["mean: ", "int64"]);
    check(integers.softmax(0), NotImplemented, &["softmax: ", "int64"]);
    check(floats.gt(0)?.neg(), Runtime, &["neg: ", "bool"]);
    check(floats.r#where(&integers, 0), Runtime, &["where: ", "int64"]);
    check(
        integers.requires_grad_(true),
        Runtime,
        &["requires_grad_: ", "int64"],
    );
    Ok(())
}

#[test]
fn wrong_devices() -> Result<()> {
    let cpu = Tensor::ones([2, 2])?;
    let meta = cpu.to_device(Device::Meta)?;
    check(cpu.mul(&meta), Runtime, &["mul: ", "cpu", "meta"]);
    check(cpu.mm(&meta), Runtime, &["mm: ", "cpu", "meta"]);
    check(
        Tensor::ones(())?.add_(meta.sum()?),
        Runtime,
        &["add_: ", "cpu", "meta"],
    );
    check(
        meta.to_device(Device::Cpu),
        NotImplemented,
        &["to: ", "meta"],
    );
    check(cpu.to_device(Device::Cuda(999)), Runtime, &["to: "]);
    Ok(())
}

#[test]
fn sizes_beyond_memory() -> Result<()> {
    let huge = 1_i64 << 40;
    check(
        Tensor::empty([huge, huge]),
        Runtime,
        &["empty: ", "overflows"],
    );
    check(
        Tensor::empty([huge, 1 << 22]),
        Runtime,
        &["empty: ", "overflows"],
    );
    check(
        Tensor::zeros([huge, 1 << 18]),
        OutOfMemory,
        &["zeros: ", "bytes"],
    );
    check(
        Tensor::arange(0, i64::MAX),
        OutOfMemory,
        &["arange: ", "bytes"],
    );
    let column = Tensor::ones([1, 1])?.expand([huge, 1])?;
    check(column.add(column.t()?), Runtime, &["add: ", "overflows"]);
    check(
        column.expand([huge, 1 << 18])?.to_vec::<f32>(),
        OutOfMemory,
        &["out of memory"],
    );
    Ok(())
}

#[test]
fn wrong_training() -> Result<()> {
    let scores = Tensor::ones([2, 3])?.requires_grad_(true)?;
    check(
        scores.cross_entropy(&Tensor::arange(2, 4)?),
        Index,
        &["cross_entropy", "class 3", "0 to 2"],
    );
    check(
        scores.cross_entropy(&Tensor::arange(0, 3)?),
        Value,
        &["cross_entropy", "[2, 3]", "[3]"],
    );
    check(
        scores.mse_loss_with(&scores, "median"),
        Value,
        &["mse_loss: ", "median"],
    );
    check(
        scores.mul(2)?.backward(),
        Runtime,
        &["backward: ", "[2, 3]"],
    );
    check(
        scores.detach()?.sum()?.backward(),
        Runtime,
        &["backward: ", "requires_grad_"],
    );
    check(scores.add_(1), Runtime, &["add_: ", "no_grad"]);
    let moved = scores.to_dtype(DType::F64)?;
    check(
        Optimizer::new(vec![moved], 0.1, Sgd::default()),
        Value,
        &["the optimiser", "leaf"],
    );
    check(
        Optimizer::new(vec![scores], -0.1, Sgd::default()),
        Value,
        &["the learning rate", "-0.1"],
    );
    Ok(())
}
