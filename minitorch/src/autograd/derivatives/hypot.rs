//! The derivative of chapter 21's elementwise operator.

use crate::ops::Operators;

/// Gives `aten::hypot` a derivative for both operands, which can be differentiated in turn.
///
/// No step may overflow for large operands. Where both are 0 it is NaN, as in PyTorch.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/derivative
    use super::derive;
    use crate::ops::aten;

    derive(ops, aten::hypot, |node, (x, y)| {
        for side in [x, y] {
            node.input(side, [side, &node.result()], |grad, [side, result]| {
                grad * (side / result)
            });
        }
    });
    // end exercise
}
