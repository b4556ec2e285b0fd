//! What `minitorch.checkpoint` is made of.

use std::collections::BTreeMap;
use std::path::PathBuf;

use minitorch::checkpoint::Checkpoint;
use pyo3::prelude::*;

use crate::gil::wait;
use crate::tensor::{Handle, PyTensor};

type Metadata = BTreeMap<String, String>;

#[pyfunction]
fn save_checkpoint(
    py: Python,
    path: PathBuf,
    tensors: BTreeMap<String, Handle>,
    metadata: Metadata,
) -> PyResult<()> {
    let mut checkpoint = Checkpoint::default();
    for (name, Handle(tensor)) in tensors {
        checkpoint.tensors.insert(name, tensor);
    }
    checkpoint.metadata = metadata;
    wait(py, || checkpoint.save(path))
}

#[pyfunction]
fn load_checkpoint(py: Python, path: PathBuf) -> PyResult<(BTreeMap<String, PyTensor>, Metadata)> {
    let checkpoint = wait(py, || Checkpoint::load(path))?;
    let mut tensors = BTreeMap::new();
    for (name, tensor) in checkpoint.tensors {
        tensors.insert(name, tensor.into());
    }
    Ok((tensors, checkpoint.metadata))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, save_checkpoint, load_checkpoint);
    Ok(())
}
