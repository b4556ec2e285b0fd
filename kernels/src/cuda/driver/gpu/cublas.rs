//! cuBLAS, NVIDIA's matrix library.

use std::ffi::c_int;

use super::handles::{Handle, Handles};
use super::library::Library;
use crate::Result;
use crate::cuda::driver::{DevicePointer, StreamId};
use crate::element::DType;

/// `cublas<T>gemm`: a handle, two transpose flags, m, n, k, alpha, A, lda, B, ldb, beta, C and ldc.
#[rustfmt::skip]
type GemmFunction<T> = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, c_int, c_int,
    &T, DevicePointer, c_int, DevicePointer, c_int, &T, DevicePointer, c_int,
) -> c_int;

/// `cublas<T>gemmStridedBatched`: the same, with a stride after each of lda, ldb and ldc, and last
/// the number of products.
#[rustfmt::skip]
type BatchFunction<T> = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, c_int, c_int,
    &T, DevicePointer, c_int, i64, DevicePointer, c_int, i64, &T, DevicePointer, c_int, i64, c_int,
) -> c_int;

/// `cublasGemmStridedBatchedEx`: as the last, with a data type after each of A, B and C, and at the
/// end a type to compute in and an algorithm.
#[rustfmt::skip]
type MixedFunction = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, c_int, c_int,
    &f32, DevicePointer, c_int, c_int, i64, DevicePointer, c_int, c_int, i64,
    &f32, DevicePointer, c_int, c_int, i64, c_int, c_int, c_int,
) -> c_int;

// From `library_types.h` and `cublas_api.h`.
const CUDA_R_16F: c_int = 2;
const CUDA_R_16BF: c_int = 14;
const COMPUTE_32F: c_int = 68;
const GEMM_DEFAULT: c_int = -1;
/// Without it, cuBLAS may split k among blocks and round each block's sum to a half.
const DISALLOW_REDUCED_PRECISION_REDUCTION: c_int = 16;

/// The functions of `cublas_api.h` that we call. A new handle computes in full precision, not TF32.
pub struct Cublas {
    create: unsafe extern "C" fn(&mut Handle) -> c_int,
    set_math_mode: unsafe extern "C" fn(Handle, c_int) -> c_int,
    mixed: MixedFunction,
    sgemm: (GemmFunction<f32>, BatchFunction<f32>),
    dgemm: (GemmFunction<f64>, BatchFunction<f64>),
    set_workspace: unsafe extern "C" fn(Handle, DevicePointer, usize) -> c_int,
    handles: Handles,
}

/// The arguments of a batch of `C = op(A) op(B)` on column-major matrices.
pub struct CublasGemm {
    /// Of A, B and C: one of the four real floating-point types.
    pub dtype: DType,
    pub accumulate: bool,
    /// m, n and k.
    pub sizes: [c_int; 3],
    /// Whether `op` transposes A, and B.
    pub transposed: [bool; 2],
    /// Where A, B and C start.
    pub pointers: [DevicePointer; 3],
    /// The steps from column to column of A, B and C.
    pub leading: [c_int; 3],
    /// The number of products.
    pub count: c_int,
    /// The steps from one product's A, B and C to the next one's.
    pub batch_strides: [i64; 3],
}

impl CublasGemm {
    /// # Safety
    ///
    /// `handle` is cuBLAS's, and the matrices lie inside live allocations on its stream's device.
    unsafe fn send<T: From<bool>>(
        &self,
        handle: Handle,
        (single, batch): (GemmFunction<T>, BatchFunction<T>),
    ) -> c_int {
        let [m, n, k] = self.sizes;
        let [a, b, c] = self.pointers;
        let [lda, ldb, ldc] = self.leading;
        let [ta, tb] = self.transposed.map(c_int::from);
        let [sa, sb, sc] = self.batch_strides;
        let h = handle;
        let one = &T::from(true);
        let beta = &T::from(self.accumulate);
        // SAFETY: the caller vouches for the handle and the matrices.
        unsafe {
            match self.count {
                1 => single(h, ta, tb, m, n, k, one, a, lda, b, ldb, beta, c, ldc),
                count => batch(
                    h, ta, tb, m, n, k, one, a, lda, sa, b, ldb, sb, beta, c, ldc, sc, count,
                ),
            }
        }
    }

