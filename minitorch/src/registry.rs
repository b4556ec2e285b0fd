//! The one list of what is registered with the dispatcher, chapter by chapter.

use std::sync::OnceLock;

use crate::dispatch::{Dispatcher, Key, trace_call};
use crate::ops::{self, Operators};

/// Returns the dispatcher that holds the library's operators. You may add your own to it.
pub fn dispatcher() -> &'static Dispatcher {
    &operators().dispatcher
}

/// Seeds the random numbers of every device. On the CPU they then equal PyTorch's.
pub fn manual_seed(seed: u64) {
    crate::tensor::UNTRACED.set(Some("seeds the random numbers"));
    operators().seeders.iter().for_each(|seeder| seeder(seed));
}

pub(crate) fn operators() -> &'static Operators {
    static OPERATORS: OnceLock<Operators> = OnceLock::new();
    OPERATORS.get_or_init(|| {
        let mut table = Operators::define_all();
        register_all(&mut table);
        table
    })
}

fn register_all(table: &mut Operators) {
    #[cfg(feature = "cuda-kernels")]
    use minitorch_kernels::cuda;
    #[cfg(feature = "cpu-kernels")]
    use {minitorch_kernels::cpu, ops::launch};

    table
        .dispatcher
        .register_fallback(Key::Tracer, trace_call)
        .expect("it is the first fallback");
    ops::create::register(table);
    ops::views::register(table);
    ops::convert::register(table);

    #[cfg(feature = "schemas")]
    table
        .dispatcher
        .register_fallback(Key::Fake, crate::library::fake_call)
        .expect("it is free");

    // Meta's kernels have nothing to do: the shared code has already shaped the result.
    #[cfg(feature = "tensor-iterator")]
    {
        ops::elementwise::register(table, Key::Meta, |_, _| Ok(()));
        ops::elementwise::register_composites(table);
    }

    #[cfg(feature = "cpu-kernels")]
    {
        ops::elementwise::register(table, Key::Cpu, |op, iter| launch::map(cpu::map, op, iter));
        ops::random::register(table, Key::Cpu, |from, out| {
            launch::random(cpu::random, from, out)
        });
        ops::random::register(table, Key::Meta, |_, _| Ok(()));
        ops::random::register_integers(table, cpu::randperm, cpu::randint);
        table.seeders.push(cpu::manual_seed);
    }
    #[cfg(feature = "cpu-reduction")]
    {
        ops::reduce::register(table, Key::Cpu, |op, n, x, y| {
            launch::reduce(cpu::reduce, op, n, x, y)
        });
        ops::reduce::register(table, Key::Meta, |_, _, _, _| Ok(()));
        ops::reduce::register_composites(table);
        ops::softmax::register(table, Key::Cpu, |log, x, y| {
            launch::softmax(cpu::softmax, log, x, y)
        });
        ops::softmax::register(table, Key::Meta, |_, _, _| Ok(()));
    }
    #[cfg(feature = "cpu-gemm")]
    {
        ops::linalg::register(table, Key::Cpu, |abc, add| {
            launch::gemm(cpu::batched_gemm, abc, add)
        });
        ops::linalg::register(table, Key::Meta, |_, _| Ok(()));
        ops::linalg::register_composites(table);
    }
    #[cfg(feature = "cuda-kernels")]
    {
        crate::cuda::register_allocator();
        ops::elementwise::register(table, Key::Cuda, |op, iter| {
            launch::map(cuda::map, op, iter)
        });
        ops::random::register(table, Key::Cuda, |from, out| {
            launch::random(cuda::random, from, out)
        });
        table.seeders.push(cuda::manual_seed);
    }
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

    #[cfg(feature = "autograd")]
    crate::autograd::register(table);

    #[cfg(feature = "inplace")]
    {
        use ops::index::Kernels;
        let on_cpu = Kernels {
            gather: |dim, operands| launch::gather(cpu::gather, dim, operands),
            scatter: |dim, operands, add| launch::scatter(cpu::scatter, dim, operands, add),
            argsort: |descending, x, y| launch::argsort(cpu::argsort, descending, x, y),
            scan: |sizes, x, y| launch::scan(cpu::scan, sizes, x, y),
        };
        let on_cuda = Kernels {
            gather: |dim, operands| launch::gather(cuda::gather, dim, operands),
            scatter: |dim, operands, add| launch::scatter(cuda::scatter, dim, operands, add),
            argsort: |descending, x, y| launch::argsort(cuda::argsort, descending, x, y),
            scan: |sizes, x, y| launch::scan(cuda::scan, sizes, x, y),
        };
        ops::index::register(table, Key::Cpu, on_cpu);
        ops::index::register(table, Key::Cuda, on_cuda);
        ops::index::register(table, Key::Meta, Kernels::META);
        ops::index::register_composites(table);
    }

    #[cfg(feature = "nn")]
    {
        use ops::layers::{WindowKernels, register_windows};
        let on_cpu = WindowKernels {
            unfold: |windows, fold, operands| launch::unfold(cpu::unfold, windows, fold, operands),
            max_pool: |windows, operands| launch::max_pool(cpu::max_pool, windows, operands),
            unpool: |windows, operands| launch::unpool(cpu::unpool, windows, operands),
        };
        let on_cuda = WindowKernels {
            unfold: |windows, fold, operands| launch::unfold(cuda::unfold, windows, fold, operands),
            max_pool: |windows, operands| launch::max_pool(cuda::max_pool, windows, operands),
            unpool: |windows, operands| launch::unpool(cuda::unpool, windows, operands),
        };
        register_windows(table, Key::Cpu, on_cpu);
        register_windows(table, Key::Cuda, on_cuda);
        register_windows(table, Key::Meta, WindowKernels::META);
        ops::join::register(table);
        ops::statistics::register(table);
        ops::layers::register(table);
    }

    #[cfg(feature = "allocator")]
    crate::profiler::register(&table.dispatcher);

    #[cfg(feature = "tensor-cores")]
    crate::autocast::register(table);
    #[cfg(feature = "tensor-cores")]
    ops::linalg::NARROW_KERNEL.get_or_init(|| {
        |device, dtype| match device {
            crate::Device::Cuda(index) if cuda::multiplies_halves(index, dtype) => {
                Some(|abc, add| launch::gemm(cuda::half_gemm, abc, add))
            }
            _ => None,
        }
    });

    #[cfg(feature = "fusion")]
    crate::fusion::register(&table.dispatcher);
    #[cfg(feature = "fusion")]
    crate::fusion::register_shortcuts();
}
