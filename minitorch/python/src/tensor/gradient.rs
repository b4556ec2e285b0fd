//! `x.grad`, which is the same object each time.

use pyo3::prelude::*;

use super::{Handle, PyTensor, wrap};
use crate::Object;
use crate::errors::guarded;

fn tie(owner: &Bound<PyTensor>, grad: &Object) -> PyResult<()> {
    if owner.get().links.keep_grad(grad) {
        grad.cast::<PyTensor>()?.get().links.add_owner(owner)?;
    }
    Ok(())
}

#[pymethods]
impl PyTensor {
    #[getter]
    fn grad<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Object<'py>>> {
        let Some(grad) = this.get().handle().grad() else {
            this.get().links.forget_grad();
            return Ok(None);
        };
        let grad = wrap(this.py(), grad)?;
        tie(this, &grad)?;
        Ok(Some(grad))
    }

    #[setter]
    fn set_grad(this: &Bound<Self>, grad: Option<Object>) -> PyResult<()> {
        let Some(object) = grad else {
            return this.get().delete_grad();
        };
        let Handle(grad) = object.extract()?;
        guarded(|| this.get().handle().set_grad(&grad))?;
        tie(this, &object)
    }

    #[deleter]
    fn delete_grad(&self) -> PyResult<()> {
        self.handle().take_grad();
        self.links.forget_grad();
        Ok(())
    }
}
