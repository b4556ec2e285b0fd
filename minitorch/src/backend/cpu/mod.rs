//! The CPU back end.

mod interface;
mod random;

use minitorch_kernels::cpu;

use crate::dispatch::Key;
use crate::ops::{self, Operators, launch};
use crate::{Device, storage};

pub fn register(table: &Operators) {
    storage::interface::register(Device::Cpu, &interface::Cpu).expect("it is registered once");

    ops::elementwise::register(table, Key::Cpu, |op, iter| launch::map(cpu::map, op, iter));
    random::register(table);

    #[cfg(feature = "cpu-reduction")]
    {
        ops::reduce::register(table, Key::Cpu, |op, n, x, y| {
            launch::reduce(cpu::reduce, op, n, x, y)
        });
        ops::softmax::register(table, Key::Cpu, |log, x, y| {
            launch::softmax(cpu::softmax, log, x, y)
        });
    }

    #[cfg(feature = "cpu-gemm")]
    ops::linalg::register(table, Key::Cpu, |abc, add| {
        launch::gemm(cpu::batched_gemm, abc, add)
    });

    #[cfg(feature = "inplace")]
    {
        let kernels = ops::index::Kernels {
            gather: |dim, operands| launch::gather(cpu::gather, dim, operands),
            scatter: |dim, operands, add| launch::scatter(cpu::scatter, dim, operands, add),
            argsort: |descending, x, y| launch::argsort(cpu::argsort, descending, x, y),
            scan: |sizes, x, y| launch::scan(cpu::scan, sizes, x, y),
        };
        ops::index::register(table, Key::Cpu, kernels);
    }

    #[cfg(feature = "nn")]
    {
        let kernels = ops::layers::WindowKernels {
            unfold: |windows, fold, operands| launch::unfold(cpu::unfold, windows, fold, operands),
            max_pool: |windows, operands| launch::max_pool(cpu::max_pool, windows, operands),
            unpool: |windows, operands| launch::unpool(cpu::unpool, windows, operands),
        };
        ops::layers::register_windows(table, Key::Cpu, kernels);
    }

    #[cfg(feature = "fusion")]
    ops::generated::register(table, Key::Cpu, |kernel, inputs, outputs| {
        let program = kernel.program();
        launch::program(program, inputs, outputs, |feeds, outputs| {
            cpu::fused::run(program, feeds, outputs)
        })
    });
}
