//! Writing a safetensors file.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use safetensors::tensor::{Metadata, TensorInfo};

use super::replace::{replace, unwritable};
use super::{Checkpoint, DTYPES, FORMAT_KEY, VERSION, VERSION_KEY};
use crate::{Error, ErrorKind, Result, Tensor, bail, ensure};

impl Checkpoint {
    /// Writes the tensors, from any device and with any strides.
    ///
    /// Whenever the process or the machine stops, `path` holds the old checkpoint or the new, whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace(path.as_ref(), |file| self.write(file))
    }

    fn write(&self, file: &mut File) -> Result<()> {
        // Widest first, so that each tensor is aligned for a reader that maps the file.
        let mut tensors: Vec<_> = self.tensors.iter().collect();
        tensors.sort_by_key(|(_, tensor)| Reverse(tensor.dtype().size()));
        let header = self.header(&tensors)?;

        let mut write = |bytes: &[u8]| file.write_all(bytes).map_err(unwritable);
        write(&(header.len() as u64).to_le_bytes())?;
        write(&header)?;
        for (_, tensor) in tensors.into_iter().filter(|(_, tensor)| tensor.numel() > 0) {
            let resolved = tensor.detach()?.resolve_conj()?.resolve_neg()?;
            let dense = resolved.contiguous()?;
            let size = dense.dtype().size();
            let start = dense.layout().offset() * size;
            let storage = dense.storage();
            storage.read(start, dense.numel() * size, &mut write)?;
        }
        Ok(())
    }

    fn header(&self, tensors: &[(&String, &Tensor)]) -> Result<Vec<u8>> {
        let mut entries = Vec::new();
        let mut end = 0_usize;
        for &(name, tensor) in tensors {
            ensure!(
                name != "__metadata__",
                Value,
                "the format keeps {name} for itself.\nRename it."
            );
            let Some(&(_, dtype)) = DTYPES.iter().find(|(ours, _)| *ours == tensor.dtype()) else {
                bail!(
                    Type,
                    "the format has no {} for {name}.\nSee `view_as_real`.",
                    tensor.dtype()
                );
            };
            let start = end;
            end = end.saturating_add(tensor.numel().saturating_mul(tensor.dtype().size()));
            let info = TensorInfo {
                dtype,
                shape: tensor.sizes().to_vec(),
                data_offsets: (start, end),
            };
            entries.push((name.clone(), info));
        }
        let mut metadata: HashMap<_, _> = self.metadata.clone().into_iter().collect();
        metadata.insert(FORMAT_KEY.to_owned(), "pt".to_owned());
        metadata.insert(VERSION_KEY.to_owned(), VERSION.to_string());
        let refused =
            |error: &dyn std::error::Error| Error::new(ErrorKind::Value, error.to_string());
        let header = Metadata::new(Some(metadata), entries).map_err(|it| refused(&it))?;
        let mut json = serde_json::to_vec(&header).map_err(|it| refused(&it))?;
        json.resize(json.len().next_multiple_of(8), b' ');
        Ok(json)
    }
}
