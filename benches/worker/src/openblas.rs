//! OpenBLAS's matrix product, to compare with. It is loaded only when it is asked for.

use std::ffi::c_int;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// `cblas_sgemm`: a layout, two transpose flags, m, n, k, alpha, A, lda, B, ldb, beta, C and ldc.
type Sgemm = unsafe extern "C" fn(
    c_int,
    c_int,
    c_int,
    c_int,
    c_int,
    c_int,
    f32,
    *const f32,
    c_int,
    *const f32,
    c_int,
    f32,
    *mut f32,
    c_int,
);

// From `cblas.h`.
const ROW_MAJOR: c_int = 101;
const AS_IT_IS: c_int = 111;

static SGEMM: LazyLock<Option<Sgemm>> = LazyLock::new(|| {
    // SAFETY: we trust the system's library, which is never unloaded. The type is that of `cblas.h`.
    unsafe {
        let library = Box::leak(Box::new(Library::new("libopenblas.so.0").ok()?));
        library.get("cblas_sgemm").ok().map(|symbol| *symbol)
    }
});

pub fn is_installed() -> bool {
    SGEMM.is_some()
}

pub fn multiply([m, n, k]: [usize; 3], a: &[f32], b: &[f32], c: &mut [f32]) -> Result<()> {
    let sgemm = SGEMM.context("OpenBLAS is not installed.")?;
    ensure!(
        [a.len(), b.len(), c.len()] == [m * k, k * n, m * n],
        "the arrays do not fit."
    );
    let [m, n, k]: [c_int; 3] = [m.try_into()?, n.try_into()?, k.try_into()?];
    let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
    // SAFETY: each array has the length that these sizes call for.
    unsafe {
        sgemm(
            ROW_MAJOR, AS_IT_IS, AS_IT_IS, m, n, k, 1.0, a, k, b, n, 0.0, c, n,
        )
    };
    Ok(())
}
