use minitorch::backend::{Backend, DeviceInterface, DeviceMemory, count_fallbacks};
use minitorch::storage::Buffer;
use minitorch::{Result, Tensor};

// ANCHOR: all
struct Toy;

impl DeviceInterface for Toy {
    fn allocate(&self, _: usize, size: usize) -> Result<Box<dyn DeviceMemory>> {
        Ok(Box::new(Buffer::new(size)?))
    }
}

fn main() -> Result<()> {
    Backend::new("toy", &Toy).register()?;
    let x = Tensor::from_slice(&[1.0_f32, -2.0, 4.0], &[3])?;
    let x = x.to_device("toy".parse()?)?;
    let (total, fallbacks) = count_fallbacks(|| x.narrow(0, 1, 2)?.abs()?.sum());
    println!("{}", total?);
    println!("{fallbacks:?}");
    Ok(())
}
// ANCHOR_END: all
