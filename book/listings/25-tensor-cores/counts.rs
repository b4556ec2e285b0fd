use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, TensorRung};
use minitorch_kernels::element::DType::F16;
use minitorch_kernels::work::{Dense, Gemm, Matrix};

fn main() -> Result<()> {
    cuda::select_backend(cuda::BackendKind::Simulator)?;
    let n = 128;
    let (mut x, mut out) = (
        DeviceBuffer::new(0, 2 * n * n)?,
        DeviceBuffer::new(0, 2 * n * n)?,
    );
    x.write(0, &vec![0; 2 * n * n])?;
    let a = Matrix {
        memory: &x,
        offset: 0,
        row_stride: n,
        col_stride: 1,
    };
    println!("            global  shared       bank    matrix  during");
    println!("rung         loads   loads  conflicts  products  a copy");
    for rung in &TensorRung::ALL[..4] {
        let c = Dense {
            memory: &mut out,
            dtype: F16,
            offset: 0,
        };
        let work = Gemm {
            m: n,
            n,
            k: n,
            a,
            b: a,
            c,
            accumulate: false,
        };
        let counts = cuda::count_launches(|| rung.run(work))?[0].total;
        println!(
            "{:10} {:7} {:7} {:10} {:9} {:7}",
            format!("{rung:?}"),
            counts.global_loads.requests,
            counts.shared_loads.requests,
            counts.shared_loads.bank_conflicts + counts.shared_stores.bank_conflicts,
            counts.matrix_products,
            counts.overlapped_products,
        );
    }
    Ok(())
}
