//! The rows of a GPU's table, and their targets.

use minitorch::{DType, Result, Tensor};

use super::Work;
use super::calls::{converted, own_product, plain, product_without_wgmma, replayed_step};
use super::shapes::{chain, convolutional, product, streams, tiny_add, training};
use crate::library::Library::{Compile, Graph, Torch};

/// `count` and `side` scale the usual length of an array and the usual side of a square.
pub fn works(count: impl Fn(usize) -> usize, side: impl Fn(usize) -> usize) -> Vec<Work> {
    let targets = [0.97, 0.97, 0.97, 0.97, 1.3, 2.5, 1.6];
    let mut works = Vec::from(streams(count(1 << 28), side(8192), targets));
    let step = || training(256, count(128));
    let cube = [side(4096); 3];
    let half = |note, capabilities, function: fn(&[Tensor]) -> Result<Tensor>| Work {
        capabilities,
        tolerance: 1e-2,
        ..product(note, cube, "matmul_bf16", converted(DType::BF16, function))
    };
    works.extend([
        product("", cube, "matmul", plain(|x| x[0].matmul(&x[1]))).beside(Torch, None),
        product(", own kernel", cube, "matmul", plain(own_product))
            .beside(Torch, 0.9)
            .swept(),
        half(", bf16", 8..u32::MAX, |x| x[0].matmul(&x[1])).beside(Torch, None),
        half(", bf16, own mma.sync", 8..u32::MAX, product_without_wgmma).beside(Torch, 0.55),
        half(", bf16, own wgmma", 9..10, own_product)
            .beside(Torch, 0.9)
            .swept(),
        chain(side(8192))
            .beside(Torch, 4.0)
            .beside(Compile, 0.97)
            .swept(),
        tiny_add().beside(Torch, None),
        step().beside(Torch, 4.0).swept(),
        Work {
            name: step().name + ", as a graph",
            prepare: Box::new(replayed_step),
            ..step()
        }
        .beside(Torch, 10.0)
        .beside(Graph, None),
        convolutional(128).beside(Torch, 0.8),
    ]);
    works
}
