//! The one error type of the kernels and the library.

use std::fmt;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong. Each kind is the exception that PyTorch raises in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// `RuntimeError`: most wrong shapes, dtypes and devices, and failures of a device.
    Runtime,
    /// `IndexError`: a dimension or an index is out of range.
    Index,
    /// `ValueError`: an argument has the right type but an impossible value.
    Value,
    /// `TypeError`: an argument has the wrong type.
    Type,
    /// `NotImplementedError`: no kernel serves this device or dtype.
    NotImplemented,
    /// `torch.OutOfMemoryError`.
    OutOfMemory,
    /// `OSError`: a file could not be read or written.
    Io,
}

/// A failure, with a message that says what went wrong and what to do about it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(
    // Boxed, so that a `Result` is hardly larger than its value.
    Box<Details>,
);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    operator: Option<String>,
    message: String,
}

impl Error {
    /// Creates an error. [`bail!`](crate::bail) is the short way to return one.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            operator: None,
            message: message.into(),
        }))
    }

    /// Returns what sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Names the operator that failed, in place of any that it called in turn.
    #[cold]
    #[must_use]
    pub fn in_operator(mut self, name: &str) -> Self {
        self.0.operator = Some(name.to_owned());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(operator) = &self.0.operator {
            write!(f, "{operator}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

// `unwrap` and a failing `main` print with `Debug`, and should be as readable as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns early with an [`Error`]: `bail!(Index, "dimension {dim} is out of range")`.
#[macro_export]
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)))
    };
}

/// Returns early with an [`Error`] unless a condition holds, as PyTorch's `TORCH_CHECK` does.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::bail!($kind, $($message)+);
        }
    };
}
