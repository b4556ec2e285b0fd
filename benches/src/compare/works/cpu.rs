//! The rows of a CPU's table, and their targets.

use super::Work;
use super::calls::plain;
use super::shapes::{chain, convolutional, product, streams, tiny_add, training};
use crate::library::Library::{Candle, Numpy, Torch};

/// `count` and `side` scale the usual length of an array and the usual side of a square.
pub fn works(count: impl Fn(usize) -> usize, side: impl Fn(usize) -> usize) -> Vec<Work> {
    let streams = streams(count(1 << 24), side(2048), [1.0; 7]);
    let mut works = Vec::from(streams.map(|work| Work {
        in_mean: true,
        ..work
    }));
    let blas = |work: Work, target: f64| work.beside(Torch, target).beside(Numpy, target);
    let straight = |sizes| product("", sizes, "matmul", plain(|x| x[0].matmul(&x[1])));
    let transposed = |sizes| {
        product(
            ", b transposed",
            sizes,
            "matmul_transposed",
            plain(|x| x[0].matmul(&x[1].t()?)),
        )
    };
    let a_transposed = plain(|x| x[0].t()?.matmul(&x[1]));
    let (rows, width) = (1024, 768);
    let activations = |name: &str, operation, others: &[&[usize]], prepare| {
        let first = [rows, width];
        let inputs = [&[&first[..]], others].concat();
        let work = Work::new(
            format!("{name}, {rows}x{width}"),
            operation,
            &inputs,
            prepare,
        );
        work.streaming(rows * width, 1).beside(Torch, None)
    };
    let norm = plain(move |x| x[0].layer_norm_with([width], Some(&x[1]), Some(&x[2]), 1e-5));
    works.extend([
        blas(straight([256; 3]), 0.9),
        blas(straight([side(1024); 3]), 0.9).swept(),
        blas(straight([2048; 3]), 0.9).threaded(),
        blas(straight([1001, 997, 1003]), 0.7),
        blas(straight([16, 2048, 2048]), 0.7),
        blas(straight([1, side(2048), side(2048)]), 0.7)
            .swept()
            .threaded(),
        blas(straight([2048, 2048, 16]), 0.7),
        blas(transposed([1024; 3]), 0.7),
        blas(transposed([16, 2048, 2048]), 0.7),
        blas(transposed([1, 768, 50257]), 0.7),
        blas(
            product(
                ", a transposed",
                [256, 128, 784],
                "transposed_matmul",
                a_transposed,
            ),
            0.7,
        ),
        tiny_add().beside(Candle, 0.7).beside(Torch, None),
        training(256, count(128))
            .beside(Torch, 2.0)
            .swept()
            .threaded(),
        convolutional(128).beside(Torch, 0.8).threaded(),
        chain(side(2048)).beside(Torch, None),
        activations("tanh", "tanh", &[], plain(|x| x[0].tanh())),
        activations("GELU", "gelu", &[], plain(|x| x[0].gelu_with("tanh"))),
        activations("layer norm", "layer_norm", &[&[width], &[width]], norm),
        activations("log", "log", &[], plain(|x| x[0].log())),
        activations("sin", "sin", &[], plain(|x| x[0].sin())),
        activations("floor", "floor", &[], plain(|x| x[0].floor())),
        activations("pow", "pow", &[&[rows, width]], plain(|x| x[0].pow(&x[1]))),
    ]);
    works
}
