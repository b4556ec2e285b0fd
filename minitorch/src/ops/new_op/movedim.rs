//! A shape operator.

use crate::ops::Operators;

/// Defines `aten::movedim` by other operators, as a view.
///
/// Dimension `source` becomes dimension `destination`, and the others keep their order. Either may
/// count from the end, and one out of range is an `Index` error. A 0-d tensor takes 0 and -1.
pub(super) fn register(ops: &Operators) {
    // exercise: new-op/movedim
    use crate::layout::wrap_dim;
    use crate::ops::aten;

    ops.compose(aten::movedim, |(x, source, destination)| {
        let source = wrap_dim(source, x.dim())?;
        let destination = wrap_dim(destination, x.dim())?;
        let mut order: Vec<usize> = (0..x.dim()).collect();
        if source != destination {
            order.remove(source);
            order.insert(destination, source);
        }
        x.permute(&order)
    });
    // end exercise
}
