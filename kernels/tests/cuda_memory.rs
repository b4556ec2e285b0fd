//! Device memory at its limits: shared between streams, exhausted, and beyond 32-bit indices.
#![cfg(feature = "guards")]

#[path = "support/cuda.rs"]
mod support;

use minitorch_kernels::ErrorKind;
use minitorch_kernels::cuda::{self, BackendKind, DeviceBuffer, Graph, Stream};
use minitorch_kernels::element::DType::{self, F32, I64};
use minitorch_kernels::work::{
    Dense, Distribution, Gemm, Input, Map, MapOp, Matrix, Random, Reduce, ReduceOp, Strided,
};
use support::{download, ready, skip, upload};

fn view<M>(memory: M, strides: &[usize]) -> Strided<'_, M> {
    Strided {
        memory,
        dtype: F32,
        offset: 0,
        strides,
    }
}

fn dense<M>(memory: M, dtype: DType) -> Dense<M> {
    Dense {
        memory,
        dtype,
        offset: 0,
    }
}

fn map(
    op: MapOp,
    sizes: &[usize],
    inputs: &[Input<&DeviceBuffer>],
    out: Strided<&mut DeviceBuffer>,
) {
    cuda::map(Map {
        op,
        compute: F32,
        sizes,
        inputs,
        out,
    })
    .unwrap();
}

fn has_gpu_with(gibibytes: usize) -> bool {
    let is_gpu = cuda::backend().unwrap().kind() == BackendKind::Gpu;
    let has_room = is_gpu && cuda::properties(0).unwrap().memory >= gibibytes << 30;
    if !has_room {
        skip(&format!("needs a GPU with {gibibytes} GiB"));
    }
    has_room
}

#[test]
fn a_buffer_outlives_the_work_of_another_stream() {
    let Some(_turn) = ready() else { return };
    let side = Stream::new(0).unwrap();
    let (input, mut out) = (upload(&[2f32; 1000]), upload(&[0f32; 1000]));
    side.wait_stream(&cuda::current_stream(0).unwrap()).unwrap();
    cuda::on_stream(&side, || cuda::add(&mut out, &input, &input, 1000)).unwrap();
    drop(input);
    // On a GPU this takes the same memory. On the simulator, reading it makes the free happen.
    assert_eq!(download::<f32>(&upload(&[9f32; 1000]), 0, 1), [9.0]);
    side.synchronize().unwrap();
    assert_eq!(download::<f32>(&out, 0, 1000), [4.0; 1000]);
}

#[test]
fn a_fault_outlives_the_drop_of_a_foreign_buffer() {
    let Some(_turn) = ready() else { return };
    if cuda::backend().unwrap().kind() == BackendKind::Gpu {
        return skip("only the simulator finds a read of unwritten memory");
    }
    let (unwritten, mut out) = (DeviceBuffer::new(0, 4).unwrap(), upload(&[0f32]));
    let pointer = unwritten.pointer(F32, 0).unwrap();
    // SAFETY: the owner is a buffer of these 4 bytes.
    let borrowed = unsafe { DeviceBuffer::foreign(0, pointer, 4, Box::new(unwritten)) }.unwrap();
    cuda::add(&mut out, &borrowed, &borrowed, 1).unwrap();
    drop(borrowed);
    let message = cuda::synchronize(0).unwrap_err().to_string();
    assert!(message.contains("unwritten"), "{message}");
    cuda::synchronize(0).unwrap();
}

#[test]
fn operands_on_two_devices_are_refused() {
    let Some(_turn) = ready() else { return };
    if cuda::device_count().unwrap() < 2 {
        return skip("needs two devices");
    }
    let (input, mut out) = (upload(&[1f32]), DeviceBuffer::new(1, 4).unwrap());
    let message = cuda::add(&mut out, &input, &input, 1)
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("cuda:0") && message.contains("cuda:1"),
        "{message}"
    );
    assert_eq!(cuda::current_device(), 0);
}

/// No other test in this file may make a stream on device 1.
#[test]
fn the_first_side_stream_waits_even_after_a_refusal() {
    let Some(_turn) = ready() else { return };
    if cuda::device_count().unwrap() < 2 {
        return skip("needs two devices");
    }
    for _attempt in 0..2 {
        let message = Graph::capture(1, || Stream::new(1))
            .unwrap_err()
            .to_string();
        assert!(message.contains("waiting for a device"), "{message}");
    }
    Stream::new(1).unwrap();
}

