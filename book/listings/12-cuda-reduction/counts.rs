use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, SumRung};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Dense, Reduce, ReduceOp};

fn main() -> Result<()> {
    cuda::select_backend(cuda::BackendKind::Simulator)?;
    let len = 8192;
    let (mut x, mut total) = (DeviceBuffer::new(0, 4 * len)?, DeviceBuffer::new(0, 4)?);
    x.write(0, &vec![0; 4 * len])?;
    println!("rung        global  atomic  shared  barrier  shuffle");
    for rung in SumRung::ALL {
        let input = Dense {
            memory: &x,
            dtype: F32,
            offset: 0,
        };
        let out = Dense {
            memory: &mut total,
            dtype: F32,
            offset: 0,
        };
        let work = Reduce {
            op: ReduceOp::Sum,
            outer: 1,
            len,
            inner: 1,
            input,
            out,
        };
        let counts = cuda::count_launches(|| rung.run(work))?[0].total;
        println!(
            "{:10} {:7} {:7} {:7} {:8} {:8}",
            format!("{rung:?}"),
            counts.global_loads.requests,
            counts.global_atomics.requests,
            counts.shared_loads.requests + counts.shared_stores.requests,
            counts.barriers,
            counts.shuffles,
        );
    }
    Ok(())
}
