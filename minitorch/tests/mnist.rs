//! Reading IDX files, whole and damaged.
#![cfg(feature = "nn")]

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use minitorch::{Result, Tensor, mnist};

const FILE: &[u8] = &[0, 0, 8, 2, 0, 0, 0, 2, 0, 0, 0, 3, 9, 200, 0, 7, 255, 1];

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read(name: &str, bytes: &[u8]) -> Result<Tensor> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    mnist::read(path)
}

#[test]
fn plain_and_gzipped_files_read_alike() -> Result<()> {
    for bytes in [FILE.to_vec(), gzipped(FILE)] {
        let tensor = read("whole-idx", &bytes)?;
        assert_eq!(tensor.sizes(), [2, 3]);
        assert_eq!(tensor.to_vec::<u8>()?, [9, 200, 0, 7, 255, 1]);
    }
    Ok(())
}

#[test]
fn a_file_cut_anywhere_is_named_as_truncated() {
    for whole in [FILE.to_vec(), gzipped(FILE)] {
        for len in 0..whole.len() {
            let message = read("cut-idx", &whole[..len]).unwrap_err().to_string();
            assert!(
                message.contains("cut-idx") && message.contains("truncated"),
                "{len}: {message}"
            );
        }
    }
}

#[test]
fn other_faults_are_named_too() {
    let mut corrupt = gzipped(FILE);
    let checksum = corrupt.len() - 8;
    corrupt[checksum] ^= 1;
    for (bytes, words) in [
        (&b"<html>Not found</html>"[..], "not an IDX file"),
        (&[0, 0, 0x0d, 1, 0, 0, 0, 0], "0x0d"),
        (&[0, 0, 8, 2, 255, 255, 255, 255, 0, 0, 0, 9], "at most"),
        (&[FILE, &[0]].concat(), "goes on after"),
        (&corrupt, "damaged"),
    ] {
        let message = read("faulty-idx", bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(
        mnist::read("no-such-idx")
            .unwrap_err()
            .to_string()
            .starts_with("no-such-idx: cannot read")
    );
}
