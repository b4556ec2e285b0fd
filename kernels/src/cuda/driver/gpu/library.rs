//! Finding NVIDIA's libraries: on the loader's path, in a CUDA toolkit, or in a pip wheel.
//!
//! cudarc asks the loader alone, and only for the version that it was built for.

use std::env;
use std::path::{Path, PathBuf};

/// A shared library that is never unloaded, so that its functions stay valid.
pub struct Library {
    loaded: &'static libloading::Library,
    path: PathBuf,
}

impl Library {
    /// Loads the first of `versions` of `lib<name>.so` that can be found.
    pub fn find(name: &str, versions: impl IntoIterator<Item = u32>) -> Option<Self> {
        let folders = folders();
        let files = versions
            .into_iter()
            .map(|version| format!("lib{name}.so.{version}"));
        let mut paths = files.flat_map(|file| folders.iter().map(move |folder| folder.join(&file)));
        paths.find_map(|path| {
            Some(Self {
                loaded: load(&path)?,
                path,
            })
        })
    }

    /// Loads the files beside this library whose names start with `prefix`. When the library later
    /// asks the loader for one, it gets it, although their folder is not on the loader's path.
    pub fn load_companions(&self, prefix: &str) {
        let folder = self.path.parent().filter(|folder| folder.is_absolute());
        for path in folder.map(list).unwrap_or_default() {
            if is_named(&path, prefix) {
                load(&path);
            }
        }
    }

    /// Returns a function, if the library has it.
    ///
    /// # Safety
    ///
    /// `F` is the type of a pointer to that function.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Option<F> {
        // SAFETY: the caller vouches for the type.
        unsafe { self.loaded.get::<F>(name).ok().map(|symbol| *symbol) }
    }
}

fn load(path: &Path) -> Option<&'static libloading::Library> {
    // SAFETY: loading runs the library's initialisers, and we trust NVIDIA's.
    let library = unsafe { libloading::Library::new(path) }.ok()?;
    Some(Box::leak(Box::new(library)))
}

fn is_named(path: &Path, prefix: &str) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

/// Returns where to look, best first. The empty path leaves the search to the loader.
fn folders() -> Vec<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let toolkits = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"]
        .into_iter()
        .filter_map(variable);
    let mut folders: Vec<_> = toolkits
        .flat_map(|root| [root.join("lib64"), root.join("lib")])
        .collect();
    folders.extend([
        PathBuf::new(),
        "/usr/local/cuda/lib64".into(),
        "/opt/cuda/lib64".into(),
    ]);

    // A Python whose `bin` is on PATH keeps wheels in lib/python3.N/site-packages/nvidia/*/lib.
    let path = env::var_os("PATH").unwrap_or_default();
    let pythons = env::split_paths(&path).filter_map(|bin| Some(bin.parent()?.to_owned()));
    let user = variable("HOME").map(|home| home.join(".local"));
    let roots = variable("VIRTUAL_ENV")
        .into_iter()
        .chain(pythons)
        .chain(user);
    for python in roots
        .filter(|root| root.is_absolute())
        .flat_map(|root| list(&root.join("lib")))
    {
        if is_named(&python, "python3") {
            for packages in ["site-packages/nvidia", "dist-packages/nvidia"] {
                folders.extend(
                    list(&python.join(packages))
                        .iter()
                        .map(|wheel| wheel.join("lib")),
                );
            }
        }
    }
    folders
}

fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
