//! Keeping a class's results, and scoring them.
//!
//! A [`Record`] holds what happened to one submission, and no points. A [`Card`] is a record scored
//! by a [`Rubric`] and the instructor's [`adjustments`], so points, deadlines and overrides can
//! change without running anything again.

pub mod adjustments;
pub(crate) mod card;
pub mod deadline;
pub(crate) mod folder;
pub mod history;
mod lateness;
mod line;
mod member;
mod merge;
pub(crate) mod outputs;
pub(crate) mod ranking;
mod record;
mod register;
mod rubric;

pub use adjustments::Adjustments;
pub use card::{Card, Circumstances, Status};
pub use deadline::Deadline;
pub use folder::Folder;
pub use lateness::Lateness;
pub use member::Member;
pub use merge::merge;
pub use record::{Evidence, Examined, Record, Trial};
pub use register::{Given, Register, Shard};
pub use rubric::{Kind, Part, Rubric, Show, Thresholds};
