//! Reading the files of MNIST and Fashion-MNIST, whose format is called IDX.
//!
//! A file is two zero bytes, a byte for the element type, a byte for the number of dimensions, each
//! size as a big-endian `u32`, and then the elements in row-major order.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::storage::Buffer;
use crate::{DType, Error, ErrorKind, Result, Tensor, bail, ensure};

/// The most elements that [`read`] accepts: 4 GiB of them.
pub const MAX_ELEMENTS: u64 = 1 << 32;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const UNSIGNED_BYTE: u8 = 0x08;

/// Reads an IDX file of unsigned bytes, gzipped or not, into a `uint8` tensor.
pub fn read(path: impl AsRef<Path>) -> Result<Tensor> {
    let path = path.as_ref();
    read_file(path).map_err(|error| error.context(path.display()))
}

fn read_file(path: &Path) -> Result<Tensor> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let start = file.fill_buf().map_err(unreadable)?;
    if start.starts_with(&GZIP_MAGIC) {
        parse(&mut MultiGzDecoder::new(file))
    } else {
        parse(&mut file)
    }
}

fn read_word(file: &mut dyn Read) -> Result<[u8; 4]> {
    let mut bytes = [0; 4];
    file.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn parse(file: &mut dyn Read) -> Result<Tensor> {
    let [0, 0, element_type, rank] = read_word(file)? else {
        bail!(
            Value,
            "this is not an IDX file.\nExpected one that starts with two zero bytes, or gzip."
        );
    };
    ensure!(
        element_type == UNSIGNED_BYTE,
        Value,
        "the element type is {element_type:#04x}.\nExpected 0x08, unsigned bytes."
    );
    let mut sizes = Vec::new();
    let mut count: u64 = 1;
    for _ in 0..rank {
        let size = u32::from_be_bytes(read_word(file)?);
        sizes.push(size as usize);
        count = count.saturating_mul(size.into());
    }
    ensure!(
        count <= MAX_ELEMENTS,
        Value,
        "the header gives sizes {sizes:?}.\nExpected at most {MAX_ELEMENTS} elements."
    );

    // Growing as the bytes arrive, a header that lies costs no memory.
    let mut elements = Buffer::new(0)?;
    let mut chunk = [0; 1 << 14];
    while elements.bytes().len() as u64 <= count {
        match file.read(&mut chunk).map_err(unreadable)? {
            0 => break,
            len => elements.extend(&chunk[..len])?,
        }
    }
    let got = elements.bytes().len() as u64;
    ensure!(
        got >= count,
        Io,
        "the file is truncated: sizes {sizes:?} need {count} elements, but it ends after {got}.\n\
         Download it again."
    );
    ensure!(
        got == count,
        Value,
        "the file goes on after the {count} elements of sizes {sizes:?}.\nDownload it again."
    );
    Tensor::from_buffer(elements, DType::U8, &sizes)
}

fn unreadable(error: io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is truncated.\nDownload it again.".to_owned(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            format!("the file is damaged: {error}.\nDownload it again.")
        }
        _ => format!("cannot read the file: {error}."),
    };
    Error::new(ErrorKind::Io, message).caused_by(error)
}
