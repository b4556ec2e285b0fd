//! Choosing the instructions at run time.

use std::fmt;
use std::sync::LazyLock;

use pulp::Simd;

/// An instruction set. Each variant holds a token that exists only if the processor has it.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// One element at a time, on any processor.
    Scalar(pulp::Scalar),
    /// 256-bit vectors with fused multiply-add.
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    /// 512-bit vectors.
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    /// Arm's 128-bit vectors.
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
}

static CURRENT: LazyLock<Level> = LazyLock::new(|| {
    let levels = Level::available();
    let widest = levels[levels.len() - 1];
    let Some(name) = std::env::var_os("MINITORCH_SIMD").filter(|name| !name.is_empty()) else {
        return widest;
    };
    if let Some(&level) = levels.iter().find(|level| name == level.name()) {
        return level;
    }
    let names: Vec<_> = levels.iter().map(|level| level.name()).collect();
    eprintln!(
        "warning: MINITORCH_SIMD is {name:?}, but this processor offers {}. Using {widest}.",
        names.join(", ")
    );
    widest
});

impl Level {
    /// Returns the widest level of this processor, or the one that `MINITORCH_SIMD` names.
    pub fn current() -> Self {
        *CURRENT
    }

    /// Returns every level that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            Some(Self::Scalar(pulp::Scalar)),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Self::Neon),
        ];
        levels.into_iter().flatten().collect()
    }

    /// Returns the level's name, as `MINITORCH_SIMD` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Calls `body` inside a function that is compiled with the instructions of `simd`.
#[inline]
pub fn vectorize<R>(simd: impl Simd, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// Evaluates an expression with a name bound to the token of a run-time [`Level`], and compiled
/// with that level's instructions: `with_simd!(level, simd => cascade_sum(simd, values))`.
///
/// The expression is compiled once for each level, so keep it to a call.
#[macro_export]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        use $crate::cpu::simd::{Level as AnyLevel, vectorize};
        match $level {
            AnyLevel::Scalar($simd) => vectorize($simd, $crate::inlined!(|| $body)),
            #[cfg(target_arch = "x86_64")]
            AnyLevel::Avx2($simd) => vectorize($simd, $crate::inlined!(|| $body)),
            #[cfg(target_arch = "x86_64")]
            AnyLevel::Avx512($simd) => vectorize($simd, $crate::inlined!(|| $body)),
            #[cfg(target_arch = "aarch64")]
            AnyLevel::Neon($simd) => vectorize($simd, $crate::inlined!(|| $body)),
        }
    }};
}

/// Marks a closure that is an argument as `#[inline(always)]`: `inlined!(|[a, b]| a + b)`.
#[macro_export]
macro_rules! inlined {
    ($closure:expr) => {
        #[inline(always)]
        $closure
    };
}
