//! The choice among the elementwise kernels.

use super::plan::{Operand, Plan};
use crate::cuda::grid::MAX_BLOCKS;
use crate::element::DType;

/// A kernel that can do elementwise work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapKernel {
    /// `strided.cu`, which takes any plan.
    Strided,
    /// `vectors.cu`, for contiguous rows.
    Vectors,
    /// `transpose.cu`, for a copy whose input is contiguous along this dimension.
    Transpose(usize),
}

impl MapKernel {
    /// Returns the fastest kernel that can do `plan`.
    ///
    /// Only `Strided` takes operands in memory whose dtypes differ. Constants do not count.
    ///
    /// `Vectors` is the fastest. It takes at most two dimensions. Along dimension 0, if there is
    /// one, the output's stride must be 1, and each input's 1 or 0. `Transpose` comes next, and
    /// takes a plan for which `transposed_dim` returns a dimension.
    pub fn choose(plan: &Plan) -> Self {
        // exercise: cuda-kernels/choose
        for operand in &plan.operands {
            if let Operand::Memory { dtype, .. } = *operand
                && dtype != plan.out_dtype()
            {
                return Self::Strided;
            }
        }
        let Some(row) = plan.dims.first() else {
            return Self::Vectors;
        };
        let is_contiguous = row.strides[0] == 1 && row.strides.iter().all(|&stride| stride <= 1);
        if is_contiguous && plan.dims.len() <= 2 {
            return Self::Vectors;
        }
        transposed_dim(plan).map_or(Self::Strided, Self::Transpose)
        // end exercise
    }
}

/// For a copy that suits `transpose.cu`, returns the dimension along which its input is contiguous.
fn transposed_dim(plan: &Plan) -> Option<usize> {
    let dims = &plan.dims;
    let across = (1..dims.len()).find(|&dim| dims[dim].strides[1] == 1)?;
    let is_copy = plan.op == "Copy" && plan.compute == DType::I64;
    let fills_tiles = dims[0].size.min(dims[across].size) >= 16;
    let fits_grid = dims.len() <= 3 && dims[1..].iter().all(|d| d.size <= MAX_BLOCKS[1] as usize);
    (is_copy && dims[0].strides[0] == 1 && fills_tiles && fits_grid).then_some(across)
}
