//! A compiled kernel, loaded into this process.

use std::ffi::CStr;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use super::abi::{CallKernel, Entry, State};
use super::system;
use crate::{Error, Result, lock};

/// One of a kernel's parameters.
pub(crate) struct Parameter {
    pub bytes: usize,
    /// Its type with all aliases resolved, as the compiler spells it.
    pub type_name: String,
}

pub(crate) struct Library {
    pub parameters: Vec<Parameter>,
    /// The address at which it is loaded.
    pub(super) base: u64,
    pub(super) call: CallKernel,
    /// The address of its [`State`]. That and its shared arrays exist once, so launches take turns.
    state: Mutex<usize>,
    _loaded: libloading::Library,
}

impl Library {
    /// Loads a library that `Compiler::build` made.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error: libloading::Error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), |it| it.to_string());
            Error::Unavailable(format!(
                "the simulator cannot load its kernel: {cause}.\nSet MINITORCH_CACHE to a folder \
                 from which programs may run."
            ))
        };
        // SAFETY: the library is our runtime and `SIM_ENTRY` around a kernel, so the two symbols
        // have the types of `abi.rs`, and `describe` returns a string constant.
        unsafe {
            let library = libloading::Library::new(path).map_err(failed)?;
            let state = *library.get::<*mut State>("sim_state").map_err(failed)?;
            let entry = &**library.get::<*const Entry>("sim_entry").map_err(failed)?;
            let parameters = std::slice::from_raw_parts(entry.parameters, entry.parameter_count);
            let parameters = parameters.iter().map(|raw| Parameter {
                bytes: raw.bytes,
                type_name: type_in(&CStr::from_ptr((raw.describe)()).to_string_lossy()),
            });
            Ok(Self {
                parameters: parameters.collect(),
                base: system::library_base(state.cast()),
                call: entry.call,
                state: Mutex::new(state.expose_provenance()),
                _loaded: library,
            })
        }
    }

    /// Waits for the library's turn, and returns the address of its [`State`].
    pub(super) fn take_turn(&self) -> MutexGuard<'_, usize> {
        lock(&self.state)
    }
}

/// Takes `float*` out of `const char* describe() [with T = float *]`.
fn type_in(function_name: &str) -> String {
    let name = function_name
        .split_once("T = ")
        .map_or(function_name, |(_, name)| name);
    name.strip_suffix(']').unwrap_or(name).replace(" *", "*")
}
