//! The flags of a view whose elements are the conjugates, or the negatives, of what is stored.

use crate::Scalar;

/// What must still be done to each stored element. PyTorch calls these flags *math bits*.
///
/// They let `conj` return a view. No kernel sees one: the dispatcher resolves them first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MathBits {
    pub conj: bool,
    pub neg: bool,
}

impl MathBits {
    pub fn any(self) -> bool {
        self.conj | self.neg
    }

    /// Returns the element that a stored number stands for.
    pub(super) fn apply(self, stored: Scalar) -> Scalar {
        let element = match stored {
            Scalar::Complex(number) if self.conj => Scalar::Complex(number.conj()),
            real => real,
        };
        match element {
            Scalar::Complex(number) if self.neg => Scalar::Complex(-number),
            Scalar::Float(number) if self.neg => Scalar::Float(-number),
            unchanged => unchanged,
        }
    }
}
