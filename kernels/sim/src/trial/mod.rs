//! Runs a kernel once on made-up data, as `minitorch sim` does.

mod argument;
mod number;

use std::fmt;

pub use argument::Argument;
use argument::{Field, Fill};
use number::Number;

use crate::device::Allocation;
use crate::{Error, Kernel, Launch, Profile, Result, Stream, lock, profile};

/// How many values of a buffer are printed.
const SHOWN: usize = 8;

/// What one launch of a kernel did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Its counts.
    pub profile: Profile,
    /// The buffers among its arguments, in order.
    pub buffers: Vec<Buffer>,
}

/// A buffer before and after a [`Trial`]. It displays as its first few values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Buffer {
    /// The parameter's name, with a number if that is a struct.
    pub name: String,
    /// Its bytes before the launch.
    pub before: Vec<u8>,
    /// Its bytes after the launch.
    pub after: Vec<u8>,
    number: Number,
    fill: Fill,
    /// Whether each byte has been written. Empty if all have.
    written: Vec<bool>,
}

/// Frees its buffers however the trial ends.
struct Addresses(Stream, Vec<u64>);

impl Drop for Addresses {
    fn drop(&mut self) {
        self.1
            .iter()
            .for_each(|&address| drop(self.0.free(address)));
    }
}

impl Trial {
    /// Runs `kernel` on device 0. The random values are the same every time.
    pub fn run(kernel: &Kernel, launch: Launch, arguments: &[Argument]) -> Result<Self> {
        launch.check(kernel.name())?;
        argument::check(kernel, arguments)?;
        let stream = Stream::new(0)?;
        let (mut buffers, mut addresses) = (Vec::new(), Addresses(stream, Vec::new()));
        for mut buffer in unfilled_buffers(kernel, arguments) {
            let (bytes, seed) = (buffer.before.len(), buffers.len() as u64);
            let address = stream.allocate(bytes)?;
            addresses.1.push(address);
            match buffer.fill {
                Fill::Random => {
                    let count = bytes / buffer.number.bytes;
                    buffer.before = buffer
                        .number
                        .random(count, &mut fastrand::Rng::with_seed(seed));
                }
                Fill::Zeros => {}
                Fill::Nothing => stream.download(address, &mut buffer.before)?,
            }
            if buffer.fill != Fill::Nothing {
                stream.upload(&buffer.before, address)?;
            }
            buffers.push(buffer);
        }

        let mut next = addresses.1.iter().copied();
        let packed: Vec<_> = arguments
            .iter()
            .map(|it| it.pack(|| next.next().unwrap_or(0)))
            .collect();
        let packed: Vec<_> = packed.iter().map(Vec::as_slice).collect();
        let (launched, mut profiles) = profile(|| stream.launch(kernel, launch, &packed))?;
        launched?;
        for (buffer, &address) in buffers.iter_mut().zip(&addresses.1) {
            buffer.after = vec![0; buffer.before.len()];
            stream.download(address, &mut buffer.after)?;
            let written = Allocation::around(address).map(|it| lock(&it.contents).written.clone());
            buffer.written = written.unwrap_or_default();
        }
        let profile = profiles
            .pop()
            .ok_or_else(|| Error::Usage("the kernel did not run.".to_owned()))?;
        Ok(Self { profile, buffers })
    }
}

fn unfilled_buffers(kernel: &Kernel, arguments: &[Argument]) -> impl Iterator<Item = Buffer> {
    arguments
        .iter()
        .enumerate()
        .flat_map(move |(at, argument)| {
            let name = kernel
                .written_name(at)
                .map_or_else(|| format!("argument{}", at + 1), str::to_owned);
            argument
                .fields
                .iter()
                .enumerate()
                .filter_map(move |(index, field)| {
                    let &Field::Buffer(number, count, fill) = field else {
                        return None;
                    };
                    let name = if argument.fields.len() > 1 {
                        format!("{name}.{index}")
                    } else {
                        name.clone()
                    };
                    let before = vec![0; count * number.bytes];
                    Some(Buffer {
                        name,
                        before,
                        after: Vec::new(),
                        number,
                        fill,
                        written: Vec::new(),
                    })
                })
        })
}

impl Buffer {
    /// Whether the kernel changed it, or was expected to.
    pub fn is_output(&self) -> bool {
        self.fill != Fill::Random || self.before != self.after
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, count) = (self.number.bytes, self.after.len() / self.number.bytes);
        let unwritten = |&index: &usize| self.written.get(index * size) == Some(&false);
        let show = |index| match unwritten(&index) {
            true => "_".to_owned(),
            false => self.number.show(&self.after[index * size..][..size]),
        };
        let mut values: Vec<_> = (0..count.min(SHOWN)).map(show).collect();
        values.extend((count > SHOWN).then(|| "...".to_owned()));
        write!(
            f,
            "{}: {}[{count}] = [{}]",
            self.name,
            self.number.name,
            values.join(", ")
        )?;
        match (0..count).filter(unwritten).count() {
            0 => Ok(()),
            missed => write!(f, " ({missed} never written)"),
        }
    }
}
