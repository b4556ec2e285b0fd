//! Turns an offset in a kernel's library into a line of its source, with the system's own tool.

use std::path::Path;
use std::process::Command;

use super::Source;
use crate::Line;

/// Where an instruction came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// Its line, then the line of each call that led there.
    pub lines: Vec<Line>,
    /// Whether it belongs to a built-in function that the first line calls.
    pub built_in: bool,
}

/// Looks up each offset. Without the tool, no line is known.
pub(super) fn look_up(library: &Path, source: &Source, offsets: &[u32]) -> Vec<Origin> {
    let mut origins = Vec::new();
    for offsets in offsets.chunks(4096) {
        let wanted = origins.len() + offsets.len();
        origins.extend(inlined_frames(library, offsets).iter().map(|frames| {
            Origin {
                lines: frames
                    .lines()
                    .filter_map(|frame| source.line_named_in(frame))
                    .collect(),
                built_in: frames
                    .lines()
                    .next()
                    .is_some_and(|frame| source.line_named_in(frame).is_none()),
            }
        }));
        origins.resize(wanted, Origin::default());
    }
    origins
}

/// For each offset, a line of text for each function inlined there, the innermost first.
fn inlined_frames(library: &Path, offsets: &[u32]) -> Vec<String> {
    let run = |tool: &str, flags: &[&str]| {
        let mut command = Command::new(tool);
        command
            .args(flags)
            .arg(library)
            .args(offsets.iter().map(|offset| format!("{offset:#x}")));
        command
            .output()
            .ok()
            .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    if cfg!(target_os = "macos") {
        let output = run("atos", &["-i", "-o"]).unwrap_or_default();
        return output.split("\n\n").map(str::to_owned).collect();
    }
    let output = ["addr2line", "llvm-addr2line"]
        .iter()
        .find_map(|tool| run(tool, &["-a", "-i", "-e"]));
    let output = format!("\n{}", output.unwrap_or_default());
    let frames = |answer: &str| answer.split_once('\n').unwrap_or_default().1.to_owned();
    output.split("\n0x").skip(1).map(frames).collect()
}
