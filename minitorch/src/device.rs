//! Where a tensor's elements live.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use crate::{Error, ErrorKind, Result};

/// A place that holds memory and runs kernels.
///
/// ```
/// use minitorch::Device;
///
/// let device: Device = "cuda:1".parse()?;
/// assert_eq!(device, Device::Cuda(1));
/// assert_eq!((device.kind_name(), device.index()), ("cuda", 1));
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// Main memory.
    #[default]
    Cpu,
    /// The NVIDIA GPU with this index.
    Cuda(usize),
    /// The device with this index, of the kind that another crate has added. It has a name of its own.
    PrivateUse1(usize),
    /// Nowhere: a tensor here has a shape and a dtype but no elements.
    Meta,
}

impl Device {
    /// How many kinds of device there are.
    pub(crate) const KINDS: usize = 4;

    /// Returns a number below `KINDS` that devices of one kind share.
    pub(crate) fn kind(self) -> usize {
        match self {
            Self::Cpu => 0,
            Self::Cuda(_) => 1,
            Self::PrivateUse1(_) => 2,
            Self::Meta => 3,
        }
    }

    /// Returns the name without an index, such as `cuda`: PyTorch's `device.type`.
    pub fn kind_name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Cuda(_) => "cuda",
            Self::PrivateUse1(_) => PRIVATE_USE_NAME.get().unwrap_or(&"privateuseone"),
            Self::Meta => "meta",
        }
    }

    /// Returns which device of its kind this is. For the CPU and for `Meta` that is 0.
    pub fn index(self) -> usize {
        match self {
            Self::Cuda(index) | Self::PrivateUse1(index) => index,
            Self::Cpu | Self::Meta => 0,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu | Self::Meta => f.write_str(self.kind_name()),
            Self::Cuda(index) | Self::PrivateUse1(index) => {
                write!(f, "{}:{index}", self.kind_name())
            }
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    /// Reads what `Display` writes. As in PyTorch, `cuda` alone is this thread's current GPU.
    fn from_str(text: &str) -> Result<Self> {
        if let Some(index) = private_use_index(text) {
            return Ok(Self::PrivateUse1(index));
        }
        let device = Self::parse_built_in(text)?;
        #[cfg(feature = "cuda-kernels")]
        if device == Self::Cuda(0) && !text.contains(':') {
            return Ok(Self::Cuda(minitorch_kernels::cuda::current_device()));
        }
        Ok(device)
    }
}

impl Device {
    /// Reads `cpu`, `meta`, `cuda` (which means `cuda:0`) or `cuda:N`.
    ///
    /// `N` is written as `Display` writes it: digits alone, with no sign and no leading zero.
    /// Any other text is the error `unknown_device(text)`.
    fn parse_built_in(text: &str) -> Result<Self> {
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
    let added = match PRIVATE_USE_NAME.get() {
        Some(name) => format!("{name}, {name}:N, "),
        None => String::new(),
    };
    let message = format!("{text:?} is not a device.\nExpected {added}cpu, meta, cuda or cuda:N.");
    Error::new(ErrorKind::Runtime, message)
}

/// The name that another crate has given to [`Device::PrivateUse1`].
pub(crate) static PRIVATE_USE_NAME: OnceLock<&str> = OnceLock::new();

/// Returns the index of the added device that `text` names, if it names one.
fn private_use_index(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(PRIVATE_USE_NAME.get()?)?;
    if rest.is_empty() {
        return Some(0);
    }
    let index = rest.get(1..)?.parse().ok()?;
    (Device::PrivateUse1(index).to_string() == text).then_some(index)
}
