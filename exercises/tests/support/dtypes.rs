//! Reading a dtype out of a recording.

use exercises::Recorded;
use minitorch::DType;

/// Returns the dtype that PyTorch calls `name`.
pub fn dtype_named(name: &Recorded) -> DType {
    *DType::ALL
        .iter()
        .find(|dtype| dtype.name() == name.text())
        .expect("the name of a dtype")
}
