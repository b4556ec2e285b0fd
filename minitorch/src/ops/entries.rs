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
    /// Other names for it, such as `clip` for `clamp`. An in-place variant adds a `_` to each.
    pub aliases: &'static [&'static str],
    /// Whether Python also has `name_`, which makes the tensor's object stand for this view.
    pub has_inplace_view: bool,
    /// Whether it is the `out` variant of an entry, which comes before it with any in-place variant.
    pub is_out: bool,
    /// Whether Python has it as a function of the package.
    pub is_function: bool,
    /// Whether Python has it as a method of `Tensor`.
    pub is_method: bool,
    /// Whether it comes with the feature `long-tail`.
    pub is_long_tail: bool,
}

/// Every built-in operator, with the in-place and `out` variants.
pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));
