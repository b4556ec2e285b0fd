//! The kernels that can be timed, and the work that each is given.

use anyhow::{Result, anyhow};
pub use minitorch_protocol::Work;
use serde::{Deserialize, Serialize};

/// One kernel at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// Its name: `cpu-gemm/naive`.
    pub id: &'static str,
    /// The feature of the chapter that brings it.
    pub chapter: &'static str,
    /// The exercises of that chapter whose code it times.
    pub exercises: &'static [&'static str],
    /// Where it runs.
    pub device: Device,
    /// What it computes when it is timed.
    pub work: Work,
}

/// Where a kernel runs.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    /// The processor.
    Cpu,
    /// An NVIDIA GPU.
    Cuda,
}

macro_rules! problem {
    ($device:ident, $chapter:literal / $name:literal, [$($exercise:literal),*], $kind:ident $sizes:tt) => {
        Problem {
            id: concat!($chapter, "/", $name),
            chapter: $chapter,
            exercises: &[$(concat!($chapter, "/", $exercise)),*],
            device: Device::$device,
            work: Work::$kind $sizes,
        }
    };
}

/// Every problem, in the course's order.
pub const ALL: &[Problem] = &[
    problem!(
        Cpu,
        "cpu-kernels" / "add",
        [
            "vector-loop",
            "grain",
            "fork-join",
            "work-queue",
            "parallel-for",
            "walk-tiles",
            "compute-tile"
        ],
        Add(1 << 23)
    ),
    problem!(
        Cpu,
        "cpu-kernels" / "exp",
        [
            "vector-loop",
            "exp",
            "grain",
            "fork-join",
            "work-queue",
            "parallel-for",
            "walk-tiles",
            "compute-tile"
        ],
        Exp(1 << 22)
    ),
    problem!(
        Cpu,
        "cpu-reduction" / "sum",
        ["accumulators", "cascade-sum", "tree", "slabs"],
        Sum(1 << 24)
    ),
    problem!(
        Cpu,
        "cpu-reduction" / "softmax",
        ["accumulators", "maximum", "softmax"],
        Softmax([2048, 2048])
    ),
    problem!(Cpu, "cpu-gemm" / "naive", ["naive"], Gemm([200; 3])),
    problem!(
        Cpu,
        "cpu-gemm" / "loop-order",
        ["loop-order"],
        Gemm([384; 3])
    ),
    problem!(
        Cpu,
        "cpu-gemm" / "register-tile",
        ["register-tile", "write-tile", "edge-tile", "all-tiles"],
        Gemm([576; 3])
    ),
    problem!(
        Cpu,
        "cpu-gemm" / "cache-blocks",
        [
            "register-tile",
            "write-tile",
            "edge-tile",
            "pack",
            "strip",
            "cache-blocks"
        ],
        Gemm([768; 3])
    ),
    problem!(
        Cpu,
        "cpu-gemm" / "threads",
        [
            "register-tile",
            "write-tile",
            "edge-tile",
            "pack",
            "strip",
            "cache-blocks",
            "threads"
        ],
        Gemm([1024; 3])
    ),
    problem!(Cuda, "cuda-kernels" / "add", ["grid", "add"], Add(1 << 25)),
    problem!(Cuda, "cuda-reduction" / "atomic", ["atomic"], Sum(1 << 22)),
    problem!(Cuda, "cuda-reduction" / "tree", ["tree"], Sum(1 << 27)),
    problem!(
        Cuda,
        "cuda-reduction" / "sequential",
        ["sequential"],
        Sum(1 << 27)
    ),
    problem!(
        Cuda,
        "cuda-reduction" / "shuffle",
        ["shuffle"],
        Sum(1 << 27)
    ),
    problem!(
        Cuda,
        "cuda-reduction" / "vectors",
        ["shuffle", "vectors"],
        Sum(1 << 27)
    ),
    problem!(
        Cuda,
        "cuda-reduction" / "softmax",
        ["shuffle", "softmax"],
        Softmax([8192, 4096])
    ),
    problem!(
        Cuda,
        "cuda-reduction" / "softmax-registers",
        ["shuffle", "softmax-registers"],
        Softmax([8192, 4096])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "naive",
        ["naive"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "coalesced",
        ["coalesced"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "shared",
        ["shared"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "registers",
        ["registers"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "vectors",
        ["vectors"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "cuda-gemm" / "warps",
        ["warps"],
        Gemm([4096, 4096, 1024])
    ),
    problem!(
        Cuda,
        "tensor-cores" / "fragments",
        ["fragments"],
        HalfGemm([4096, 4096, 2048])
    ),
    problem!(
        Cuda,
        "tensor-cores" / "tiles",
        ["tiles"],
        HalfGemm([4096, 4096, 2048])
    ),
    problem!(
        Cuda,
        "tensor-cores" / "swizzle",
        ["swizzle"],
        HalfGemm([4096, 4096, 2048])
    ),
    problem!(
        Cuda,
        "tensor-cores" / "pipeline",
        ["pipeline"],
        HalfGemm([4096, 4096, 2048])
    ),
];

impl Problem {
    /// Returns small work whose sizes fit no tile or vector, on which the kernel is checked first.
    pub fn awkward_work(&self) -> Work {
        // The top rungs on a GPU take only rows of whole 16-byte vectors.
        match (self.work, self.device) {
            (Work::Add(_), _) => Work::Add(4099),
            (Work::Exp(_), _) => Work::Exp(4099),
            (Work::Sum(_), _) => Work::Sum(9001),
            (Work::Softmax(_), Device::Cpu) => Work::Softmax([7, 1003]),
            (Work::Softmax(_), Device::Cuda) => Work::Softmax([7, 1004]),
            (Work::Gemm(_), Device::Cpu) => Work::Gemm([67, 131, 45]),
            (Work::Gemm(_), Device::Cuda) => Work::Gemm([131, 140, 44]),
            (Work::HalfGemm(_), _) => Work::HalfGemm([131, 136, 72]),
        }
    }
}

/// Finds the problems that `name` stands for: one by its id, or all of a chapter's by its feature.
pub fn select(name: &str) -> Result<Vec<&'static Problem>> {
    let found: Vec<_> = ALL
        .iter()
        .filter(|it| it.id == name || it.chapter == name)
        .collect();
    if found.is_empty() {
        let known: String = ALL.iter().map(|it| format!("\n  {}", it.id)).collect();
        return Err(anyhow!(
            "there is no problem `{name}`. Give a chapter, or one of these:{known}"
        ));
    }
    Ok(found)
}
