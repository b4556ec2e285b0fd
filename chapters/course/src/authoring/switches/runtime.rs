//! The crate `switches`, through which a switched workspace learns which answer to run.

use std::ffi::{CStr, c_char};
use std::fs::{self, File};
use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering};

/// Holds a character for each switch: `0` for its first position, and so on.
pub const POSITIONS: &CStr = c"MINITORCH_SWITCHES";
/// Names a file, to which each switch that is consulted adds its number in two bytes.
pub const LOG: &CStr = c"MINITORCH_SWITCH_LOG";

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
}

/// Returns the position of a switch. It does not allocate, since some tests count allocations.
pub fn position(switch: u16) -> u8 {
    static KNOWN: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; 1 << 16];
    let known = &KNOWN[usize::from(switch)];
    if known.load(Ordering::Relaxed) == 0 {
        let log = File::options().append(true).open(variable(LOG));
        log.and_then(|mut log| log.write_all(&switch.to_le_bytes()))
            .expect("the log is writable");
        known.store(
            variable(POSITIONS).as_bytes()[usize::from(switch)],
            Ordering::Relaxed,
        );
    }
    known.load(Ordering::Relaxed) - b'0'
}

/// Returns CUDA source with the chosen answer in place of each line `SWITCH(number)`.
pub fn splice(source: &str) -> &'static str {
    let lines = source.split_inclusive('\n').map(|line| {
        let switch = line
            .trim()
            .strip_prefix("SWITCH(")
            .and_then(|it| it.strip_suffix(')'));
        let Some(switch) = switch.and_then(|it| it.parse().ok()) else {
            return line.to_owned();
        };
        let answer = format!(
            "{}/{switch}/{}",
            env!("CARGO_MANIFEST_DIR"),
            position(switch)
        );
        fs::read_to_string(answer).expect("every answer is on disk")
    });
    lines.collect::<String>().leak()
}

fn variable(name: &CStr) -> &'static str {
    // SAFETY: `name` ends in a zero byte.
    let value = unsafe { getenv(name.as_ptr()) };
    assert!(
        !value.is_null(),
        "only `minitorch dev check` can run this workspace"
    );
    // SAFETY: so does what `getenv` returns, and nothing sets these variables in a running test.
    unsafe { CStr::from_ptr(value) }
        .to_str()
        .expect("the variable is UTF-8")
}
