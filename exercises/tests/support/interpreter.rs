//! Finding a Python that can load the extension module. `minitorch doctor` uses this file too.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

const PROBE: &str = "import sys; assert sys.version_info >= (3, 10); \
                     print(sys.version.split()[0]); print(sys.executable)";

/// Returns the version and the path of `MINITORCH_PYTHON`, or else of `python3` or `python`. If
/// there is none, it says what to install.
pub fn find() -> Result<(String, PathBuf), String> {
    let chosen = env::var_os("MINITORCH_PYTHON").filter(|name| !name.is_empty());
    let names = chosen
        .clone()
        .map_or(vec!["python3".into(), "python".into()], |name| vec![name]);
    names.iter().find_map(probe).ok_or_else(|| match chosen {
        Some(name) => format!(
            "MINITORCH_PYTHON is {name:?}, which is no Python 3.10 or later.\nUnset it, or correct it."
        ),
        None => "no Python 3.10 or later was found; the course goes on without its exercises.\n\
                 Install it from https://www.python.org/downloads or as your system's `python3`."
            .to_owned(),
    })
}

fn probe(name: &OsString) -> Option<(String, PathBuf)> {
    let output = Command::new(name)
        .args(["-I", "-S", "-c", PROBE])
        .output()
        .ok()?;
    let text = String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())?;
    let mut lines = text.lines();
    Some((lines.next()?.to_owned(), lines.next()?.into()))
}
