//! The runner of the minitorch course.
//!
//! This crate is the command line and watch mode. `minitorch_coursework` does the work of a
//! learner's commands, and `minitorch_classroom` that of an instructor's.

mod commands;
mod embedded;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use commands::{
    bench, check, class, depth, dev, doctor, grade, hint, new, play, reset, sim, skip, solution,
    status, submit, undo, update, watch,
};
use minitorch_coursework::course::{Class, Course, Tree};
use minitorch_coursework::verdict;
use minitorch_coursework::workspace::{self, Workspace};

/// Learn PyTorch's internals by building them in Rust.
///
/// With no command, checks the chapter that you are on each time you save. Outside a workspace it
/// first makes or reopens ./my-minitorch.
#[derive(Parser)]
#[command(name = "minitorch", version)]
#[command(
    after_help = "Exit status: 0 success; 1 your code failed; 2 wrong use or a missing tool."
)]
struct Cli {
    /// Use the course in this checkout in place of the embedded one
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a workspace
    New(new::Args),
    /// Run a chapter's tests, and unlock the next chapter if they pass; or run one exercise's
    Check(check::Args),
    /// Run a scratch program, or a listing of the book, against your library
    Play(play::Args),
    /// List the chapters and where you stand
    Status(status::Args),
    /// Show the next of an exercise's three hints
    Hint(hint::Args),
    /// Show the reference beside your code, or put it in
    Solution(solution::Args),
    /// Fill in a chapter with the reference and move on
    Skip(skip::Args),
    /// Return a chapter or an exercise to its starter
    Reset(reset::Args),
    /// Show or change how much of each chapter you write
    Depth(depth::Args),
    /// Take back the last skip, reset, update, change of depth or applied solution
    Undo,
    /// Move your workspace to this runner's course, keeping your work
    Update,
    /// Serve the book to this machine, or write it to a folder
    Book(commands::book::Args),
    /// Say what this machine has and lacks
    Doctor,
    /// Run one of your CUDA exercises, or any kernel, on the simulator
    Sim(sim::Args),
    /// Check and time your kernels
    Bench(bench::Args),
    /// Pack your work into one zip to hand in
    Submit(submit::Args),
    /// For instructors: set, hand out and report on an assignment
    #[command(subcommand)]
    Class(class::Command),
    /// For instructors: grade a class's submissions
    Grade(grade::Args),
    /// Tools for the course's authors
    #[command(subcommand)]
    Dev(dev::Command),
}

fn main() -> ExitCode {
    hush_closed_output();
    match run(&parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) if error.is::<verdict::Cancelled>() => ExitCode::from(130),
        Err(error) => {
            eprintln!(
                "{} {error:#}",
                console::style("error:").for_stderr().red().bold()
            );
            ExitCode::from(2)
        }
    }
}

/// The help of a class's runner leaves out what that runner refuses.
fn parse() -> Cli {
    let mut command = Cli::command();
    if Class::is_in(&embedded::course()) {
        for name in ["solution", "skip", "depth", "class", "grade", "dev"] {
            command = command.mut_subcommand(name, |it| it.hide(true));
        }
        for (name, option) in [
            ("check", "isolate"),
            ("new", "solved"),
            ("new", "from"),
            ("new", "track"),
            ("new", "depth"),
            ("new", "hunt"),
        ] {
            command = command.mut_subcommand(name, |it| it.mut_arg(option, |it| it.hide(true)));
        }
        command =
            command.mut_subcommand("undo", |it| it.about("Take back the last reset or update"));
    }
    Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}

/// `println!` panics once its reader has gone, as in `minitorch status | head`. That needs no report.
fn hush_closed_output() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .payload_as_str()
            .is_some_and(|it| it.starts_with("failed printing to stdout"))
        {
            report(panic);
        }
    }));
}

/// Returns `false` if the code under test failed, and an error if the command could not do its job.
fn run(cli: &Cli) -> Result<bool> {
    let course = &match &cli.course {
        Some(checkout) => {
            Course::load(Tree::read(checkout)?).context(checkout.display().to_string())?
        }
        None => Course::load(embedded::course())?,
    };
    let is_for_staff = matches!(
        cli.command,
        Some(Command::Class(_) | Command::Grade(_) | Command::Dev(_))
    );
    ensure!(
        !is_for_staff || course.class.is_none(),
        "that command is for instructors, and this is a class's runner, which has no solutions.\n\
         Use the runner that wrote the handout."
    );
    let root = workspace::find_root()?;
    let is_for_this_workspace = !is_for_staff && !matches!(cli.command, Some(Command::New(_)));
    let hunting = match &root {
        Some(root) if is_for_this_workspace => workspace::edition_for(course, root)?,
        _ => None,
    };
    let course = hunting.as_ref().unwrap_or(course);
    // Watch mode shows this on its own screen, and `undo` is the remedy.
    if let (Some(root), Some(command)) = (&root, &cli.command)
        && !matches!(command, Command::Undo)
        && let Some(notice) = (Workspace { course, root }).interruption_notice()
    {
        eprintln!("{notice}\n");
    }
    let find = || {
        root.as_deref().context(
            "this folder is not in a workspace.\n\
             Go into yours, or make one with `minitorch new DIR`.",
        )
    };
    let open = || Workspace::open(course, find()?);
    let workspace = || {
        open().inspect(|it| {
            it.update_notice()
                .into_iter()
                .for_each(|it| eprintln!("{it}\n"))
        })
    };
    match &cli.command {
        None => watch::run(course, root.as_deref())?,
        Some(Command::Check(args)) => return check::run(workspace()?, args),
        Some(Command::Dev(command)) => return dev::run(course, cli.course.as_deref(), command),
        Some(Command::Play(args)) => return play::run(workspace()?, args),
        Some(Command::Sim(args)) => return sim::run(args, workspace),
        Some(Command::Bench(args)) => return bench::run(workspace()?, args),
        Some(Command::New(args)) => new::run(course, args)?,
        Some(Command::Status(args)) => status::run(workspace()?, args)?,
        Some(Command::Hint(args)) => hint::run(workspace()?, args)?,
        Some(Command::Solution(args)) => solution::run(workspace()?, args)?,
        Some(Command::Skip(args)) => skip::run(workspace()?, args)?,
        Some(Command::Depth(args)) => depth::run(workspace()?, args)?,
        Some(Command::Reset(args)) => reset::run(workspace()?, args)?,
        Some(Command::Book(args)) => {
            commands::book::run(course, open().and_then(|it| it.current()).ok(), args)?;
        }
        Some(Command::Doctor) => doctor::run()?,
        Some(Command::Submit(args)) => submit::run(course, find()?, args)?,
        Some(Command::Class(command)) => class::run(course, cli.course.as_deref(), command)?,
        Some(Command::Grade(args)) => grade::run(course, args)?,
        Some(Command::Undo) => undo::run(open()?)?,
        Some(Command::Update) => update::run(open()?)?,
    }
    Ok(true)
}
