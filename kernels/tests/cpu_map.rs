//! What the CPU's `map` promises beyond the exercises: every dtype, odd outputs, and locks.
#![cfg(feature = "cpu-kernels")]

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::threads::GRAIN;
use minitorch_kernels::cpu::{Cpu, map};
use minitorch_kernels::element::{Complex64, DType, Element, Scalar};
use minitorch_kernels::work::{Input, Map, MapOp, Strided};
use minitorch_kernels::{ErrorKind, with_element_type};
use rayon::prelude::*;

fn strided<M>(memory: M, dtype: DType, strides: &[usize]) -> Strided<'_, M> {
    Strided {
        memory,
        dtype,
        offset: 0,
        strides,
    }
}

/// Returns aligned memory that holds `values` as elements of `dtype`.
fn encode(dtype: DType, values: &[Scalar]) -> Vec<u128> {
    let mut memory = vec![0; values.len()];
    with_element_type!(dtype, T => {
        let slots = cast_slice_mut::<_, <T as Element>::Stored>(&mut memory);
        slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = value.to::<T>().store());
    });
    memory
}

fn add_one(cpu: Cpu, sizes: &[usize], strides: &[usize], data: &mut [f32]) {
    let out = strided(cast_slice_mut(data), DType::F32, strides);
    let inputs = &[Input::Output, Input::Scalar(1.into())];
    cpu.map(Map {
        op: MapOp::Add(1.into()),
        compute: DType::F32,
        sizes,
        inputs,
        out,
    })
    .unwrap();
}

#[test]
fn copies_and_fills_between_all_dtypes() {
    let values = [
        0.into(),
        (-1).into(),
        2.75.into(),
        i64::MAX.into(),
        Complex64::new(0.0, 2.0).into(),
    ];
    for (&from, &to) in DType::ALL
        .iter()
        .flat_map(|from| DType::ALL.iter().map(move |to| (from, to)))
    {
        let held =
            values.map(|value: Scalar| with_element_type!(from, T => value.to::<T>().to_scalar()));
        let source = encode(from, &values);
        let copied = (
            Input::Strided(strided(cast_slice(&source), from, &[1])),
            held,
        );
        for (input, expected) in [copied, (Input::Scalar(held[3]), [held[3]; 5])] {
            let mut got = vec![0_u128; 5];
            let (inputs, out) = (&[input], strided(cast_slice_mut(&mut got), to, &[1]));
            map(Map {
                op: MapOp::Copy,
                compute: DType::F32,
                sizes: &[5],
                inputs,
                out,
            })
            .unwrap();
            assert_eq!(got, encode(to, &expected), "{from} to {to}");
        }
    }
}

#[test]
fn a_transposed_copy_keeps_every_bit() {
    let [width, height] = [35, 49];
    for &dtype in DType::ALL {
        // Signalling NaNs in the floats, which any arithmetic would change.
        let source: Vec<u64> = (0..2 * width * height)
            .map(|i| 0x7ff0_0001_7f80_0001 + i as u64)
            .collect();
        for level in Level::available() {
            let mut got = vec![0_u64; source.len()];
            let (down, along) = ([height, 1], [1, width]);
            let inputs = &[Input::Strided(strided(cast_slice(&source), dtype, &down))];
            let out = strided(cast_slice_mut(&mut got), dtype, &along);
            let work = Map {
                op: MapOp::Copy,
                compute: dtype.compute_type(),
                sizes: &[width, height],
                inputs,
                out,
            };
            Cpu::new(level, 1).map(work).unwrap();
            let [source, got] = [&source, &got].map(|data| {
                cast_slice::<_, u8>(data)
                    .chunks(dtype.size())
                    .collect::<Vec<_>>()
            });
            let moved = |at: usize| got[at] == source[at % width * height + at / width];
            assert!((0..width * height).all(moved), "{dtype} with {level}");
        }
    }
}

#[test]
fn an_output_that_overlaps_itself_gets_the_same_from_any_number_of_threads() {
    for strides in [[1, 0], [1, 100], [0, 1]] {
        let [one, four] = [1, 4].map(|threads| {
            let mut data = vec![0.0; GRAIN];
            add_one(
                Cpu::new(Level::current(), threads),
                &[GRAIN / 32, 128],
                &strides,
                &mut data,
            );
            data
        });
        assert!(one == four && one[0] >= 1.0, "strides {strides:?}");
    }
}

#[test]
fn rayon_jobs_that_share_a_lock_do_not_deadlock() {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let storage = Mutex::new(vec![0.0; 4 * GRAIN]);
        (0..16).into_par_iter().with_max_len(1).for_each(|_| {
            add_one(
                Cpu::new(Level::current(), 4),
                &[4 * GRAIN],
                &[1],
                &mut storage.lock().unwrap(),
            );
        });
        sender.send(storage.into_inner().unwrap())
    });
    let data = receiver
        .recv_timeout(Duration::from_secs(120))
        .expect("the jobs finish");
    assert!(data.iter().all(|&x| x == 16.0));
}

#[test]
fn bad_work_is_an_error_and_writes_nothing() {
    let cases = [
        (
            MapOp::Neg,
            DType::F32,
            1,
            2,
            ErrorKind::Runtime,
            "misaligned for float32",
        ),
        (
            MapOp::Neg,
            DType::F32,
            0,
            99,
            ErrorKind::Runtime,
            "the storage holds only",
        ),
        (
            MapOp::Mul,
            DType::F32,
            0,
            2,
            ErrorKind::Runtime,
            "takes 2 inputs",
        ),
        (
            MapOp::Exp,
            DType::I64,
            0,
            2,
            ErrorKind::NotImplemented,
            "computes in int64",
        ),
        (
            MapOp::Relu,
            DType::C64,
            0,
            2,
            ErrorKind::NotImplemented,
            "computes in complex64",
        ),
    ];
    for (op, dtype, skip, len, kind, words) in cases {
        let mut data = [7_u64; 4];
        let out = strided(&mut cast_slice_mut(&mut data)[skip..], dtype, &[1]);
        let error = map(Map {
            op,
            compute: dtype,
            sizes: &[len],
            inputs: &[Input::Output],
            out,
        })
        .unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(words),
            "{error}"
        );
        assert_eq!(data, [7; 4]);
    }
}

/// Short rows are computed several at a time, and the last output is larger than most caches.
#[test]
fn a_broadcast_row_reaches_every_row_of_any_width() {
    for [width, height] in [
        [33, 131],
        [205, 47],
        [648, 11],
        [1025, 5],
        [2049, 3],
        [4099, 1031],
    ] {
        let x: Vec<f64> = (0..width * height).map(|i| (i % 1009) as f64).collect();
        let row: Vec<f64> = (0..width).map(|i| i as f64 / 8.0).collect();
        let (mut sums, dense) = (vec![f64::NAN; x.len()], [1, width]);
        let inputs = &[(&x, &dense), (&row, &[1, 0])].map(|(values, strides)| {
            Input::Strided(strided(cast_slice(values), DType::F64, strides))
        });
        let out = strided(cast_slice_mut(&mut sums), DType::F64, &dense);
        let work = Map {
            op: MapOp::Add(1.into()),
            compute: DType::F64,
            sizes: &[width, height],
            inputs,
            out,
        };
        Cpu::current().map(work).unwrap();
        let wrong = (0..x.len()).find(|&i| sums[i] != x[i] + row[i % width]);
        assert_eq!(wrong, None, "{height} rows of {width}");
    }
}
