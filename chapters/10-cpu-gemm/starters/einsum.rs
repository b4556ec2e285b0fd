use minitorch::{Result, Tensor};

/// Evaluates `equation` on `operands`.
pub fn einsum(equation: &str, operands: &[Tensor]) -> Result<Tensor> {
    minitorch::unsolved("cpu-gemm/einsum", (equation, operands))
}
