//! What the tests of the Python chapters need inside a sandbox.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use minitorch_coursework::interpreter;
use minitorch_process::sandbox::Sandbox;

pub const PACKAGE: &str = "minitorch/python";
pub const FEATURE: &str = "--features=minitorch-python/bindings";

/// Returns the interpreter itself, since a link or a shim would lead out of the sandbox.
pub fn find() -> Option<PathBuf> {
    interpreter::find().ok()?.1.canonicalize().ok()
}

/// Returns where in `folder` the extension module is.
pub fn extension(folder: &Path) -> PathBuf {
    folder.join(format!("{DLL_PREFIX}minitorch_python{DLL_SUFFIX}"))
}

/// Lets tests run `interpreter` with `extension`.
pub fn allow(sandbox: Sandbox, interpreter: &Path, extension: &Path) -> Sandbox {
    let prefix = interpreter.ancestors().nth(2).unwrap_or(interpreter);
    let sandbox = sandbox
        .read(interpreter)
        .read(prefix.join("lib"))
        .read(prefix.join("lib64"));
    sandbox
        .read(extension)
        .env("MINITORCH_PYTHON", interpreter)
        .env("MINITORCH_EXTENSION", extension)
}
