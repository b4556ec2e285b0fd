//! Finding cargo and the compiler themselves, so that a build needs nothing else of a home folder.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use minitorch_process::sandbox::Sandbox;

pub struct Toolchain {
    /// All that `rustc` says of its version.
    pub version: String,
    sysroot: PathBuf,
    cargo_home: PathBuf,
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        let ask = |question| {
            let output = Command::new("rustc").arg(question).output().ok();
            let answer = output.filter(|it| it.status.success()).map(|it| it.stdout);
            answer.map(|it| String::from_utf8_lossy(&it).trim().to_owned()).context(
                "cannot run `rustc`, which building needs; `minitorch doctor` says how to get it",
            )
        };
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let cargo_home = std::path::absolute(home.context("set CARGO_HOME, or HOME")?)?;
        Ok(Self {
            version: ask("-vV")?,
            sysroot: ask("--print=sysroot")?.into(),
            cargo_home,
        })
    }

    /// Returns cargo, confined to `sandbox` and what a build in `root` must read.
    pub fn cargo(&self, sandbox: Sandbox, root: &Path) -> Result<Command> {
        let [cargo, rustc] = ["cargo", "rustc"].map(|name| self.program(name));
        // Not the rest of cargo's home, which has tokens, the runner, and perhaps the course's clone.
        let settings = root
            .ancestors()
            .map(|it| it.join(".cargo"))
            .chain([self.cargo_home.clone()]);
        let settings = settings.flat_map(|it| [it.join("config.toml"), it.join("config")]);
        let others = [
            self.sysroot.join("lib"),
            rustc.clone(),
            self.cargo_home.join("registry"),
        ];
        let mut command = settings
            .chain(others)
            .fold(sandbox, Sandbox::read)
            .command(&cargo, root)?;
        // A wrapper such as sccache would compile outside the sandbox.
        command
            .env("RUSTC", rustc)
            .env("RUSTC_WRAPPER", "")
            .env("CARGO_HOME", &self.cargo_home);
        command
            .env("CARGO_INCREMENTAL", "1")
            .env("CARGO_CACHE_AUTO_CLEAN_FREQUENCY", "never");
        Ok(command)
    }

    fn program(&self, name: &str) -> PathBuf {
        let own = self.sysroot.join("bin").join(name);
        let path = env::var_os("PATH").unwrap_or_default();
        let others = env::split_paths(&path).map(|folder| folder.join(name));
        [own]
            .into_iter()
            .chain(others)
            .find(|it| it.is_file())
            .unwrap_or_else(|| name.into())
    }
}
