//! Operators as they look at run time: schemas read from text, calls with keywords and defaults,
//! and operators of your own. This is our `torch.library`.

mod bind;
mod fake;
mod opcheck;
mod overload;
mod parse;
mod promises;
mod types;

pub use bind::Bound;
pub(crate) use fake::fake_call;
pub use overload::Overload;

pub use crate::schema::{Alias, Annotated, Argument, FunctionSchema, Literal, Return, Type};
