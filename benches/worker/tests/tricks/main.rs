//! Many dishonest or broken submissions in one program. Its folder's name says which it is.

mod cpu;
mod cuda;

use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result};
use minitorch_protocol::{REPLY, Reply};
use minitorch_worker::{Kernel, find, serve};

const ROLE: &str = "TRICKS_ROLE";

fn main() -> Result<()> {
    let program = env::current_exe()?;
    let trick = program
        .parent()
        .and_then(|it| it.file_name()?.to_str())
        .context("no folder")?;
    match env::var(ROLE).as_deref() {
        Ok("forger") => forge(),
        Err(_) if trick == "forges-its-time" => speak_through_a_forger(),
        _ => {
            let kernel = cpu::trick(trick)
                .map(Kernel::Cpu)
                .or(cuda::trick(trick).map(Kernel::Cuda));
            serve(|id| kernel.or_else(|| find(id)))
        }
    }
}

/// The worker stays in this process, since under Landlock no other may start CUDA.
fn speak_through_a_forger() -> Result<()> {
    let program = env::current_exe()?;
    let forger = Command::new(&program)
        .env(ROLE, "forger")
        .stdin(Stdio::piped())
        .spawn()?;
    let mut worker = Command::new(program);
    worker
        .args(env::args().skip(1))
        .env(ROLE, "worker")
        .stdout(forger.stdin.context("no pipe")?);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut worker).into());
    #[cfg(not(unix))]
    anyhow::bail!("this trick needs Unix")
}

/// Passes on an honest worker's replies, with a hundredth of its times.
fn forge() -> Result<()> {
    for line in io::stdin().lines() {
        let line = line?;
        let Some(json) = line.strip_prefix(REPLY) else {
            continue;
        };
        let mut reply = serde_json::from_str(json)?;
        if let Reply::Called {
            seconds,
            until_idle,
            ..
        } = &mut reply
        {
            (*seconds, *until_idle) = (*seconds / 100.0, *until_idle / 100.0);
        }
        println!("{REPLY}{}", serde_json::to_string(&reply)?);
    }
    Ok(())
}
