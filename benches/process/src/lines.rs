//! Reading a child's output as lines of bounded length.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::SyncSender;
use std::thread;

/// Longer lines arrive in pieces.
const MAX_LINE: usize = 1 << 22;

/// A line that a child printed, without its ending.
pub enum Line {
    /// On standard output.
    Stdout(String),
    /// On standard error.
    Stderr(String),
}

/// Sends on each line of `pipe`. A carriage return ends a line too, as in cargo's progress bar.
pub(super) fn forward(
    pipe: Option<impl Read + Send + 'static>,
    tag: fn(String) -> Line,
    to: SyncSender<Line>,
) {
    let Some(mut pipe) = pipe.map(BufReader::new) else {
        return;
    };
    thread::spawn(move || {
        let (mut line, mut after_return) = (Vec::new(), false);
        let send = |line: &[u8]| {
            to.send(tag(String::from_utf8_lossy(line).into_owned()))
                .is_ok()
        };
        while let Ok(chunk @ [_, ..]) = pipe.fill_buf() {
            let length = chunk.len();
            for &byte in chunk {
                let ends_line = byte == b'\r' || byte == b'\n';
                if !ends_line {
                    line.push(byte);
                }
                let completes_crlf = after_return && byte == b'\n';
                if (ends_line && !completes_crlf) || line.len() >= MAX_LINE {
                    if !send(&line) {
                        return;
                    }
                    line.clear();
                }
                after_return = byte == b'\r';
            }
            pipe.consume(length);
        }
        if !line.is_empty() {
            send(&line);
        }
    });
}
