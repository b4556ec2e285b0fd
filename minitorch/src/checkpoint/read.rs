//! Reading a safetensors file: the header's length, the header in JSON, then the tensors' bytes.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;

use safetensors::tensor::Metadata;

use super::{Checkpoint, DTYPES, FORMAT_KEY, VERSION, VERSION_KEY};
use crate::{DType, Error, ErrorKind, Result, Tensor, bail, ensure};

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

impl Checkpoint {
    /// Reads a file into tensors on the CPU. It needs no more memory than they do.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let loaded = File::open(path)
            .map_err(unreadable)
            .and_then(|mut file| load(&mut file));
        loaded.map_err(|error| error.context(path.display()))
    }
}

fn load(file: &mut File) -> Result<Checkpoint> {
    let file_len = file.metadata().map_err(unreadable)?.len();
    let (header, header_len) = read_header(file, file_len)?;
    let needed = (8 + header_len).saturating_add(header.data_len() as u64);
    ensure!(
        needed == file_len,
        Io,
        "it has {file_len} bytes, but its header promises {needed}, so it is truncated or damaged.\n\
         Download or copy it again."
    );

    let mut checkpoint = Checkpoint::default();
    checkpoint
        .metadata
        .extend(header.metadata().clone().unwrap_or_default());
    checkpoint.metadata.remove(FORMAT_KEY);
    if let Some(version) = checkpoint.metadata.remove(VERSION_KEY) {
        ensure!(
            version.parse().is_ok_and(|version: u32| version <= VERSION),
            Value,
            "it has format {version:?}, and this minitorch reads up to {VERSION}.\n\
             Load it with a newer minitorch."
        );
    }
    for (name, entry) in header.tensors() {
        let Some(&(dtype, _)) = DTYPES.iter().find(|(_, theirs)| *theirs == entry.dtype) else {
            bail!(
                Type,
                "{name} is {}, which minitorch lacks.\nConvert it in PyTorch.",
                entry.dtype
            );
        };
        let offsets = entry.data_offsets.0..entry.data_offsets.1;
        checkpoint.tensors.insert(
            name,
            read_tensor(file, header_len, dtype, &entry.shape, offsets)?,
        );
    }
    Ok(checkpoint)
}

/// Returns the header and its length. Parsing checks that the tensors fill the data without gaps.
fn read_header(file: &mut File, file_len: u64) -> Result<(Metadata, u64)> {
    let mut start = Vec::new();
    file.take(9).read_to_end(&mut start).map_err(unreadable)?;
    ensure!(
        start.len() == 9,
        Io,
        "it is empty or truncated.\nDownload or copy it again."
    );
    ensure!(
        start != b"version h",
        Io,
        "it is only Git LFS's pointer to the file.\nRun `git lfs pull` in that repository."
    );
    let header_len = match start.split_first_chunk() {
        Some((&length, b"{")) => u64::from_le_bytes(length),
        _ => u64::MAX,
    };
    ensure!(
        header_len <= MAX_HEADER_BYTES,
        Io,
        "it is not a safetensors file.\n\
         If `torch.save` wrote it, save the state dict with `safetensors.torch.save_file` instead."
    );
    ensure!(
        8 + header_len <= file_len,
        Io,
        "it is truncated: it ends inside its header.\nDownload or copy it again."
    );
    let mut json = vec![0; header_len as usize];
    file.seek_relative(-1)
        .and_then(|()| file.read_exact(&mut json))
        .map_err(unreadable)?;
    let header = serde_json::from_slice(&json).map_err(|error| {
        let message = format!("its header is damaged: {error}.\nDownload or copy it again.");
        Error::new(ErrorKind::Io, message).caused_by(error)
    })?;
    Ok((header, header_len))
}

/// Reads one tensor, whose elements are in the file just as they will be in memory.
///
/// `offsets` are those of the header: in bytes, and counted from the first byte after it. They have
/// been checked against the sizes and the file. Tensors are asked for in any order.
///
/// Read straight into the tensor's own [`Buffer`](crate::storage::Buffer), with no copy on the
/// way. Turn an `io::Error` into ours with `unreadable`.
fn read_tensor(
    file: &mut File,
    header_len: u64,
    dtype: DType,
    sizes: &[usize],
    offsets: Range<usize>,
) -> Result<Tensor> {
    // exercise: gpt/safetensors
    let mut buffer = crate::storage::Buffer::new(offsets.len())?;
    file.seek(io::SeekFrom::Start(8 + header_len + offsets.start as u64))
        .map_err(unreadable)?;
    file.read_exact(buffer.bytes_mut()).map_err(unreadable)?;
    Tensor::from_buffer(buffer, dtype, sizes)
    // end exercise
}

fn unreadable(error: io::Error) -> Error {
    let message = format!("cannot read it: {error}.\nCheck the path.");
    Error::new(ErrorKind::Io, message).caused_by(error)
}
