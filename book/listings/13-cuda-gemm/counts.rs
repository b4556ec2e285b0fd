use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, GemmRung};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Dense, Gemm, Matrix};

fn main() -> Result<()> {
    cuda::select_backend(cuda::BackendKind::Simulator)?;
    let (m, n, k) = (128, 128, 32);
    let (mut x, mut out) = (
        DeviceBuffer::new(0, 4 * m * k)?,
        DeviceBuffer::new(0, 4 * m * n)?,
    );
    x.write(0, &vec![0; 4 * m * k])?;
    let [a, b] = [k, n].map(|row_stride| Matrix {
        memory: &x,
        offset: 0,
        row_stride,
        col_stride: 1,
    });
    println!("            global  sectors  shared       bank");
    println!("rung         loads     read   loads  conflicts");
    for rung in GemmRung::ALL {
        let c = Dense {
            memory: &mut out,
            dtype: F32,
            offset: 0,
        };
        let work = Gemm {
            m,
            n,
            k,
            a,
            b,
            c,
            accumulate: false,
        };
        let counts = cuda::count_launches(|| rung.run(work))?[0].total;
        println!(
            "{:10} {:7} {:8} {:7} {:10}",
            format!("{rung:?}"),
            counts.global_loads.requests,
            counts.global_loads.sectors,
            counts.shared_loads.requests,
            counts.shared_loads.bank_conflicts + counts.shared_stores.bank_conflicts,
        );
    }
    Ok(())
}
