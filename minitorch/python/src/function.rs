//! A Python `autograd.Function` as one of the library's custom functions.

use std::sync::{Arc, OnceLock, Weak};

use minitorch::autograd::{CustomFunction, FunctionCtx, apply_custom};
use minitorch::{Result, Tensor};
use pyo3::prelude::*;

use crate::errors::{call_back, guarded};
use crate::hooks::HeldByNode;
use crate::tensor::Handle;

struct PythonFunction {
    name: String,
    /// First what runs `forward`, and from then on what runs `backward`. The first holds the
    /// inputs, which the graph must not keep alive.
    callable: Arc<Py<PyAny>>,
    /// Tells `apply_function` of the second, once the library has taken this struct over.
    backward: Arc<OnceLock<Weak<Py<PyAny>>>>,
}

/// What the package reports about a call of `forward`.
#[derive(FromPyObject)]
struct Forward {
    results: Vec<Handle>,
    to_save: Vec<Handle>,
    dirty: Vec<Handle>,
    non_differentiable: Vec<Handle>,
    materialize_grads: bool,
    backward: Py<PyAny>,
}

impl CustomFunction for PythonFunction {
    fn name(&self) -> &str {
        &self.name
    }

    fn forward(&mut self, ctx: &mut FunctionCtx, _: &[&Tensor]) -> Result<Vec<Tensor>> {
        let forward: Forward = call_back(|py| self.callable.bind(py).call0()?.extract())?;
        for Handle(tensor) in &forward.to_save {
            ctx.save_for_backward(tensor);
        }
        for Handle(input) in &forward.dirty {
            ctx.mark_dirty(input);
        }
        for Handle(result) in &forward.non_differentiable {
            ctx.mark_non_differentiable(result);
        }
        ctx.set_materialize_grads(forward.materialize_grads);
        self.callable = Arc::new(forward.backward);
        self.backward.get_or_init(|| Arc::downgrade(&self.callable));
        Ok(forward.results.into_iter().map(|it| it.0).collect())
    }

    fn backward(&self, grads: &[Option<Tensor>], saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let grads: Vec<_> = grads.iter().map(|grad| grad.clone().map(Handle)).collect();
        let saved: Vec<_> = saved.iter().cloned().map(Handle).collect();
        let found: Vec<Option<Handle>> =
            call_back(|py| self.callable.bind(py).call1((grads, saved))?.extract())?;
        Ok(found.into_iter().map(|it| Some(it?.0)).collect())
    }
}

/// Calls `forward`, which computes from `inputs`, and returns its tensors with one node.
#[pyfunction]
fn apply_function(name: String, inputs: Vec<Handle>, forward: Py<PyAny>) -> PyResult<Vec<Handle>> {
    let backward = Arc::new(OnceLock::new());
    let function = PythonFunction {
        name: name.clone(),
        callable: Arc::new(forward),
        backward: backward.clone(),
    };
    let inputs: Vec<_> = inputs.iter().map(|input| &input.0).collect();
    let results = guarded(|| apply_custom(function, &inputs))?;
    for (place, result) in results.iter().enumerate() {
        // A write to a view gives it another node, and a tensor that is returned twice counts once.
        let has_the_node = result.grad_fn().is_some_and(|node| node.name() == name);
        let is_first = !results[..place].iter().any(|earlier| earlier.is(result));
        if let Some(backward) = backward.get()
            && has_the_node
            && is_first
        {
            guarded(|| result.add_hook(HeldByNode(backward.clone())))?;
        }
    }
    Ok(results.into_iter().map(Handle).collect())
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, apply_function);
    Ok(())
}
