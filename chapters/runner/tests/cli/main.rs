//! The real binary, run on the small course in `tests/.course`.
//!
//! That folder is hidden so that `cargo add --git` does not find its second crate called `minitorch`.

#[cfg(unix)]
mod bench;
mod book;
#[cfg(unix)]
mod cheats;
mod check;
mod class;
mod depth;
mod dev;
mod doctor;
mod grade;
#[cfg(unix)]
mod handed_in;
mod handout;
mod history;
#[cfg(target_os = "linux")]
mod hosts;
mod hunts;
#[cfg(target_os = "linux")]
mod interrupted;
mod marks;
mod new;
mod play;
mod released;
mod renames;
#[cfg(unix)]
mod restore;
#[cfg(unix)]
mod rungs;
mod sample;
mod sandbox;
#[cfg(unix)]
mod sim;
#[path = "../../../../exercises/src/skip.rs"]
mod skip;
mod submit;
#[cfg(unix)]
mod symlinks;
mod update;
#[cfg(unix)]
mod watch;
