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
    checkpoint
        .tensors
        .extend(tensors.into_iter().map(|(name, tensor)| (name, tensor.0)));
    checkpoint.metadata = metadata;
    wait(py, || checkpoint.save(path))
}

#[pyfunction]
fn load_checkpoint(py: Python, path: PathBuf) -> PyResult<(BTreeMap<String, PyTensor>, Metadata)> {
    let Checkpoint {
        tensors, metadata, ..
    } = wait(py, || Checkpoint::load(path))?;
    Ok((
        tensors
            .into_iter()
            .map(|(name, tensor)| (name, tensor.into()))
            .collect(),
        metadata,
    ))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, save_checkpoint, load_checkpoint);
    Ok(())
}
