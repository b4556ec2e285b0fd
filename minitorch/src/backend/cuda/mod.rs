//! The CUDA back end.

mod interface;
mod memory;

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
        ops::reduce::register(table, Key::Cuda, |op, n, x, y| {
            launch::reduce(cuda::reduce, op, n, x, y)
        });
        ops::softmax::register(table, Key::Cuda, |log, x, y| {
            launch::softmax(cuda::softmax, log, x, y)
        });
    }

    #[cfg(feature = "cuda-gemm")]
    ops::linalg::register(table, Key::Cuda, |abc, add| {
        launch::gemm(cuda::batched_gemm, abc, add)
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

    #[cfg(feature = "tensor-cores")]
    ops::linalg::NARROW_KERNEL.get_or_init(|| {
        |device, dtype| match device {
            Device::Cuda(index) if cuda::multiplies_halves(index, dtype) => {
                Some(|abc, add| launch::gemm(cuda::half_gemm, abc, add))
            }
            _ => None,
        }
    });
}
