//! The one error type of the kernels and the library.

use std::sync::Arc;
use std::{error, fmt};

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
///
/// If another library's error caused it, [`source`](error::Error::source) returns that one.
///
/// ```
/// use std::error::Error as _;
///
/// use minitorch_kernels::{Error, ErrorKind};
///
/// let cause = "many".parse::<usize>().unwrap_err();
/// let error = Error::new(ErrorKind::Value, "the size is not a number.").caused_by(cause);
/// assert_eq!(error.kind(), ErrorKind::Value);
/// assert!(error.source().unwrap().is::<std::num::ParseIntError>());
/// ```
#[derive(Clone)]
pub struct Error(
    // Boxed, so that a `Result` is hardly larger than its value.
    Box<Details>,
);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    operator: Option<String>,
    message: String,
    source: Option<Arc<dyn error::Error + Send + Sync>>,
}

impl Error {
    /// Creates an error. [`bail!`](crate::bail) is the short way to return one.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            operator: None,
            message: message.into(),
            source: None,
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

    /// Keeps the error that caused this one, as its [`source`](error::Error::source).
    #[cold]
    #[must_use]
    pub fn caused_by(mut self, source: impl error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// Puts `context`, such as a file's name, in front of the message. The kind and source stay.
    #[cold]
    #[must_use]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {self}");
        self.0.operator = None;
        self
    }
}

/// Errors are equal if they are of one kind and say the same. Their sources cannot be compared.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.to_string() == other.to_string()
    }
}

impl Eq for Error {}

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

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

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
