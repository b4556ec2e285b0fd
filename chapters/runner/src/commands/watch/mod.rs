//! `minitorch` with no command: check the chapter on every save.

mod saves;
mod screen;
mod session;
mod shelf;

use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use minitorch_coursework::course::Course;
use minitorch_coursework::verdict::{Cancelled, Monitor};
use minitorch_coursework::workspace::{DEFAULT_FOLDER, Start, Workspace};
use session::Session;

use super::check;

const TICK: Duration = Duration::from_millis(40);

/// Watches the workspace at `root`, or else makes one.
pub fn run(course: &Course, root: Option<&Path>) -> Result<()> {
    let default_root = env::current_dir()?.join(DEFAULT_FOLDER);
    let mut news = Vec::new();
    let workspace = match root {
        Some(root) => Workspace::open(course, root)?,
        None => {
            news.push(format!("Welcome. Your workspace is the new folder {DEFAULT_FOLDER}: open it in your editor."));
            Workspace::create(course, &default_root, &Start::usual(course))?
        }
    };
    news.extend(workspace.update_notice().map(str::to_owned));
    if is_run_through_cargo() {
        news.push(
            "Where a message says `minitorch hint`, type `cargo run --release -- hint`,\n\
             or get the short command with `cargo install --path chapters/runner --locked`."
                .to_owned(),
        );
    }
    if stdin().is_terminal() && stdout().is_terminal() {
        return watch(workspace, news.join("\n"));
    }

    workspace
        .interruption_notice()
        .iter()
        .for_each(|notice| println!("{notice}\n"));
    news.iter().for_each(|line| println!("{line}\n"));
    check::run(workspace, &check::Args::default())?;
    println!(
        "\nBegin there, then run `minitorch check`. In a terminal, `minitorch` checks on every save."
    );
    Ok(())
}

fn watch(workspace: Workspace, news: String) -> Result<()> {
    thread::scope(|scope| {
        let mut session = Session::begin(scope, workspace, news)?;
        // Keys are read on a thread of their own because reading never returns once the terminal
        // has been closed.
        let (sender, events) = mpsc::channel();
        thread::spawn(move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {});
        while !Monitor::is_interrupted() {
            session.tick()?;
            match events.recv_timeout(TICK) {
                Ok(Event::Key(key)) if key.kind == KeyEventKind::Press => {
                    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                        (KeyCode::Char('q'), _) | (KeyCode::Char('c' | 'd'), true) => return Ok(()),
                        (key, _) => session.press(key),
                    }
                }
                Ok(Event::Resize(..)) => session.resized(),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(closed) => {
                    return Err(closed).context("cannot read keys; use `minitorch check`");
                }
            }
        }
        Err(Cancelled.into())
    })
}

/// Whether this is `cargo run` in a checkout, with no `minitorch` installed.
fn is_run_through_cargo() -> bool {
    let program = format!("minitorch{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::var("CARGO_PKG_NAME").as_deref() == Ok(env!("CARGO_PKG_NAME"))
        && !env::split_paths(&path).any(|folder| folder.join(&program).is_file())
}
