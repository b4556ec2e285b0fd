//! PyTorch's schema language, and its parser.
//!
//! The build script compiles this module too, to read the operator table. It therefore uses nothing
//! from the rest of the library.
//!
//! The parser is in `grammar.rs`. It takes two of its rules as parameters, because the table must
//! be read before chapter 6 has written them. Until then `bootstrap.rs` stands in.

mod bootstrap;
pub(crate) mod cursor;
mod function;
pub(crate) mod grammar;
mod literal;
pub(crate) mod types;

pub(crate) use bootstrap::BOOTSTRAP;
pub use function::{Argument, FunctionSchema, Return};
pub use literal::{Constant, Literal};
pub use types::{Alias, Annotated, Type};
