//! Matrix products of half precision, with no copies in `float32`.

use minitorch_kernels::cuda;

use crate::ops::{launch, linalg};
use crate::{Result, Tensor};

/// Returns `start + a @ b`, or `None` if the tensor cores cannot take these operands.
pub(super) fn product(a: &Tensor, b: &Tensor, start: Option<&Tensor>) -> Result<Option<Tensor>> {
    let dtype = a.dtype();
    let suits_kernel = dtype != dtype.compute_type()
        && start.is_none_or(|start| start.dtype() == dtype)
        && cuda::multiplies_halves(a.device().index(), dtype);
    if !suits_kernel {
        return Ok(None);
    }
    let kernel = |abc: [&Tensor; 3], add| launch::gemm(cuda::half_gemm, abc, add);
    linalg::product_in(dtype, kernel, a, b, start).map(Some)
}
