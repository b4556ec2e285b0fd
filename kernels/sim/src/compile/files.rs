//! Reads a `.cu` file from disk, with the headers that it includes in quotes.

use std::fs;
use std::path::{Path, PathBuf};

use super::Source;
use super::tokens::tokenize;
use crate::{Error, Result};

const MOST_FILE_BYTES: u64 = 4 << 20;
const MOST_FILES: usize = 256;

impl Source {
    /// Reads the file at `path`, and each file that it includes in quotes, directly or not.
    pub fn read(path: &Path) -> Result<Self> {
        let mut source = Self::new(path.to_string_lossy(), read_text(path)?);
        let mut paths = vec![path.to_owned()];
        let mut next = 0;
        while let Some(folder) = paths.get(next).map(|path| path.with_file_name("")) {
            for name in quoted_includes(source.text(next)) {
                // The compiler reports a missing one, unless an `#if` leaves it out.
                let Ok(header) = folder.join(&name).canonicalize() else {
                    continue;
                };
                let is_same = |path: &PathBuf| path.canonicalize().is_ok_and(|path| path == header);
                let index = paths.iter().position(is_same).unwrap_or(paths.len());
                if index == MOST_FILES {
                    let path = path.display();
                    return Err(Error::Usage(format!(
                        "{path} includes more files than the limit of {MOST_FILES}."
                    )));
                } else if index == paths.len() {
                    let from_main = if next == 0 {
                        PathBuf::from(&name)
                    } else {
                        Path::new(source.given_name(next)).with_file_name(&name)
                    };
                    source = source.header(from_main.to_string_lossy(), read_text(&header)?);
                    paths.push(folder.join(&name));
                }
                source.link(next, name, index);
            }
            next += 1;
        }
        Ok(source)
    }
}

fn quoted_includes(text: &str) -> Vec<String> {
    let tokens = tokenize(text);
    let includes = tokens
        .windows(3)
        .filter(|it| it[0].text == "#" && it[1].text == "include");
    includes
        .filter_map(|it| it[2].text.strip_prefix('"')?.strip_suffix('"'))
        .map(str::to_owned)
        .collect()
}

fn read_text(path: &Path) -> Result<String> {
    let refuse = |why: String| {
        Error::Usage(format!(
            "cannot read {}: {why}.\nName a file of CUDA C++.",
            path.display()
        ))
    };
    let about = fs::metadata(path).map_err(|error| refuse(error.to_string()))?;
    if !about.is_file() {
        return Err(refuse("it is not a file".to_owned()));
    } else if about.len() > MOST_FILE_BYTES {
        return Err(refuse(format!(
            "it is larger than the limit of {MOST_FILE_BYTES} bytes"
        )));
    }
    let bytes = fs::read(path).map_err(|error| refuse(error.to_string()))?;
    if bytes.contains(&0) {
        return Err(refuse("it is not UTF-8 text".to_owned()));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
