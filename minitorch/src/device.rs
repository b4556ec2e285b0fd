//! Where a tensor's elements live.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// A place that holds memory and runs kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// Main memory.
    #[default]
    Cpu,
    /// The NVIDIA GPU with this index.
    Cuda(usize),
    /// Nowhere: a tensor here has a shape and a dtype but no elements.
    Meta,
}

impl Device {
    /// How many kinds of device there are.
    pub(crate) const KINDS: usize = 3;

    /// Returns a number below `KINDS` that devices of one kind share.
    pub(crate) fn kind(self) -> usize {
        match self {
            Self::Cpu => 0,
            Self::Cuda(_) => 1,
            Self::Meta => 2,
        }
    }

    /// Returns which device of its kind this is. For the CPU and for `Meta` that is 0.
    pub fn index(self) -> usize {
        match self {
            Self::Cuda(index) => index,
            Self::Cpu | Self::Meta => 0,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Cuda(index) => write!(f, "cuda:{index}"),
            Self::Meta => f.write_str("meta"),
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    /// Reads `cpu`, `meta`, `cuda` (which means `cuda:0`) or `cuda:N`.
    ///
    /// `N` is written as `Display` writes it: digits alone, with no sign and no leading zero.
    /// Any other text is the error `unknown_device(text)`.
    fn from_str(text: &str) -> Result<Self> {
        // exercise: dtypes/device
        match text.split_once(':') {
            None if text == "cpu" => Ok(Self::Cpu),
            None if text == "meta" => Ok(Self::Meta),
            None if text == "cuda" => Ok(Self::Cuda(0)),
            Some(("cuda", digits)) => match digits.parse::<usize>() {
                Ok(index) if index.to_string() == digits => Ok(Self::Cuda(index)),
                _ => Err(unknown_device(text)),
            },
            _ => Err(unknown_device(text)),
        }
        // end exercise
    }
}

fn unknown_device(text: &str) -> Error {
    let message = format!("{text:?} is not a device.\nExpected cpu, meta, cuda or cuda:N.");
    Error::new(ErrorKind::Runtime, message)
}
