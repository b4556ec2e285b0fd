//! Faults that tensor libraries have shipped. Each test links to its report, repeats it, and then
//! tries its relatives: sibling operators, other dtypes, the other order of the arguments.
//!
//! The chain that was too long to drop is in the library's own `tests/sharing.rs`.

#[path = "../support/cuda.rs"]
mod cuda;
#[path = "../support/numbers.rs"]
mod numbers;

mod gradients;
mod shapes;
mod values;

use exercises::{Case, case};
use minitorch::{DType, Device, Result, Scalar, Tensor};
use minitorch_kernels::cuda::{BackendKind, backend};

const FLOATS: &[DType] = &[DType::F32, DType::F64, DType::F16, DType::BF16];
const SIGNED: &[DType] = &[DType::I64, DType::I32, DType::I16, DType::I8];
const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

type Binary = fn(&Tensor, &Tensor) -> Result<Tensor>;

/// A dtype on a device.
#[derive(Clone, Copy)]
struct Place {
    dtype: DType,
    device: Device,
}

/// Returns each of `dtypes` on the CPU and on a GPU. The simulator gets the first alone, because it
/// takes much longer to compile a kernel.
fn places(dtypes: &[DType]) -> Vec<Place> {
    let on_gpu = match cuda::ready().then(|| backend().unwrap().kind()) {
        Some(BackendKind::Simulator) => &dtypes[..1],
        Some(_) => dtypes,
        None => &[],
    };
    let on_cpu = dtypes.iter().map(|&dtype| Place {
        dtype,
        device: Device::Cpu,
    });
    on_cpu
        .chain(on_gpu.iter().map(|&dtype| Place {
            dtype,
            device: Device::Cuda(0),
        }))
        .collect()
}

impl Place {
    fn vector<T: Copy + Into<Scalar>>(self, values: &[T]) -> Tensor {
        numbers::vector(values, self.dtype, self.device)
    }

    fn indices(self, values: &[i64]) -> Tensor {
        numbers::vector(values, DType::I64, self.device)
    }

    /// Returns 0, 1, 2 and so on, in row-major order.
    fn counting(self, sizes: &[usize]) -> Tensor {
        let values: Vec<i64> = (0..sizes.iter().product::<usize>() as i64).collect();
        self.vector(&values).view(sizes).unwrap()
    }

    fn case(self, what: &str) -> Case {
        case!("{what} in {} on {}", self.dtype, self.device)
    }

    /// Requires exactly these elements, in row-major order.
    #[track_caller]
    fn expect<T: Copy + Into<f64>>(self, what: &str, result: Result<Tensor>, expected: &[T]) {
        let case = self.case(what);
        let expected: Vec<f64> = expected.iter().map(|&value| value.into()).collect();
        case.close(&expected, &numbers::numbers(Ok(case.ok(result))), 0.0);
    }
}
