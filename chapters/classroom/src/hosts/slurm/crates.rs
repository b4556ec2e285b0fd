//! A cargo home for jobs that have no network.

use std::fs;
use std::path::{self, Path};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::Tree;

/// Downloads into the cargo home `home` the crates that the workspace `sources` needs.
pub fn fetch(sources: &Tree, home: &Path) -> Result<()> {
    let home = path::absolute(home)?;
    fs::create_dir_all(&home).with_context(|| format!("cannot make {}", home.display()))?;
    #[cfg(unix)]
    link_settings(&home)?;
    let workspace = tempfile::tempdir().context("cannot make a temporary folder")?;
    sources.write(workspace.path())?;

    let mut cargo = Command::new("cargo");
    cargo
        .args(["fetch", "--target=host-tuple"])
        .current_dir(&workspace)
        .env("CARGO_HOME", home);
    let output = cargo.output().context("cannot start `cargo`")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(())
}

/// The instructor's settings may name a proxy or a mirror. A copy of them could expose a password.
#[cfg(unix)]
fn link_settings(home: &Path) -> Result<()> {
    let own_home = std::env::var_os("CARGO_HOME").map(Into::into);
    let Some(own_home) = own_home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))) else {
        return Ok(());
    };
    for name in ["config.toml", "config"] {
        let link = home.join(name);
        if let Ok(settings) = own_home.join(name).canonicalize()
            && link.symlink_metadata().is_err()
        {
            std::os::unix::fs::symlink(settings, link)?;
        }
    }
    Ok(())
}
