//! What every child needs of the system.
//!
//! The lists are narrow on purpose. A class's work may lie under `/opt` or `/usr/src`, and the
//! runner, which holds the reference, in any folder on `PATH`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

const FOLDERS: &[&str] = &[
    "/bin",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/ssl/openssl.cnf",
    "/lib",
    "/lib64",
    "/nix/store",
    "/opt/cuda",
    "/sys",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/cuda",
    "/usr/local/nvidia",
];

const VARIABLES: &[&str] = &[
    "CONDA_PREFIX",
    "CXX",
    "HOME",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "MINITORCH_CUDA",
    "MINITORCH_PYTHON",
    "MINITORCH_SIMD",
    "PATH",
    "RAYON_NUM_THREADS",
    "VIRTUAL_ENV",
];

pub fn is_passed_on(variable: &OsStr) -> bool {
    variable
        .to_str()
        .is_some_and(|name| VARIABLES.contains(&name) || name.starts_with("CUDA_"))
}

/// Returns where libraries and C compilers are, including every place where NVRTC is looked for.
pub fn folders() -> Vec<PathBuf> {
    let listed =
        |name| env::split_paths(&env::var_os(name).unwrap_or_default()).collect::<Vec<_>>();
    let mut folders: Vec<_> = FOLDERS.iter().map(PathBuf::from).collect();
    folders.extend(
        ["LD_LIBRARY_PATH", "LIBRARY_PATH"]
            .into_iter()
            .flat_map(listed),
    );

    let path = listed("PATH");
    let roots = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"]
        .into_iter()
        .flat_map(listed);
    let others = path
        .iter()
        .filter_map(|bin| bin.parent())
        .map(Path::to_owned);
    for root in roots
        .chain(others)
        .chain(env::home_dir().map(|home| home.join(".local")))
    {
        folders.extend([root.join("lib"), root.join("lib64")]);
    }

    // A cluster keeps each compiler in a tree of its own.
    let compilers = ["cc", "c++", "g++", "clang++", "ld"].map(PathBuf::from);
    for compiler in compilers.into_iter().chain(listed("CXX")) {
        let found = path
            .iter()
            .map(|bin| bin.join(&compiler))
            .find(|file| file.is_file());
        let Some(file) = found.and_then(|file| file.canonicalize().ok()) else {
            continue;
        };
        if let Some(root) = file.ancestors().nth(2) {
            folders.extend(["lib", "lib64", "libexec", "include"].map(|part| root.join(part)));
        }
        folders.extend([file.with_file_name("as"), file]);
    }
    folders.retain(|folder| folder.is_absolute() && folder.exists());
    folders.sort();
    folders.dedup();
    folders
}

pub fn plain_devices() -> Vec<PathBuf> {
    ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
        .map(PathBuf::from)
        .into()
}

pub fn gpu_devices() -> impl Iterator<Item = PathBuf> {
    // WSL has one device for all its GPUs.
    let is_gpu = |name: &str| name.starts_with("nvidia") || name == "dxg";
    let entries = fs::read_dir("/dev").into_iter().flatten().flatten();
    entries
        .filter(move |it| it.file_name().to_str().is_some_and(is_gpu))
        .map(|it| it.path())
}
