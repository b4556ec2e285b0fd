//! The bare tensor: a storage, a layout and a dtype, as in `c10::TensorImpl`.
//!
//! It can be made, read and printed. Its operators come from the dispatcher, a layer further up.

mod create;
mod deferred;
mod display;
mod math_bits;
mod number_format;
mod read;

#[cfg(feature = "autograd")]
pub(crate) mod weak;

use std::any::Any;
use std::sync::atomic::AtomicPtr;
use std::sync::{Arc, OnceLock};

use minitorch_kernels::work::check_bounds;

pub(crate) use self::math_bits::MathBits;
use crate::dtype::can_cast;
use crate::layout::{Layout, wrap_dim};
use crate::storage::Storage;
use crate::{DType, Device, Result, ensure};

/// A handle to an n-dimensional view of a storage.
///
/// `clone` copies the handle, as assignment does in Python; `deep_clone` copies the elements.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::layout::Layout;
///
/// let x = Tensor::from_slice(&[1_i64, 2, 3, 4, 5, 6], &[2, 3])?;
/// assert_eq!(x.get(&[1, 0])?.to::<i64>(), 4);
///
/// // A view has a layout of its own, and shares the storage.
/// let column = x.with_layout(Layout::new(&[2], &[3], 1)?)?;
/// assert!(column.storage().is(x.storage()));
/// assert_eq!(column.to_string(), "tensor([2, 5])");
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone)]
pub struct Tensor(Arc<TensorImpl>);

struct TensorImpl {
    storage: Storage,
    layout: Layout,
    dtype: DType,
    is_wrapped_number: bool,
    math_bits: MathBits,
    autograd: OnceLock<Box<dyn AutogradSlot>>,
    pyobj_slot: AtomicPtr<()>,
}

impl TensorImpl {
    /// Puts an ordinary tensor together, unless `layout` reaches outside `storage`.
    ///
    /// [`check_bounds`] decides that and makes the error, given how many whole elements of `dtype`
    /// the storage holds. The fields after `dtype` start as their `Default::default()`.
    fn new(storage: Storage, layout: Layout, dtype: DType) -> Result<Self> {
        // exercise: strides/tensor
        let capacity = storage.nbytes() / dtype.size();
        check_bounds(capacity, layout.offset(), layout.sizes(), layout.strides())?;
        Ok(Self {
            storage,
            layout,
            dtype,
            is_wrapped_number: false,
            math_bits: MathBits::default(),
            autograd: OnceLock::new(),
            pyobj_slot: AtomicPtr::default(),
        })
        // end exercise
    }
}

/// What autograd keeps in a tensor. It is opaque here, so that this layer needs none above it.
pub(crate) trait AutogradSlot: Any + Send + Sync {
    /// Returns what to print after the elements, such as `requires_grad=True`.
    fn describe(&self, tensor: &Tensor) -> Option<String>;

    /// Returns whether an operator called on the tensor now would be recorded.
    fn would_be_recorded(&self, tensor: &Tensor) -> bool;
}

impl Tensor {
    /// Creates a tensor over `storage`, unless `layout` reaches outside it.
    pub fn from_storage(storage: Storage, layout: Layout, dtype: DType) -> Result<Self> {
        Self::assemble(storage, layout, dtype, false, MathBits::default())
    }

    fn assemble(
        storage: Storage,
        layout: Layout,
        dtype: DType,
        is_wrapped_number: bool,
        math_bits: MathBits,
    ) -> Result<Self> {
        let mut parts = TensorImpl::new(storage, layout, dtype)?;
        parts.is_wrapped_number = is_wrapped_number;
        parts.math_bits = math_bits;
        Ok(Self(Arc::new(parts)))
    }

    /// Returns another view of the same storage. Autograd does not follow it.
    pub fn with_layout(&self, layout: Layout) -> Result<Self> {
        Self::assemble(
            self.storage().clone(),
            layout,
            self.dtype(),
            false,
            self.math_bits(),
        )
    }

    /// Returns the bytes that this tensor views.
    pub fn storage(&self) -> &Storage {
        &self.0.storage
    }

    /// Returns the sizes, strides and offset.
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// Returns the type of the elements.
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    /// Returns where the elements are.
    pub fn device(&self) -> Device {
        self.storage().device()
    }

    /// Returns whether there are elements to read. A meta or a fake tensor has none.
    pub fn has_data(&self) -> bool {
        self.storage().has_data()
    }

