//! From CUDA C++ to a kernel loaded in this process.

mod alignment;
mod cache;
mod compiler;
mod diagnostics;
mod files;
mod lines;
mod rewrite;
mod source;
mod tokens;
mod variables;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use compiler::Compiler;
pub(crate) use lines::Origin;
use source::Declaration;
pub use source::Source;

use crate::execute::{Library, Parameter};
use crate::{Error, Result, lock};

/// A compiled kernel, ready to launch on any device. Cloning it is cheap.
#[derive(Clone)]
pub struct Kernel(Arc<Loaded>);

struct Loaded {
    name: String,
    source: Source,
    /// Its parameter list as written, if only one kernel has its name.
    declaration: Option<Declaration>,
    path: PathBuf,
    library: Library,
    origins: Mutex<HashMap<u32, Origin>>,
}

impl Kernel {
    /// Compiles the kernel `name` with the [host's compiler](Compiler::host), or takes it from the
    /// cache. A template is named with its arguments, as in `sum<float, 256>`.
    ///
    /// The kernel becomes native code in this process. The simulator stops its mistakes, but is no
    /// sandbox: compile only source that you would be willing to run.
    pub fn compile(source: &Source, name: &str) -> Result<Self> {
        Self::compile_with(Compiler::host()?, source, name)
    }

    /// Like [`compile`](Self::compile), with a compiler of your choice.
    pub fn compile_with(compiler: &Compiler, source: &Source, name: &str) -> Result<Self> {
        // A library's variables exist once in a process, so it must have one owner.
        static LOADED: Mutex<BTreeMap<String, Arc<Mutex<Option<Kernel>>>>> =
            Mutex::new(BTreeMap::new());

        if name.contains(['\n', '#', ';', '"', '/']) {
            return Err(Error::Compile(diagnostics::no_such_kernel(source, name)));
        }
        let files: Vec<_> = source.rewritten().collect();
        let key = cache::key((&compiler.key, source, &files, name));
        let slot = Arc::clone(lock(&LOADED).entry(key.clone()).or_default());
        let mut slot = lock(&slot);
        if let Some(kernel) = &*slot {
            return Ok(kernel.clone());
        }
        let load = || {
            let folder = cache::entry(&key, |folder| compiler.build(folder, source, &files, name))?;
            let path = folder.join(compiler::LIBRARY);
            let library =
                Library::open(&path).inspect_err(|_| drop(std::fs::remove_dir_all(folder)));
            Ok::<_, Error>(library.map(|library| (path, library)))
        };
        // A damaged entry is removed by the first try, and rebuilt by the second.
        let (path, library) = load()?.or_else(|_| load()?)?;
        let plain_name = name
            .split('<')
            .next()
            .and_then(|name| name.trim().rsplit("::").next());
        let mut declarations = source.kernels();
        declarations.retain(|it| Some(it.name.as_str()) == plain_name);
        let declaration = declarations.pop().filter(|_| declarations.is_empty());
        let (name, source) = (name.to_owned(), source.clone());
        let loaded = Loaded {
            name,
            source,
            declaration,
            path,
            library,
            origins: Mutex::default(),
        };
        Ok(slot.insert(Self(Arc::new(loaded))).clone())
    }

    /// The name that it was compiled under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn file(&self) -> &str {
        self.0.source.name()
    }

    /// Its name and parameters, as in `scale(float* x, int n)`.
    pub fn signature(&self) -> String {
        let parameters = self.parameters().iter().enumerate();
        let parameters = parameters.map(|(at, parameter)| match self.written_name(at) {
            Some(name) => format!("{} {name}", parameter.type_name),
            None => parameter.type_name.clone(),
        });
        format!(
            "{}({})",
            self.name(),
            parameters.collect::<Vec<_>>().join(", ")
        )
    }

    /// What messages call the parameter at this index.
    pub(crate) fn parameter_name(&self, at: usize) -> String {
        self.written_name(at).map_or_else(
            || format!("argument {}", at + 1),
            |name| format!("`{name}`"),
        )
    }

    pub(crate) fn written_name(&self, at: usize) -> Option<&str> {
        let names = &self.0.declaration.as_ref()?.parameter_names;
        names
            .get(at)
            .filter(|_| names.len() == self.parameters().len())
            .map(String::as_str)
    }

    pub(crate) fn check_argument_count(&self, given: usize) -> Result<()> {
        let wanted = self.parameters().len();
        if given != wanted {
            return Err(self.wrong_arguments(&format!("it takes {wanted} and was given {given}")));
        }
        Ok(())
    }

    pub(crate) fn wrong_arguments(&self, problem: &str) -> Error {
        let (name, signature) = (self.name(), self.signature());
        Error::Usage(format!(
            "wrong arguments for `{name}`: {problem}.\nIts signature is {signature}"
        ))
    }

    pub(crate) fn parameters(&self) -> &[Parameter] {
        &self.0.library.parameters
    }

    pub(crate) fn library(&self) -> &Library {
        &self.0.library
    }

    /// Where the instructions at these offsets in the library came from.
    pub(crate) fn origins(&self, offsets: &[u32]) -> Vec<Origin> {
        let mut known = lock(&self.0.origins);
        let new: Vec<u32> = offsets
            .iter()
            .copied()
            .filter(|it| !known.contains_key(it))
            .collect();
        known.extend(
            new.iter()
                .copied()
                .zip(lines::look_up(&self.0.path, &self.0.source, &new)),
        );
        offsets.iter().map(|offset| known[offset].clone()).collect()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}
