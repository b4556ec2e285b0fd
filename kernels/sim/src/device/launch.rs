//! A launch's settings, and the limits on them.

use crate::{Error, Fault, Finding, Kernel, Result};

/// More threads than this would take minutes.
const MOST_THREADS: u128 = 1 << 24;

/// What CUDA writes as `<<<grid, block, shared_bytes>>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads in a block along x, y and z.
    pub block: [u32; 3],
    /// The size of the `extern __shared__` array.
    pub shared_bytes: usize,
}

impl Launch {
    /// The most shared memory, static and dynamic together, that any GPU gives a block unasked.
    pub(crate) const MOST_SHARED_BYTES: usize = 48 * 1024;

    /// A launch with no dynamic shared memory.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self {
            grid,
            block,
            shared_bytes: 0,
        }
    }

    /// Gives each block `bytes` of dynamic shared memory.
    #[must_use]
    pub fn shared(self, bytes: usize) -> Self {
        Self {
            shared_bytes: bytes,
            ..self
        }
    }

    pub(crate) fn threads_per_block(&self) -> usize {
        volume(self.block) as usize
    }

    pub(crate) fn blocks(&self) -> usize {
        volume(self.grid) as usize
    }

    /// Refuses what a GPU would refuse, and what is too large to simulate. Every launch does
    /// this; call it to know before compiling `kernel`.
    pub fn check(&self, kernel: &str) -> Result<()> {
        if let Some(message) = self.refusal() {
            let advice =
                "A GPU refuses this launch. Change the grid, the block or the shared memory.";
            let (fault, kernel) = (Fault::InvalidLaunch, kernel.to_owned());
            return Err(Finding {
                fault,
                kernel,
                message,
                witnesses: Vec::new(),
                advice,
            }
            .into());
        }
        let threads = volume(self.grid) * volume(self.block);
        if threads > MOST_THREADS {
            return Err(Error::Usage(format!(
                "`{kernel}` is launched with {threads} threads; the simulator's limit is \
                 {MOST_THREADS}.\nUse a smaller input: faults and counts show at any size."
            )));
        }
        Ok(())
    }

    fn refusal(&self) -> Option<String> {
        let limits = [
            ("grid", self.grid, [i32::MAX as u32, 65535, 65535]),
            ("block", self.block, [1024, 1024, 64]),
        ];
        for (name, sizes, most) in limits {
            if let Some(axis) = (0..3).find(|&axis| !(1..=most[axis]).contains(&sizes[axis])) {
                let (letter, size, most) = (["x", "y", "z"][axis], sizes[axis], most[axis]);
                return Some(format!(
                    "the {name}'s {letter} size is {size}; it must be 1 to {most}"
                ));
            }
        }
        if volume(self.block) > 1024 {
            return Some(format!(
                "a block has {} threads; the limit is 1024",
                volume(self.block)
            ));
        }
        Self::shared_refusal(self.shared_bytes)
    }

    pub(crate) fn shared_refusal(bytes: usize) -> Option<String> {
        let most = Self::MOST_SHARED_BYTES;
        (bytes > most)
            .then(|| format!("a block needs {bytes} bytes of shared memory; the limit is {most}"))
    }
}

fn volume(sizes: [u32; 3]) -> u128 {
    sizes.map(u128::from).iter().product()
}

pub(super) fn check_arguments(kernel: &Kernel, arguments: &[&[u8]]) -> Result<()> {
    kernel.check_argument_count(arguments.len())?;
    for (at, (parameter, bytes)) in kernel.parameters().iter().zip(arguments).enumerate() {
        if parameter.bytes != bytes.len() {
            let (name, wanted, given) = (kernel.parameter_name(at), parameter.bytes, bytes.len());
            return Err(
                kernel.wrong_arguments(&format!("{name} takes {wanted} bytes, not {given}"))
            );
        }
    }
    Ok(())
}
