//! The operator table as data, from which the Python bindings are made.

/// What `native_functions/` says about one operator.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its full name, such as `aten::mul.Tensor`.
    pub name: &'static str,
    /// Its declaration, such as `aten::neg(Tensor self) -> Tensor`.
    pub schema: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The tensor argument for which a caller may pass a plain number.
    pub number: Option<&'static str>,
    /// Whether Python has it as a function of the package.
    pub is_function: bool,
    /// Whether Python has it as a method of `Tensor`.
    pub is_method: bool,
}

/// Every built-in operator, with the in-place and `out` variants.
pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));
