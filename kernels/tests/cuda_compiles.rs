//! Every kernel compiles with NVRTC for the oldest card that we serve, and for two newer ones.
//!
//! It needs libnvrtc (`pip install nvidia-cuda-nvrtc`) but no GPU. With `MINITORCH_REQUIRE_NVRTC`
//! set, as in CI, a missing library is a failure and not a skip.
#![cfg(feature = "cuda-gemm")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use minitorch_kernels::ErrorKind;
use minitorch_kernels::cuda::{Header, Kernel, Source};

const CAPABILITIES: [(u32, u32); 3] = [(7, 5), (8, 0), (9, 0)];

/// Instances of each template, which between them reach all of its code.
fn instances(kernel: &str) -> Vec<&'static str> {
    match kernel {
        "map_strided" => vec![
            "Lerp, double",
            "Where, i64",
            "Copy, Complex<float>",
            "Exp, Complex<double>",
            "Abs, Complex<float>",
            "Ne, Complex<float>",
            "Conj, Complex<float>",
            "FloorDiv, i64",
            "Pow, i64",
        ],
        "map_vectors" => vec![
            "Exp, float, Half",
            "AddCDiv, float, BFloat16",
            "Relu, i64, i8",
            "AddCDiv, Complex<float>, Complex<float>",
            "FloorDiv, float, float",
            "Remainder, double, double",
            "Pow, float, float",
            "Clamp, float, Half",
            "Rsqrt, float, float",
            "GeluBackward, float, float",
            "GeluTanhBackward, float, float",
        ],
        "transpose" => vec!["i64"],
        "draw_uniform" | "draw_normal" => vec!["float, u32", "double, u64"],
        "reduce_rows" | "reduce_lines" => {
            vec![
                "Sum, double, double",
                "Max, i64, i64",
                "ArgMax, float, Half",
                "ArgMin, i64, i64",
                "Prod, float, float",
            ]
        }
        "reduce_columns" => vec!["ArgMax, float, Half"],
        "gemm_fragments" => vec!["Half", "BFloat16"],
        "gemm_tiles" | "gemm_swizzled" => vec!["Half, false, true"],
        "gemm_pipelined" | "gemm_tuned" | "gemm_hopper" => {
            vec!["Half, false, true", "BFloat16, true, false"]
        }
        "gather" | "scatter" => vec!["u8", "Wide"],
        "scatter_add" | "merge_runs" | "total_chunks" | "scan_chunks" => vec!["float", "i64"],
        "unfold" | "fold" | "max_pool" | "unpool" => vec!["float"],
        "softmax" | "softmax_registers" => vec!["float", "double"],
        "gemm_naive" | "gemm_coalesced" | "gemm_shared" => vec!["float"],
        "gemm_registers" => vec!["float", "double", "i64"],
        _ => vec![],
    }
}

/// Whether the library would ever launch this instance on this card, and it is worth the time.
fn is_checked(kernel: &str, template: &[&str], card: (u32, u32)) -> bool {
    let is_bfloat16 = template.iter().any(|list| list.starts_with("BFloat16"));
    match kernel {
        "gemm_tuned" => is_bfloat16 && card >= (8, 0),
        "gemm_hopper" => card == (9, 0),
        "gemm_tiles" | "gemm_swizzled" => card == (7, 5),
        "gemm_fragments" | "gemm_pipelined" => is_bfloat16 == (card >= (8, 0)),
        _ => true,
    }
}

fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
}

fn read(path: &Path) -> &'static str {
    fs::read_to_string(path).unwrap().leak()
}

/// Returns a `.cu` file with all the headers beside it, and those that folders share.
fn source(path: &Path) -> Source {
    let folder = path.parent().unwrap();
    let beside = list(folder).filter(|path| path.extension().is_some_and(|end| end == "cuh"));
    let names = beside.map(|path| &*path.file_name().unwrap().display().to_string().leak());
    let names = names.chain([
        "../common.cuh",
        "../pipeline.cuh",
        "../gemm/product.cuh",
        "../map/halves.cuh",
    ]);
    let headers: Vec<_> = names
        .map(|name| Header {
            name,
            text: read(&folder.join(name)),
        })
        .collect();
    Source {
        path: path.display().to_string().leak(),
        text: read(path),
        headers: headers.leak(),
    }
}

fn kernel_names(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.split("__global__ void").skip(1).map(|mut rest| {
        // Attributes such as `__launch_bounds__(...)` come before the name.
        while rest.trim_start().starts_with("__") {
            rest = rest.split_once(')').unwrap().1;
        }
        rest.split('(').next().unwrap().trim()
    })
}

#[test]
fn every_kernel_compiles_for_every_card() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/cuda");
    let files = list(&root).flat_map(|folder| list(&folder));
    let mut compiled = 0;
    for path in files.filter(|path| path.extension().is_some_and(|end| end == "cu")) {
        let source = source(&path);
        for name in kernel_names(source.text) {
            let mut templates: Vec<_> =
                instances(name).into_iter().map(|list| vec![list]).collect();
            if templates.is_empty() {
                templates.push(vec![]);
            }
            for (template, card) in templates.iter().flat_map(|t| CAPABILITIES.map(|c| (t, c))) {
                if !is_checked(name, template, card) {
                    continue;
                }
                match Kernel::new(source, name).cubin(template, card) {
                    Ok(cubin) => assert!(cubin.starts_with(b"\x7fELF"), "{name} for {card:?}"),
                    Err(error)
                        if error.kind() == ErrorKind::NotImplemented
                            && env::var_os("MINITORCH_REQUIRE_NVRTC").is_none() =>
                    {
                        let line = "\nskipped: every_kernel_compiles_for_every_card: no libnvrtc\n";
                        return std::io::stderr().write_all(line.as_bytes()).unwrap();
                    }
                    Err(error) => panic!("for {card:?}: {error}"),
                }
                compiled += 1;
            }
        }
    }
    assert!(compiled > 0, "found no kernels under {}", root.display());
}