    /// Returns whether the tensor only pretends to be on its device: see
    /// [`fake_mode`](crate::storage::fake_mode).
    pub fn is_fake(&self) -> bool {
        !self.has_data() && self.device() != Device::Meta
    }

    /// Returns the size of each dimension.
    pub fn sizes(&self) -> &[usize] {
        self.layout().sizes()
    }

    /// Returns the size of one dimension, which may count from the end.
    pub fn size(&self, dim: i64) -> Result<usize> {
        let dim = wrap_dim(dim, self.dim())?;
        Ok(self.sizes().get(dim).copied().unwrap_or(1))
    }

    /// Returns how many elements one step along each dimension skips.
    pub fn strides(&self) -> &[usize] {
        self.layout().strides()
    }

    /// Returns the number of dimensions.
    pub fn dim(&self) -> usize {
        self.layout().dim()
    }

    /// Returns the number of elements.
    pub fn numel(&self) -> usize {
        self.layout().numel()
    }

    /// Returns whether the elements lie in row-major order with no gaps.
    pub fn is_contiguous(&self) -> bool {
        self.layout().is_contiguous()
    }

    /// Returns whether this stands for a plain number, like the 2 in `x * 2`.
    pub fn is_wrapped_number(&self) -> bool {
        self.0.is_wrapped_number
    }

    /// Returns whether the elements are the conjugates of what is stored, as after `conj`.
    pub fn is_conj(&self) -> bool {
        self.math_bits().conj
    }

    /// Returns whether the elements are the negatives of what is stored, as after `conj` and `imag`.
    pub fn is_neg(&self) -> bool {
        self.math_bits().neg
    }

    /// Refuses a view from `conj`, for a caller that takes the stored numbers for the elements.
    pub fn check_resolved(&self) -> Result<()> {
        ensure!(
            !self.math_bits().any(),
            Runtime,
            "the tensor is a view from `conj`, so its memory does not hold its elements.\n\
             Call `resolve_conj` and `resolve_neg` first, which copy."
        );
        Ok(())
    }

    pub(crate) fn math_bits(&self) -> MathBits {
        self.0.math_bits
    }

    /// Returns a view of the same stored numbers, with other flags.
    #[allow(
        dead_code,
        reason = "the operators of chapter 7 are the first to set a flag"
    )]
    pub(crate) fn with_math_bits(&self, math_bits: MathBits) -> Result<Self> {
        let storage = self.storage().clone();
        Self::assemble(
            storage,
            self.layout().clone(),
            self.dtype(),
            false,
            math_bits,
        )
    }

    /// Returns whether the two are handles to one tensor: Python's `is`.
    pub fn is(&self, other: &Tensor) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns how many handles to this tensor there are.
    pub fn use_count(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// Returns the place where the Python bindings, and nothing else, note this tensor's object.
    #[doc(hidden)]
    pub fn pyobj_slot(&self) -> &AtomicPtr<()> {
        &self.0.pyobj_slot
    }

    /// Returns whether no other handle, view or library can reach these elements.
    pub fn is_unshared(&self) -> bool {
        let storage = self.storage();
        self.use_count() == 1 && storage.use_count() == 1 && !storage.is_exposed()
    }

    /// Returns whether autograd would record an operator called on this tensor now.
    pub fn would_be_recorded(&self) -> bool {
        self.autograd_slot()
            .get()
            .is_some_and(|slot| slot.would_be_recorded(self))
    }

    /// Checks that a result with these properties may be written to this tensor.
    pub fn check_fits(&self, sizes: &[usize], dtype: DType, device: Device) -> Result<()> {
        ensure!(
            self.device() == device,
            Runtime,
            "the output is on {}, but an input is on {device}.\nMove one with `to_device`.",
            self.device()
        );
        ensure!(
            self.sizes() == sizes,
            Runtime,
            "the result has sizes {sizes:?}, but the output has {:?}.\n\
             An output is never broadcast or resized; use the form that returns a new tensor.",
            self.sizes()
        );
        ensure!(
            can_cast(dtype, self.dtype()),
            Runtime,
            "a {dtype} result cannot be written to a {} output.\n\
             Use the form that returns a new tensor, or convert the output with `to_dtype`.",
            self.dtype()
        );
        Ok(())
    }

    pub(crate) fn autograd_slot(&self) -> &OnceLock<Box<dyn AutogradSlot>> {
        &self.0.autograd
    }
}
