//! One module a command.

pub mod bench;
pub mod book;
pub mod check;
pub mod class;
pub mod depth;
pub mod dev;
pub mod doctor;
pub mod grade;
pub mod hint;
pub mod new;
pub mod play;
pub mod reset;
pub mod sim;
pub mod skip;
pub mod solution;
pub mod status;
pub mod submit;
pub mod undo;
pub mod update;
pub mod watch;
