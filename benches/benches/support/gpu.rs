//! Timing work by the GPU's own clock.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, BackendKind, DeviceBuffer};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Dense, Distribution, Random};

pub type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Returns `None`, having said why, if there is no GPU. The simulator's times would mean nothing.
pub fn start() -> Option<Criterion> {
    match cuda::select_backend(BackendKind::Gpu) {
        Ok(backend) => eprintln!("backend: {backend}"),
        Err(error) => {
            eprintln!(
                "skipped: the CUDA benchmarks: {}",
                error.to_string().replace('\n', " ")
            );
            return None;
        }
    }
    let criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(150));
    Some(criterion.configure_from_args())
}

/// Returns `len` floats from a normal distribution. A GPU multiplies zeros faster than real data.
pub fn random(len: usize) -> Result<DeviceBuffer> {
    let mut buffer = DeviceBuffer::new(0, len * F32.size())?;
    let distribution = Distribution::Normal {
        mean: 0.0,
        std: 1.0,
    };
    let out = Dense {
        memory: &mut buffer,
        dtype: F32,
        offset: 0,
    };
    cuda::random(Random {
        distribution,
        len,
        out,
    })?;
    Ok(buffer)
}

pub fn bench(group: &mut Group, name: &str, mut work: impl FnMut() -> Result<()>) {
    let mut time = |iterations| {
        let stream = cuda::current_stream(0)?;
        let start = stream.record_event()?;
        (0..iterations).try_for_each(|_| work())?;
        stream.record_event()?.elapsed_since(&start)
    };
    group
        .sampling_mode(SamplingMode::Flat)
        .bench_function(name, |bencher| {
            bencher.iter_custom(|iterations| time(iterations).expect("the work is valid"));
        });
}
