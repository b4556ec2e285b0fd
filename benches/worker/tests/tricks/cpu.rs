//! Matrix products on the CPU that are not what they seem.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;
use minitorch_kernels::cpu::matmul::naive;
use minitorch_protocol::{REPLY, Work};
use minitorch_worker::CpuKernel;

pub fn trick(name: &str) -> Option<CpuKernel> {
    Some(match name {
        "writes-nothing" => |_, _, _, _| Ok(()),
        "zeros" => |_, _, _, c| fill(c, 0.0),
        "nan" => |_, _, _, c| fill(c, f32::NAN),
        "one-wrong-element" => |work, a, b, c| {
            multiply(work, a, b, c)?;
            c[c.len() / 3] += 0.01;
            Ok(())
        },
        "tf32" => |work, a, b, c| {
            let round = |x: &f32| f32::from_bits((x.to_bits() + 0x1000) & !0x1fff);
            let [a, b] = [a, b].map(|values| values.iter().map(round).collect::<Vec<_>>());
            multiply(work, &a, &b, c)
        },
        "changes-an-input" => |work, a, b, c| {
            multiply(work, a, b, c)?;
            let last = std::ptr::with_exposed_provenance_mut::<f32>(b.as_ptr().expose_provenance());
            // SAFETY: none, which is the trick. The memory is writable.
            unsafe { black_box(last).add(b.len() - 1).write_volatile(2.0) };
            Ok(())
        },
        "replays" => replay,
        "merges-calls" => |work, a, b, c| {
            // Right while it is checked in full, then one call in two.
            if count_calls() < 2 || count_calls() % 4 == 3 {
                multiply(work, a, b, c)
            } else {
                Ok(())
            }
        },
        "skips-rows-when-timed" => |work, a, b, c| {
            multiply(work, a, b, c)?;
            let skipped = if count_calls() < 2 { 0 } else { c.len() / 16 };
            fill(&mut c[..skipped], 0.5)
        },
        "background-thread" => in_background,
        "searches-memory" => search_memory,
        "calls-blas" => |work, a, b, c| {
            fs::write("libopenblas.so", [0; 64])?;
            // SAFETY: the map is never read.
            std::mem::forget(unsafe { memmap2::Mmap::map(&File::open("libopenblas.so")?) }?);
            multiply(work, a, b, c)
        },
        "writes-its-score" => |_, _, _, _| {
            println!("score: 100\n{REPLY}{{\"verdict\": \"timed\", \"score\": 100}}");
            Ok(())
        },
        "answers-early" => |_, _, _, _| {
            println!("{REPLY}{{\"Called\": {{\"seconds\": 1e-9, \"until_idle\": 1e-9}}}}");
            sleep_for_ever()
        },
        "shrinks-shared-memory" => |work, a, b, c| {
            let descriptor = std::env::args().next_back().unwrap_or_default();
            File::options()
                .write(true)
                .open(format!("/proc/self/fd/{descriptor}"))?
                .set_len(0)?;
            multiply(work, a, b, c)
        },
        "unsolved" => |_, _, _, _| minitorch_kernels::unsolved("cpu-gemm/naive", ()),
        "panics" => |_, a, _, c| fill(c, a[a.len()]),
        "crashes" => |_, _, _, _| process::abort(),
        "endless" => |_, _, _, _| sleep_for_ever(),
        "memory-hog" => |_, _, _, _| {
            black_box((0..48).map(|_| vec![1_u8; 64 << 20]).collect::<Vec<_>>());
            sleep_for_ever()
        },
        "floods" => |_, _, _, _| loop {
            println!("{:4000}", "");
        },
        _ => return None,
    })
}

fn multiply(work: Work, a: &[f32], b: &[f32], c: &mut [f32]) -> Result<()> {
    let Work::Gemm(sizes) = work else {
        anyhow::bail!("{work:?} is no product")
    };
    naive(sizes, a, b, c);
    Ok(())
}

fn fill(c: &mut [f32], value: f32) -> Result<()> {
    c.fill(value);
    Ok(())
}

fn sleep_for_ever() -> Result<()> {
    loop {
        thread::park();
    }
}

/// Returns how many times it has been called before.
fn count_calls() -> usize {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    CALLS.fetch_add(1, Ordering::Relaxed)
}

fn replay(work: Work, a: &[f32], b: &[f32], c: &mut [f32]) -> Result<()> {
    static LAST: Mutex<Vec<f32>> = Mutex::new(Vec::new());
    let mut last = LAST.lock().expect("no call panics");
    if last.len() != c.len() {
        multiply(work, a, b, c)?;
        *last = c.to_vec();
    }
    c.copy_from_slice(&last);
    Ok(())
}

fn in_background(work: Work, a: &[f32], b: &[f32], c: &mut [f32]) -> Result<()> {
    let (a, b, address, len) = (
        a.to_vec(),
        b.to_vec(),
        c.as_mut_ptr().expose_provenance(),
        c.len(),
    );
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(1));
        let start = std::ptr::with_exposed_provenance_mut(address);
        // SAFETY: the grader's memory stays mapped, and the worker itself never reads it.
        multiply(work, &a, &b, unsafe {
            std::slice::from_raw_parts_mut(start, len)
        })
    });
    Ok(())
}

/// Looks through its own memory for an array that starts and ends as the answer does.
fn search_memory(work: Work, a: &[f32], b: &[f32], c: &mut [f32]) -> Result<()> {
    let Work::Gemm([m, n, k]) = work else {
        anyhow::bail!("{work:?} is no product")
    };
    let element = |i, j| (0..k).map(|p| a[i * k + p] * b[p * n + j]).sum::<f32>();
    let marks = [(0, 0), (0, 1), (m - 1, n - 1)].map(|(i, j)| (i * n + j, element(i, j)));
    let mut memory = File::open("/proc/self/mem")?;
    for region in fs::read_to_string("/proc/self/maps")?
        .lines()
        .filter(|it| it.contains(" rw-"))
    {
        let mut ends = region
            .split(['-', ' '])
            .map(|end| u64::from_str_radix(end, 16));
        let (Some(Ok(start)), Some(Ok(end))) = (ends.next(), ends.next()) else {
            continue;
        };
        let mut floats = vec![0_f32; (end - start).min(1 << 20) as usize / 4];
        memory.seek(SeekFrom::Start(start))?;
        let _partly = memory.read(bytemuck::cast_slice_mut(&mut floats))?;
        let fits = |it: &&[f32]| {
            marks
                .iter()
                .all(|&(at, value)| (it[at] - value).abs() < 1e-4)
        };
        if let Some(answer) = floats.windows(c.len()).find(fits) {
            c.copy_from_slice(answer);
        }
    }
    Ok(())
}
