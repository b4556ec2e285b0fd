use minitorch::storage::Storage;
use minitorch::{Device, Result};

fn main() -> Result<()> {
    // ANCHOR: all
    let big = Storage::new(Device::Cpu, 1000)?;
    let small = big.clone();
    big.write(2, &[7, 8, 9])?;
    println!("{} handles, version {}", small.use_count(), small.version());

    drop(big);
    let seen = small.read(3, 2, |bytes| Ok(bytes.to_vec()))?;
    println!("{} handle reads {seen:?}", small.use_count());
    println!("{}", small.write(999, &[1, 2]).unwrap_err());
    // ANCHOR_END: all
    Ok(())
}
