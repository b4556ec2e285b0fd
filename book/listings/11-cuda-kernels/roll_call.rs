use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, DeviceBuffer, Grid, Kernel, Source};
use minitorch_kernels::element::DType;

const TEXT: &str = include_str!("roll_call.cu");
const SOURCE: Source = Source {
    path: "roll_call.cu",
    text: TEXT,
    headers: &[],
};

// ANCHOR: launch
static ROLL_CALL: Kernel = Kernel::new(SOURCE, "roll_call");

fn roll_call(blocks: u32) -> Result<[u8; 48]> {
    let table = DeviceBuffer::new(0, 3 * 4 * size_of::<i32>())?;
    let pointer = table.pointer(DType::I32, 0)?;
    let (blocks, threads) = ([blocks, 1, 1], [4, 1, 1]);
    let grid = Grid {
        blocks,
        threads,
        shared_bytes: 0,
    };
    // SAFETY: the kernel takes one pointer, and up to 3 blocks stay inside it.
    unsafe { ROLL_CALL.launch(&[], grid, &[&pointer])? };
    println!("launched");
    let mut bytes = [0; 48];
    table.read(0, &mut bytes)?;
    Ok(bytes)
}
// ANCHOR_END: launch

fn main() -> Result<()> {
    cuda::select_backend(cuda::BackendKind::Simulator)?;
    let bytes = roll_call(3)?;
    let numbers = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| i32::from_ne_bytes(word));
    println!("{:?}\n", numbers.collect::<Vec<_>>());
    println!("{}", roll_call(4).unwrap_err());
    Ok(())
}
