//! Plans with invented addresses, which no kernel runs.

use minitorch_kernels::cuda::plan::{Dim, Operand, Plan};
use minitorch_kernels::element::DType;

/// Returns a plan with a size and the operands' strides for each of `dims`. An operand with no
/// dtype is a constant, and operand `i` starts at the address `4096 * (i + 1)`.
pub fn plan(dtypes: &[Option<DType>], dims: &[(usize, [usize; 4])]) -> Plan {
    let operand = |(&dtype, number): (&Option<DType>, u64)| match dtype {
        Some(dtype) => Operand::Memory {
            start: 4096 * number,
            dtype,
        },
        None => Operand::Constant(Default::default()),
    };
    let dim = |&(size, strides): &(usize, [usize; 4])| Dim { size, strides };
    Plan {
        op: "Add",
        parameter: Default::default(),
        compute: DType::F64,
        operands: dtypes.iter().zip(1..).map(operand).collect(),
        dims: dims.iter().map(dim).collect(),
    }
}
