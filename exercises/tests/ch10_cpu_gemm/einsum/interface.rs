//! What the `einsum` of `my_einsum.rs` must do. The tests use nothing else.

use minitorch::{Result, Tensor};

/// `einsum(equation, operands)` does what `torch.einsum` does. The operands have one float dtype.
///
/// **The equation** has a term for each operand, with commas between them, and may end with `->`
/// and a term for the result. A term has a letter (`a` to `z`, `A` to `Z`) for each dimension.
/// Spaces between letters, commas and the arrow are ignored.
///
/// - The elements of the operands are multiplied, and summed over each letter that the result lacks.
/// - With no `->`, the result has the letters that appear exactly once in the equation, in ASCII
///   order, so capitals come first.
/// - A letter that is repeated in one operand takes a diagonal. Those sizes must be equal.
/// - Between operands, a letter's sizes must be equal, except that a size of 1 is broadcast.
/// - A term may have one `...`, which stands for all its dimensions that have no letter. These are
///   lined up from the right, and broadcast. With no `->` they come first in the result. If the
///   result's term has no `...`, they are summed.
///
/// **Errors** are returned, and never panic: no operands, a wrong number of terms, any other
/// character, two `...` in a term, a term that does not fit its operand's dimensions, sizes that do
/// not match, and a letter of the result that is repeated or is in no operand. The words are yours.
///
/// **Cost.** Combine the operands two at a time, from left to right. Sum over a letter as soon as
/// neither a later operand nor the result has it: before the product if only one of the two has it,
/// and by `bmm` if both have. Make no tensor that still has a letter after its sum was due.
pub type Einsum = fn(&str, &[Tensor]) -> Result<Tensor>;