#[test]
fn running_out_of_memory_is_an_error_that_passes() {
    let Some(_turn) = ready() else { return };
    let most = cuda::properties(0).unwrap().memory / 5 * 3;
    let first = DeviceBuffer::new(0, most).unwrap();
    assert_eq!(
        DeviceBuffer::new(0, most).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
    drop(first);
    cuda::synchronize(0).unwrap();
    DeviceBuffer::new(0, most).unwrap();
}

#[test]
fn our_philox_gives_the_published_words() {
    let Some(_turn) = ready() else { return };
    if cuda::backend().unwrap().kind() == BackendKind::Gpu {
        return skip("a GPU may draw its bits from cuRAND");
    }
    let mut out = DeviceBuffer::new(0, 16).unwrap();
    let distribution = Distribution::Uniform {
        low: 0.0,
        high: 1.0,
    };
    cuda::manual_seed(0);
    cuda::random(Random {
        distribution,
        len: 4,
        out: dense(&mut out, F32),
    })
    .unwrap();
    // Random123's known answer for a counter and a key of zero. We keep the low 24 bits.
    let words = [0x6627_e8d5_u32, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8];
    let expected = words.map(|word| (word & 0xff_ffff) as f32 / (1 << 24) as f32);
    assert_eq!(download::<f32>(&out, 0, 4), expected);
}

#[test]
fn more_than_2_to_the_32_elements() {
    let Some(_turn) = ready() else { return };
    if !has_gpu_with(40) {
        return;
    }
    // x[row][column] is row % 3 + column % 2, but for one 7 near the end.
    let (columns, rows) = (65_538, 65_541);
    let (len, marked) = (columns * rows, columns * rows - 5);
    let by_row = upload(&(0..rows).map(|row| (row % 3) as f32).collect::<Vec<_>>());
    let by_column = upload(
        &(0..columns)
            .map(|column| (column % 2) as f32)
            .collect::<Vec<_>>(),
    );
    let at = |i: usize| {
        if i == marked {
            7.0
        } else {
            (i / columns % 3 + i % columns % 2) as f32
        }
    };
    let [mut x, mut y] = [(); 2].map(|()| DeviceBuffer::new(0, 4 * len).unwrap());
    let inputs = [view(&by_row, &[0, 1]), view(&by_column, &[1, 0])].map(Input::Strided);
    map(
        MapOp::Add(1.into()),
        &[columns, rows],
        &inputs,
        view(&mut x, &[1, columns]),
    );
    x.write(4 * marked, &7f32.to_ne_bytes()).unwrap();

    let check = |buffer: &DeviceBuffer, expected: &dyn Fn(usize) -> f32| {
        for first in [0, (1 << 31) - 50, (1 << 32) - 50, len - 100] {
            let expected: Vec<_> = (first..first + 100).map(expected).collect();
            assert_eq!(
                download::<f32>(buffer, first, 100),
                expected,
                "from {first}"
            );
        }
    };
    check(&x, &at);
    cuda::add(&mut y, &x, &x, len).unwrap();
    check(&y, &|i| 2.0 * at(i));
    map(
        MapOp::Neg,
        &[len],
        &[Input::Strided(view(&x, &[1]))],
        view(&mut y, &[1]),
    );
    check(&y, &|i| -at(i));
    for (op, sign) in [(MapOp::Copy, 1.0), (MapOp::Neg, -1.0)] {
        let transposed = [columns, 1];
        map(
            op,
            &[rows, columns],
            &[Input::Strided(view(&x, &transposed))],
            view(&mut y, &[1, rows]),
        );
        check(&y, &|i| sign * at(i % rows * columns + i / rows));
    }

    let mut out = DeviceBuffer::new(0, 8 * columns).unwrap();
    let reduce = |op, len, inner, out| {
        cuda::reduce(Reduce {
            op,
            outer: 1,
            len,
            inner,
            input: dense(&x, F32),
            out,
        })
        .unwrap();
    };
    let [mut position, mut total] = [(); 2].map(|()| DeviceBuffer::new(0, 8).unwrap());
    reduce(ReduceOp::ArgMax, len, 1, dense(&mut position, I64));
    reduce(ReduceOp::Sum, len, 1, dense(&mut total, F32));
    reduce(ReduceOp::Sum, rows, columns, dense(&mut out, F32));
    assert_eq!(download::<i64>(&position, 0, 1), [marked as i64]);
    let mean = f64::from(download::<f32>(&total, 0, 1)[0]) / len as f64;
    assert!((mean - 1.5).abs() < 1e-6, "the mean is {mean}");
    assert_eq!(
        download::<f32>(&out, 0, 2),
        [rows as f32, 2.0 * rows as f32]
    );
}

#[test]
fn a_product_too_tall_for_one_grid() {
    let Some(_turn) = ready() else { return };
    if !has_gpu_with(1) {
        return;
    }
    let m = 5_000_000;
    let values: Vec<i64> = (0..m as i64).collect();
    let (long, one, mut c) = (upload(&values), upload(&[3i64]), upload(&vec![-1i64; m]));
    let [long, one] = [&long, &one].map(|memory| Matrix {
        memory,
        offset: 0,
        row_stride: 1,
        col_stride: 1,
    });
    for (m, n, a, b, accumulate) in [(m, 1, long, one, false), (1, m, one, long, true)] {
        cuda::gemm(Gemm {
            m,
            n,
            k: 1,
            a,
            b,
            c: dense(&mut c, I64),
            accumulate,
        })
        .unwrap();
    }
    assert!(
        download::<i64>(&c, 0, m)
            .into_iter()
            .eq(values.iter().map(|value| 6 * value))
    );
}
