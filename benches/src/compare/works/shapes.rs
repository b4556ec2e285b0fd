//! The work that both devices do, at any size.

use super::calls::{convolutional_step, fused_chain, plain, training_step};
use super::{Prepare, Work};
use crate::library::Library::Torch;
use crate::results::Amount;

/// The work that memory limits, on arrays of `len` and squares of `side`.
pub fn streams(len: usize, side: usize, targets: [f64; 7]) -> [Work; 7] {
    let size = if len.is_power_of_two() {
        format!("2^{}", len.ilog2())
    } else {
        len.to_string()
    };
    let long = |name: &str, operation, inputs, prepare| {
        Work::new(
            format!("{name}, {size}"),
            operation,
            &vec![&[len][..]; inputs],
            prepare,
        )
    };
    let square = |name: &str, operation, others: &[&[usize]], prepare| {
        let first = [side, side];
        let inputs = [&[&first[..]], others].concat();
        Work::new(format!("{name}, {side}^2"), operation, &inputs, prepare)
    };
    let area = side * side;
    let mut targets = targets.into_iter();
    [
        long("add", "add", 2, plain(|x| x[0].add(&x[1]))).streaming(len, 1),
        long("exp", "exp", 1, plain(|x| x[0].exp())).streaming(len, 1),
        long("sum", "sum", 1, plain(|x| x[0].sum()))
            .streaming(1, 1)
            .threaded(),
        square(
            "sum over dim 0",
            "sum_columns",
            &[],
            plain(|x| x[0].sum_dims([0])),
        )
        .streaming(side, 1),
        square(
            "add a broadcast row",
            "add",
            &[&[side]],
            plain(|x| x[0].add(&x[1])),
        )
        .streaming(area, 1),
        square(
            "copy of a transpose",
            "transpose",
            &[],
            plain(|x| x[0].t()?.contiguous()),
        )
        .streaming(area, 0),
        square("row softmax", "softmax", &[], plain(|x| x[0].softmax(1)))
            .streaming(area, 5)
            .threaded(),
    ]
    .map(|work| work.beside(Torch, targets.next()).swept())
}

/// Multiplies `[m, k]` by `[k, n]`.
pub fn product(
    note: &str,
    [m, k, n]: [usize; 3],
    operation: &'static str,
    prepare: Prepare,
) -> Work {
    let a = if operation == "transposed_matmul" {
        [k, m]
    } else {
        [m, k]
    };
    let b = if operation == "matmul_transposed" {
        [n, k]
    } else {
        [k, n]
    };
    let sizes = if m == k && k == n {
        format!("{m}^3")
    } else {
        format!("{m}x{k}x{n}")
    };
    let element = if operation == "matmul_bf16" { 2 } else { 4 };
    let amount = Amount::Arithmetic {
        bytes: element * (m * k + k * n + m * n),
        flops: 2 * m * k * n,
    };
    Work {
        amount,
        ..Work::new(
            format!("matmul {sizes}{note}"),
            operation,
            &[&a, &b],
            prepare,
        )
    }
}

pub fn chain(side: usize) -> Work {
    let inputs: &[&[usize]] = &[&[side, side], &[side], &[side, side]];
    let name = format!("six operators fused, {side}^2");
    Work::new(name, "chain", inputs, Box::new(fused_chain)).streaming(side * side, 6)
}

pub fn tiny_add() -> Work {
    Work::new(
        "add, 4 elements".into(),
        "add",
        &[&[4], &[4]],
        plain(|x| x[0].add(&x[1])),
    )
}

/// A training step of a network with one hidden layer.
pub fn training(hidden: usize, batch: usize) -> Work {
    let inputs: &[&[usize]] = &[
        &[batch, 784],
        &[hidden, 784],
        &[hidden],
        &[10, hidden],
        &[10],
    ];
    let name = format!("MLP 784-{hidden}-10 step, batch {batch}");
    Work::new(name, "training_step", inputs, Box::new(training_step))
}

/// A training step of the network that `--example train -- --model cnn` trains.
pub fn convolutional(batch: usize) -> Work {
    let layers: [&[usize]; 4] = [&[32, 1, 3, 3], &[64, 32, 3, 3], &[128, 3136], &[10, 128]];
    let images = [batch, 1, 28, 28];
    let mut inputs = vec![&images[..]];
    inputs.extend(layers.into_iter().flat_map(|weight| [weight, &weight[..1]]));
    let name = format!("CNN step, batch {batch}");
    let work = Work::new(
        name,
        "convolutional_step",
        &inputs,
        Box::new(convolutional_step),
    );
    // Adam magnifies the rounding of gradients that are nearly 0, and cuDNN computes in TF32.
    Work {
        tolerance: 2e-3,
        ..work
    }
}
