//! The derivative of chapter 21's elementwise operator.

use crate::ops::Operators;

/// Gives `aten::hypot` a derivative for both operands, which can be differentiated in turn.
///
/// No step may overflow for large operands. Where both are 0 it is NaN, as in PyTorch.
/// Where the result itself has overflowed, it may be the true derivative or, as in PyTorch, 0.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/derivative
    use super::derive::derive;
    use crate::ops::aten;

    derive(ops, aten::hypot, |node, (x, y)| {
        for (side, other) in [(x, y), (y, x)] {
            let saved = [side, other, &node.result()];
            node.input(side, saved, |grad, [side, other, result]| {
                // Where the result overflowed, a triangle of half the size has the same angles.
                let scale = result.ones_like()?.masked_fill_(&result.isinf()?, 0.5)?;
                let side = (side * &scale)?;
                let result = side.hypot(&(other * &scale)?)?;
                grad * (side / result)
            });
        }
    });
    // end exercise
}
