//! Calls with `out`, which PyTorch resizes if the result has other sizes.
//!
//! A Rust tensor's layout never changes. So the call writes to a tensor of the right sizes, and the
//! caller's Python object then comes to stand for that one.

use std::ffi::CString;

use minitorch::autograd::GradModeGuard;
use minitorch::dispatch::{Operator, Outputs, Value};
use minitorch::iterator::check_overlap;
use minitorch::layout::Layout;
use minitorch::storage::{is_inference_mode, set_inference_mode};
use minitorch::{ErrorKind, Result, ScopeGuard, Tensor, ensure, fake_mode};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use smallvec::smallvec;

use crate::errors::guarded;
use crate::gil::compute;
use crate::tensor::rebind;

/// An `out` that is resized: its place among the arguments, the old tensor and the new one.
type Resized<'a> = (usize, &'a Tensor, Tensor);

pub(super) struct CallWithOut<'a> {
    /// The `out` variant.
    pub operator: &'a Operator,
    /// The operator that returns new tensors.
    pub functional: &'a Operator,
    pub values: &'a [Value<'a>],
    /// How many of the last `values` are written to.
    pub count: usize,
}

impl<'a> CallWithOut<'a> {
    /// An `out` that has elements nearly always fits, so we try it before we ask for any sizes.
    pub fn run(&self, py: Python) -> PyResult<Outputs> {
        guarded(|| self.check_apart())?;
        if self.outs().all(|out| out.numel() > 0)
            && let Ok(outputs) = compute(py, self.values, || self.operator.call(self.values))
        {
            return Ok(outputs);
        }
        self.run_resized(py)
    }

    /// Runs the call with each `out` resized to suit its result.
    pub fn run_resized(&self, py: Python) -> PyResult<Outputs> {
        let resized = compute(py, self.values, || self.resize_all())?;
        // As in PyTorch, a range fills any `out` that has the right number of elements.
        if let [(_, old, new)] = &resized[..]
            && self.makes_a_range()
            && old.numel() == new.numel()
        {
            return compute(py, self.values, || self.fill_in_order(old));
        }
        let mut values = self.values.to_vec();
        for (place, _, new) in &resized {
            values[*place] = Value::Tensor(new);
        }
        let outputs = compute(py, &values, || self.operator.call(&values))?;
        for (_, old, new) in &resized {
            if old.numel() > 0 {
                warn_of_resize(py, old, new)?;
            }
            rebind(py, old, new.clone())?;
        }
        Ok(outputs)
    }

    /// PyTorch's kernels that move elements refuse an `out` that overlaps an input, or itself.
    fn check_apart(&self) -> Result<()> {
        let name = self.functional.schema().short_name();
        if !matches!(
            name,
            "cat" | "gather" | "index_select" | "masked_select" | "take"
        ) {
            return Ok(());
        }
        let inputs: Vec<&Tensor> = self.inputs().iter().flat_map(|x| x.tensors()).collect();
        for out in self.outs().filter(|out| out.numel() > 0) {
            check_overlap(out, &inputs).map_err(|error| error.in_operator(name))?;
            ensure!(
                !inputs.iter().any(|x| x.is(out)),
                Runtime,
                "{name}: `out` is also an input.\nUse the form that returns a new tensor."
            );
        }
        Ok(())
    }

    fn makes_a_range(&self) -> bool {
        matches!(self.functional.schema().short_name(), "arange" | "linspace")
    }

    /// Computes a vector, and copies it to `out` in row-major order.
    fn fill_in_order(&self, out: &Tensor) -> Result<Outputs> {
        let layout = Layout::contiguous(&[out.numel()])?;
        let vector = Tensor::allocate(layout, out.dtype(), out.device())?;
        let values = [self.inputs(), &[Value::Tensor(&vector)]].concat();
        self.operator.call(&values)?;
        out.copy_(&vector.with_layout(Layout::contiguous(out.sizes())?)?)?;
        Ok(smallvec![out.clone()])
    }

    fn inputs(&self) -> &'a [Value<'a>] {
        &self.values[..self.values.len() - self.count]
    }

    fn outs(&self) -> impl Iterator<Item = &'a Tensor> {
        let outs = &self.values[self.inputs().len()..];
        outs.iter().flat_map(|out| out.tensors())
    }

    fn resize_all(&self) -> Result<Vec<Resized<'a>>> {
        let inputs = self.inputs();
        let results = match fake_mode(|| self.functional.call(inputs)) {
            // Only the elements can tell the sizes of a result such as `nonzero`'s.
            Err(error) if error.kind() == ErrorKind::NotImplemented => self.functional.call(inputs),
            results => results,
        };
        // If the arguments are wrong, the call itself will say how.
        let results = results.unwrap_or_default();

        let mut resized = Vec::new();
        for (n, (out, result)) in self.outs().zip(&results).enumerate() {
            let is_input = inputs.iter().flat_map(|x| x.tensors()).any(|x| x.is(out));
            if out.sizes() != result.sizes() && !is_input {
                resized.push((inputs.len() + n, out, resize(out, result.layout())?));
            }
        }
        Ok(resized)
    }
}

/// As in PyTorch, the memory of `out` is used again if there is enough of it.
fn resize(out: &Tensor, wanted: &Layout) -> Result<Tensor> {
    ensure!(
        !out.requires_grad(),
        Runtime,
        "`out` has sizes {:?} and requires grad, so it cannot be resized to {:?}.\n\
         Pass an `out` of the result's sizes.",
        out.sizes(),
        wanted.sizes()
    );
    let dense = if wanted.is_dense() {
        Layout::new(wanted.sizes(), wanted.strides(), 0)?
    } else {
        Layout::contiguous(wanted.sizes())?
    };
    let in_place = Layout::new(dense.sizes(), dense.strides(), out.layout().offset())?;
    let is_shared = out.storage().use_count() > 1;
    let Ok(resized) = out.with_layout(in_place) else {
        return with_new_storage(out, dense);
    };
    if !is_shared {
        return Ok(resized);
    }
    // An operator makes this view, so that a later write to it reaches the history of its base.
    let _recording = GradModeGuard::new(true);
    out.as_strided(resized.sizes(), resized.strides())
}

/// PyTorch lets the storage grow. Ours cannot, so we replace it, unless another user would notice.
fn with_new_storage(out: &Tensor, layout: Layout) -> Result<Tensor> {
    let storage = out.storage();
    let is_shared = storage.use_count() > 1 || storage.is_exposed();
    ensure!(
        !is_shared || storage.nbytes() == 0,
        Runtime,
        "`out` has sizes {:?} and shares its memory, so it cannot grow to {:?}.\n\
         Pass an `out` of the result's sizes, or a new one from `empty(0)`.",
        out.sizes(),
        layout.sizes()
    );
    // `out` stays an inference tensor, or an ordinary one, in whichever mode it is resized.
    let mode = is_inference_mode();
    let _restore = ScopeGuard::new(|| set_inference_mode(mode));
    set_inference_mode(storage.is_inference());
    Tensor::allocate(layout, out.dtype(), out.device())
}

fn warn_of_resize(py: Python, old: &Tensor, new: &Tensor) -> PyResult<()> {
    let message = format!(
        "`out` had sizes {:?}, and was resized to the result's {:?}. \
         Pass an `out` of the right sizes, or one with no elements.",
        old.sizes(),
        new.sizes()
    );
    PyErr::warn(
        py,
        &py.get_type::<PyUserWarning>(),
        &CString::new(message)?,
        1,
    )
}
