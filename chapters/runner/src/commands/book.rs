//! `minitorch book`.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use minitorch_coursework::book::{self, Server};
use minitorch_coursework::course::{Chapter, Course};
use minitorch_coursework::workspace::disk;

#[derive(clap::Args)]
pub struct Args {
    /// Write the book's pages into this folder, and serve nothing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Serve on this port; by default 3000, or any that is free
    #[arg(long, conflicts_with = "out")]
    port: Option<u16>,
}

/// `current` is the chapter that the learner is on, if they have a workspace.
pub fn run(course: &Course, current: Option<&Chapter>, args: &Args) -> Result<()> {
    if let Some(out) = &args.out {
        return write(course, out);
    }
    eprintln!("Rendering the book.");
    let server = Server::bind(book::render(&course.sources)?, args.port)?;
    println!("The book is at {}", server.url(""));
    if let Some(chapter) = current {
        println!("You are on {chapter}: {}", server.url(&book::page(chapter)));
    }
    println!("Press Ctrl-C to stop serving it.");
    if stdout().is_terminal() {
        server.open_browser(&book::first_page(course, current));
    }
    server.serve();
    Ok(())
}

fn write(course: &Course, out: &Path) -> Result<()> {
    let holds_a_book = [".nojekyll", "toc.html"]
        .iter()
        .all(|file| out.join(file).exists());
    ensure!(
        holds_a_book || !disk::has_entries(out),
        "{} holds files other than a book, so nothing was written.\n\
         Run `minitorch book --out DIR` with a new or empty folder.",
        out.display()
    );
    book::render(&course.sources)?.write(out)?;
    println!(
        "Wrote the book. Open {} in a browser.",
        out.join("index.html").display()
    );
    Ok(())
}
