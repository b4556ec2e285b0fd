//! Makes clang say how a struct that it copies must be aligned.
//!
//! To load a `float4`, clang calls `memcpy` and checks no alignment, so the runtime could not tell
//! it from four floats that may lie anywhere. Its intermediate code still knows. We put the two
//! alignments into the upper bits of the size there, and `checked_copy`, in
//! `cxx/instrumentation.cpp`, takes them out again.

use std::path::Path;
use std::{fs, io};

const MARK: u64 = 0x5a << 48;

/// Rewrites the file of LLVM IR at `path`.
pub(super) fn mark_copies(path: &Path) -> io::Result<()> {
    let code = fs::read_to_string(path)?;
    let lines: Vec<_> = code
        .lines()
        .map(|line| marked(line).unwrap_or_else(|| line.to_owned()))
        .collect();
    fs::write(path, lines.join("\n"))
}

/// Marks a line like `call void @llvm.memcpy(ptr align 16 %1, ptr align 16 %2, i64 16, i1 false)`.
fn marked(line: &str) -> Option<String> {
    let arguments = line.split_once("call void @llvm.memcpy")?.1;
    let mut alignments = arguments.split(" align ").skip(1).map(|rest| {
        let alignment: u64 = rest.split(' ').next()?.parse().ok()?;
        Some(u64::from(alignment.min(16).trailing_zeros()))
    });
    let (to, from) = (alignments.next()??, alignments.next()??);
    let (before, after) = line.rsplit_once(", i1 ")?;
    let (before, bytes) = before.rsplit_once(", i64 ")?;
    let bytes = MARK | to << 40 | from << 32 | u64::from(bytes.parse::<u32>().ok()?);
    Some(format!("{before}, i64 {bytes}, i1 {after}"))
}
