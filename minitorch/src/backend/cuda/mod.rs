//! The CUDA back end.

mod interface;
mod memory;

#[cfg(feature = "tensor-cores")]
mod tensor_cores;

#[cfg(feature = "fusion")]
mod adam;
#[cfg(feature = "fusion")]
mod layers;

use minitorch_kernels::cuda;

use crate::dispatch::Key;
use crate::ops::{self, Operators, launch};
use crate::{Device, storage};

pub fn register(table: &Operators) {
    storage::interface::register(Device::Cuda(0), &interface::Cuda).expect("it is registered once");

    ops::elementwise::register(table, Key::Cuda, |op, iter| {
        launch::map(cuda::map, op, iter)
    });
    ops::random::register(table, Key::Cuda, |from, out| {
        launch::random(cuda::random, from, out)
    });

    #[cfg(feature = "cuda-reduction")]
    {
        ops::reduce::register_for_any_dtype(table, Key::Cuda, |op, n, x, y| {
            // The kernels widen half precision as they read it, but not integers.
            let x = match x.dtype().compute_type() {
                crate::DType::F32 => x.clone(),
                compute => x.to_dtype(compute)?,
            };
            launch::reduce(cuda::reduce, op, n, &x, y)
        });
        ops::softmax::register(table, Key::Cuda, |log, x, y| {
            launch::softmax(cuda::softmax, log, x, y)
        });
    }

    #[cfg(feature = "cuda-gemm")]
    ops::linalg::register_product(table, Key::Cuda, |a, b, start| {
        #[cfg(feature = "tensor-cores")]
        if let Some(c) = tensor_cores::product(a, b, start)? {
            return Ok(c);
        }
        ops::linalg::widened_product(
            |abc, add| launch::gemm(cuda::batched_gemm, abc, add),
            a,
            b,
            start,
        )
    });

    #[cfg(feature = "inplace")]
    {
        let kernels = ops::index::Kernels {
            gather: |dim, operands| launch::gather(cuda::gather, dim, operands),
            scatter: |dim, operands, add| launch::scatter(cuda::scatter, dim, operands, add),
            argsort: |descending, x, y| launch::argsort(cuda::argsort, descending, x, y),
            scan: |sizes, x, y| launch::scan(cuda::scan, sizes, x, y),
        };
        ops::index::register(table, Key::Cuda, kernels);
    }

    #[cfg(feature = "nn")]
    {
        let kernels = ops::layers::WindowKernels {
            unfold: |windows, fold, operands| launch::unfold(cuda::unfold, windows, fold, operands),
            max_pool: |windows, operands| launch::max_pool(cuda::max_pool, windows, operands),
            unpool: |windows, operands| launch::unpool(cuda::unpool, windows, operands),
        };
        ops::layers::register_windows(table, Key::Cuda, kernels);
    }

    #[cfg(feature = "fusion")]
    {
        ops::generated::register(table, Key::Cuda, |kernel, inputs, outputs| {
            launch::program(kernel.program(), inputs, outputs, |feeds, outputs| {
                kernel.launch(feeds, &outputs)
            })
        });
        adam::register(table);
        layers::register(table);
    }
}
