//! The text to learn. Each byte is a token, so any language will do.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use serde_json::json;

use crate::cli::Outcome;

pub const VOCABULARY: usize = 256;

const MAX_BYTES: u64 = 1_000_000_000;
/// The last of this many parts is held out of training.
const PARTS: usize = 10;
const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../book/src");
const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

pub struct Text(Vec<u8>);

impl Text {
    /// Reads a file, or else the book, which must be long enough for passages of `context` bytes.
    pub fn read(file: Option<&Path>, context: usize) -> Outcome<Self> {
        // A learner's workspace has no book, so there the library learns its own source.
        let default = Path::new(if Path::new(BOOK).is_dir() {
            BOOK
        } else {
            SOURCE
        });
        let (path, mut bytes) = (file.unwrap_or(default), Vec::new());
        let read = if file.is_some() {
            append(path, &mut bytes)
        } else {
            pages(path, &mut bytes)
        };
        let (name, least) = (path.display(), PARTS * (context + 1));
        read.map_err(|error| format!("cannot read {name}: {error}.\nGive --text a text file."))?;
        if bytes.contains(&0) {
            return Err(format!("{name} is not text, or is UTF-16.\nSave it as UTF-8.").into());
        }
        if bytes.len() < least {
            let advice = "Give a longer text, or a smaller --context.";
            let len = bytes.len();
            return Err(
                format!("{name} has {len} bytes, and {least} are needed.\n{advice}").into(),
            );
        }
        Ok(Self(bytes))
    }

    /// Returns the part to learn from, and the part held out.
    pub fn parts(&self) -> (&[u8], &[u8]) {
        self.0.split_at(self.0.len() - self.0.len() / PARTS)
    }

    /// Tells this text from any other.
    pub fn fingerprint(&self) -> String {
        let mut checksum = flate2::Crc::new();
        checksum.update(&self.0);
        format!("{} bytes with the CRC {:08x}", self.0.len(), checksum.sum())
    }
}

/// Returns a `tokenizer.json` in which each byte is its own token: GPT-2's, with no merges.
pub fn tokenizer() -> String {
    // The format spells a byte that cannot be printed as the next unused letter from U+0100 on.
    let mut spare = '\u{100}'..;
    let letter = |byte: u8| match byte {
        b'!'..=b'~' | 0xA1..=0xAC | 0xAE..=0xFF => char::from(byte),
        _ => spare.next().expect("the range is endless"),
    };
    let letters = (0..=u8::MAX).map(letter).enumerate();
    let vocab: serde_json::Map<_, _> = letters.map(|(id, it)| (it.into(), id.into())).collect();
    let bytes = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false });
    let model = json!({ "type": "BPE", "vocab": vocab, "merges": [] });
    json!({ "added_tokens": [], "pre_tokenizer": bytes, "decoder": bytes, "model": model })
        .to_string()
}

fn append(path: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    let file = File::open(path)?;
    // A pipe has no length to ask for.
    if file.metadata()?.len() > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(bytes)? as u64 > MAX_BYTES
    {
        return Err(io::Error::other("it is over 1 GB"));
    }
    Ok(())
}

fn pages(folder: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| match path.extension() {
        Some(extension) if extension == "md" || extension == "rs" => append(path, bytes),
        _ if path.is_dir() => pages(path, bytes),
        _ => Ok(()),
    })
}
