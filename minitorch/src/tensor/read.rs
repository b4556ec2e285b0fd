//! Reading elements out of a tensor, on any device.

use super::Tensor;
use crate::dtype::{Element, read_element};
use crate::layout::Layout;
use crate::observer::notify;
use crate::storage::allocator::out_of_memory;
use crate::{Error, ErrorKind, Result, Scalar, ensure};

impl Tensor {
    /// Returns the element at `index`.
    pub fn get(&self, index: &[usize]) -> Result<Scalar> {
        notify("reads an element of a tensor");
        Ok(self.math_bits().apply(self.stored_at(index)?))
    }

    /// Returns the number that the storage holds for `index`, or [`Layout::position`]'s error.
    ///
    /// It reads only that element's bytes, since they may have to come from a GPU. If
    /// [`read_element`] finds no element in them, the error is `stray(layout, position)`.
    fn stored_at(&self, index: &[usize]) -> Result<Scalar> {
        // exercise: strides/get
        let position = self.layout().position(index)?;
        let size = self.dtype().size();
        let offset = position.saturating_mul(size);
        self.storage().read(offset, size, |bytes| {
            read_element(bytes, self.dtype(), 0).ok_or_else(|| stray(self.layout(), position))
        })
        // end exercise
    }

    /// Returns the only element, converted to `T`.
    pub fn item<T: Element>(&self) -> Result<T> {
        ensure!(
            self.numel() == 1,
            Runtime,
            "item: the tensor has sizes {:?}.\nExpected one element; `to_vec` returns many.",
            self.sizes()
        );
        Ok(self.get(&vec![0; self.dim()])?.to())
    }

    /// Copies the elements out in row-major order. `T` must be the tensor's own element type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let dtype = self.dtype();
        let wanted = T::DTYPE;
        ensure!(
            dtype == wanted,
            Type,
            "to_vec: the tensor holds {dtype}, not {wanted}.\nConvert it first, with `to_dtype`."
        );
        if self.math_bits().any() {
            return Ok(self.to_scalars()?.into_iter().map(Scalar::to).collect());
        }
        self.read_each(|bytes, position| {
            let stored = bytemuck::cast_slice(bytes).get(position)?;
            Some(T::load(*stored))
        })
    }

    /// Copies the elements out in row-major order, whatever their type.
    pub fn to_scalars(&self) -> Result<Vec<Scalar>> {
        self.read_each(|bytes, position| {
            let stored = read_element(bytes, self.dtype(), position)?;
            Some(self.math_bits().apply(stored))
        })
    }

    /// Returns what `read` gives for each element, in row-major order of the indices.
    ///
    /// One call of `Storage::read` borrows the bytes of the layout's [span](Layout::span), and no
    /// others. `read(bytes, at)` takes all those bytes, and an element's position counted from the
    /// start of the span. If it returns `None`, the error is `stray(layout, position)`.
    ///
    /// A contiguous layout need not pay for [`Layout::positions`], since its positions count up by
    /// one. That shortcut changes only the speed, so the tests do not require it.
    ///
    /// By the time that your code runs, `values` is empty and has room for every element.
    fn read_each<T>(&self, read: impl Fn(&[u8], usize) -> Option<T>) -> Result<Vec<T>> {
        notify("reads the elements of a tensor");
        let layout = self.layout();
        let numel = layout.numel();
        let mut values: Vec<T> = Vec::new();
        let too_many = |_| out_of_memory(numel.saturating_mul(size_of::<T>()));
        values.try_reserve_exact(numel).map_err(too_many)?;
        // exercise: strides/read
        let size = self.dtype().size();
        let span = layout.span();
        let offset = span.start * size;
        self.storage().read(offset, span.len() * size, |bytes| {
            let mut push = |position: usize| {
                let within_span = position.checked_sub(span.start);
                let value = within_span.and_then(|at| read(bytes, at));
                values.push(value.ok_or_else(|| stray(layout, position))?);
                Ok(())
            };
            if layout.is_contiguous() {
                (span.start..span.start + numel).try_for_each(push)
            } else {
                layout.positions().try_for_each(|position| push(position?))
            }
        })?;
        Ok(values)
        // end exercise
    }
}

/// A correct layout never leads here, but one under construction can.
fn stray(layout: &Layout, position: usize) -> Error {
    let message = format!(
        "position {position} is not part of {layout:?}.\n\
         Check `Layout::position`, `Layout::is_contiguous` and `read_element`."
    );
    Error::new(ErrorKind::Runtime, message)
}