    /// Multiplies halves, whose type cuBLAS calls `ty`, and sums in `f32`.
    ///
    /// # Safety
    ///
    /// As for [`send`](Self::send).
    #[rustfmt::skip]
    unsafe fn send_halves(&self, handle: Handle, mixed: MixedFunction, ty: c_int) -> c_int {
        let [m, n, k] = self.sizes;
        let [a, b, c] = self.pointers;
        let [lda, ldb, ldc] = self.leading;
        let [ta, tb] = self.transposed.map(c_int::from);
        let [sa, sb, sc] = self.batch_strides;
        // SAFETY: the caller vouches for the handle and the matrices.
        unsafe {
            mixed(
                handle, ta, tb, m, n, k, &1.0, a, ty, lda, sa, b, ty, ldb, sb,
                &self.accumulate.into(), c, ty, ldc, sc, self.count, COMPUTE_32F, GEMM_DEFAULT,
            )
        }
    }
}

impl Cublas {
    /// Loads the newest cuBLAS that a driver for CUDA `cuda_major` can run, if there is one.
    pub fn load(cuda_major: u32) -> Option<Self> {
        let library = Library::find("cublas", (12..=cuda_major).rev())?;
        // SAFETY: the fields' types are those of cublas_api.h.
        unsafe {
            Some(Self {
                create: library.function("cublasCreate_v2")?,
                set_math_mode: library.function("cublasSetMathMode")?,
                mixed: library.function("cublasGemmStridedBatchedEx")?,
                sgemm: (
                    library.function("cublasSgemm_v2")?,
                    library.function("cublasSgemmStridedBatched")?,
                ),
                dgemm: (
                    library.function("cublasDgemm_v2")?,
                    library.function("cublasDgemmStridedBatched")?,
                ),
                set_workspace: library.function("cublasSetWorkspace_v2")?,
                handles: Handles::new("cuBLAS", library.function("cublasSetStream_v2")?),
            })
        }
    }

    /// Gives the products queued on `stream` from now on this scratch memory.
    ///
    /// # Safety
    ///
    /// The memory is allocated whenever those products run, and nothing else uses it.
    pub unsafe fn use_workspace(
        &self,
        stream: StreamId,
        at: DevicePointer,
        nbytes: usize,
    ) -> Result<()> {
        // SAFETY: `create` writes a cuBLAS handle, and the caller vouches for the memory.
        unsafe {
            let set = |handle| self.handles.check((self.set_workspace)(handle, at, nbytes));
            self.handles
                .with(stream, |handle| (self.create)(handle), set)
        }
    }

    /// Queues a batch of matrix products.
    ///
    /// # Safety
    ///
    /// All the matrices lie inside live allocations on the stream's device.
    pub unsafe fn gemm(&self, stream: StreamId, call: &CublasGemm) -> Result<()> {
        // SAFETY: `create` writes a cuBLAS handle, and the caller vouches for the matrices.
        unsafe {
            let multiply = |h| {
                self.handles.check(match call.dtype {
                    DType::F16 => call.send_halves(h, self.mixed, CUDA_R_16F),
                    DType::BF16 => call.send_halves(h, self.mixed, CUDA_R_16BF),
                    DType::F64 => call.send(h, self.dgemm),
                    _ => call.send(h, self.sgemm),
                })
            };
            let create = |handle: &mut Handle| match (self.create)(handle) {
                0 => (self.set_math_mode)(*handle, DISALLOW_REDUCED_PRECISION_REDUCTION),
                failure => failure,
            };
            self.handles.with(stream, create, multiply)
        }
    }
}
