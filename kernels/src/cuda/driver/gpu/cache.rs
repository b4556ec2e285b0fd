//! Compiled kernels, kept on disk under a hash of all that went into them.
//!
//! A file is `MAGIC`, a checksum of the rest, the kernel's symbol, a NUL, and the CUBIN. The cache
//! only saves time: a file that is missing, damaged or cannot be written means compiling again.

use std::env;
use std::ffi::CStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::nvrtc::Cubin;
use crate::Result;

const MAGIC: &[u8] = b"minitorch cubin 1\n";

/// Returns the code that was stored under `key`, or else compiles and stores it.
pub fn get_or_compile(key: impl Hash, compile: impl FnOnce() -> Result<Cubin>) -> Result<Cubin> {
    let Some(folder) = folder() else {
        return compile();
    };
    let path = folder.join(format!("{:016x}", hash(key)));
    if let Some(cubin) = fs::read(&path).ok().and_then(|file| decode(&file)) {
        return Ok(cubin);
    }
    let cubin = compile()?;
    let _only_saves_time = store(&folder, &path, &cubin);
    Ok(cubin)
}

fn folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|path| !path.is_empty());
    let ours = match (variable("MINITORCH_CACHE"), variable("XDG_CACHE_HOME")) {
        (Some(ours), _) => PathBuf::from(ours),
        (None, Some(caches)) => Path::new(&caches).join("minitorch"),
        (None, None) => env::home_dir()?.join(".cache/minitorch"),
    };
    Some(ours.join("cubin"))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn decode(file: &[u8]) -> Option<Cubin> {
    let (checksum, body) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    let symbol = CStr::from_bytes_until_nul(body).ok()?;
    let image = body[symbol.count_bytes() + 1..].to_vec();
    (*checksum == hash(body).to_le_bytes()).then(|| Cubin {
        symbol: symbol.to_owned(),
        image,
    })
}

/// Writes a draft and then renames it, so that no reader sees half a file.
fn store(folder: &Path, path: &Path, cubin: &Cubin) -> io::Result<()> {
    let body = [cubin.symbol.as_bytes_with_nul(), &cubin.image].concat();
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(&[MAGIC, &hash(&body[..]).to_le_bytes(), &body].concat())?;
    draft.persist(path)?;
    Ok(())
}
