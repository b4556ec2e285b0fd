//! `minitorch play`.

use std::process::Command;

use anyhow::{Context, Result};
use minitorch_coursework::play::{self, Compiled};
use minitorch_coursework::verdict::{Monitor, report};
use minitorch_coursework::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// A file of Rust, or a listing of the book such as 05-dispatcher/ways; by default, play/main.rs
    #[arg(value_name = "FILE|LISTING")]
    name: Option<String>,
    /// Arguments for the program
    #[arg(last = true)]
    arguments: Vec<String>,
}

/// Returns whether the program compiled and succeeded.
pub fn run(workspace: Workspace, args: &Args) -> Result<bool> {
    let source = play::find(workspace, args.name.as_deref())?;
    if source.is_new {
        let path = workspace.display(&source.path.to_string_lossy());
        eprintln!("Wrote {path}. Change it as you like, and run this command again.\n");
    }
    let compiled = play::compile(workspace, &source.path, &Monitor::visible()?)?;
    let program = match compiled {
        Compiled::Program(program) => program,
        Compiled::Errors(errors) if errors.is_empty() => {
            let chapter = workspace.unlocked()?;
            eprintln!("Your library has only the names that arrive up to {chapter}.");
            return Ok(false);
        }
        Compiled::Errors(errors) => {
            println!("{}", report::compile_errors(&errors));
            return Ok(false);
        }
    };
    let status = Command::new(&program).args(&args.arguments).status();
    Ok(status.context("cannot run the program")?.success())
}
