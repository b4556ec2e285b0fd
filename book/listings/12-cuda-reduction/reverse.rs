use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, Grid, Kernel, Source};
use minitorch_kernels::element::DType;

const TEXT: &str = include_str!("reverse.cu");
static REVERSE: Kernel = Kernel::new(
    Source {
        path: "reverse.cu",
        text: TEXT,
        headers: &[],
    },
    "reverse",
);

fn main() -> Result<()> {
    cuda::select_backend(cuda::BackendKind::Simulator)?;
    let out = DeviceBuffer::new(0, 64 * size_of::<i32>())?;
    // SAFETY: the kernel takes one pointer, to an element for each thread.
    unsafe {
        REVERSE.launch(
            &[],
            Grid::covering(64, 64)?,
            &[&out.pointer(DType::I32, 0)?],
        )?
    };
    println!("{}", cuda::synchronize(0).unwrap_err());
    Ok(())
}
