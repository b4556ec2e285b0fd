//! Random numbers: bits from cuRAND or from our own Philox kernel, shaped into a distribution.

mod generator;

use generator::Position;
pub use generator::{Generator, manual_seed};

use super::backend::driver;
use super::kernel::{cpp_type, source};
use super::{DeviceBuffer, Grid, Kernel, Source, current_stream, on_device};
use crate::element::DType;
use crate::work::{Distribution, Random};
use crate::{Result, bail};

const DISTRIBUTIONS: Source = source!("random" / "distributions.cu");
static UNIFORM: Kernel = Kernel::new(DISTRIBUTIONS, "draw_uniform");
static NORMAL: Kernel = Kernel::new(DISTRIBUTIONS, "draw_normal");
static PHILOX: Kernel = Kernel::new(source!("random" / "philox.cu"), "philox");

/// Queues the drawing of random numbers on the current stream of the output's device.
pub fn random(work: Random<&mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Random {
        distribution,
        len,
        out,
    } = work;
    let template = match out.dtype {
        DType::F32 => [cpp_type(out.dtype), "u32"],
        DType::F64 => [cpp_type(out.dtype), "u64"],
        other => bail!(
            NotImplemented,
            "no CUDA kernel draws random numbers in {other}."
        ),
    };
    let (kernel, first, second) = match distribution {
        Distribution::Uniform { low, high } => (&UNIFORM, low, high),
        Distribution::Normal { mean, std } => (&NORMAL, mean, std),
    };
    if len == 0 {
        return Ok(());
    }
    on_device(out.memory.device(), || {
        let words = random_words(out.memory.device(), (len * out.dtype.size()).div_ceil(16))?;
        let to = out.memory.pointer(out.dtype, out.offset)?;
        let bits = words.pointer(out.dtype, 0)?;
        let grid = Grid::covering(len, 256)?;
        // SAFETY: both kernels have these parameters. The output holds `len` elements, and `words`
        // as many, rounded up to an even number.
        unsafe {
            kernel.launch(
                &template,
                grid,
                &[&to, &bits, &(len as u64), &first, &second],
            )
        }
    })
}

/// Returns the next `groups` groups of four words from the generator of `device`, the current one.
fn random_words(device: usize, groups: usize) -> Result<DeviceBuffer> {
    // Every replay would draw the same ones.
    current_stream(device)?.permit("drawing random numbers")?;
    let words = DeviceBuffer::new(device, groups * 16)?;
    let to = words.pointer(DType::I32, 0)?;
    let Position { seed, offset } = generator::reserve(device, groups);
    // SAFETY: `words` holds `groups` groups, and these are the parameters of `philox`.
    unsafe {
        if let Some(curand) = driver()?.curand() {
            curand.fill(current_stream(device)?.id, (seed, offset), to, 4 * groups)?;
        } else {
            let grid = Grid::covering(groups, 256)?;
            PHILOX.launch(&[], grid, &[&to, &(groups as u64), &seed, &(offset / 4)])?;
        }
    }
    Ok(words)
}
