//! Downloads, zips and rosters, as instructors really get them.

mod attempts;
mod case;
mod clones;
mod downloads;
mod earlier;
mod groups;
mod matching;
mod rosters;
#[path = "../../../../exercises/src/skip.rs"]
mod skip;
mod times;
mod uploads;
mod work;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use minitorch_classroom::intake::Entry;
use zip::write::SimpleFileOptions;

const SOURCE: &str = "kernels/src/lib.rs";

fn zip_of<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A zipped workspace whose one source is `text`.
fn submission(text: &str) -> Vec<u8> {
    zip_of(&[(SOURCE, text)])
}

fn write(root: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    let path = root.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Each student's name, with their source or else why there is none.
fn sources(entries: &[Entry]) -> Vec<(&str, String)> {
    let source = |entry: &Entry| match entry.work.as_ref().map(|work| work.files()) {
        Some(Ok(files)) => String::from_utf8(files[SOURCE].clone()).unwrap(),
        Some(Err(_)) => "refused".to_owned(),
        None => "missing".to_owned(),
    };
    entries
        .iter()
        .map(|entry| (entry.member.student.name.as_str(), source(entry)))
        .collect()
}
