//! Packing a workspace into one zip, and making a workspace from such a zip.

mod gather;
mod omission;
mod restore;
mod review;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
pub use omission::{Omission, Reason};

use super::edition::HandedOut;
use super::{HANDED_OUT, LOCAL, Workspace, disk, handout};
use crate::submission::stamp;

const HALF_DONE: &str =
    "A change stopped halfway, so an answer may be missing. Run `minitorch undo`.";

/// What [`Workspace::pack`] did.
pub struct Packed {
    pub files: usize,
    /// Where the submission that it replaced is kept.
    pub earlier: Option<String>,
    /// All that is not in the zip, but for build output, caches and version control's folders.
    pub left_out: Vec<Omission>,
    /// What is wrong with files that are in the zip.
    pub flaws: Vec<String>,
    /// Each reason why the zip may lack some of the learner's code.
    pub gaps: Vec<String>,
}

impl Workspace<'_> {
    /// Writes the workspace to the zip `out`. With a deadline near, some of the work is better than
    /// none, so whatever is missing or damaged is reported and does not stop it.
    pub fn pack(&self, out: &Path) -> Result<Packed> {
        // A workspace that cannot be locked is read-only, and can still be packed.
        let _lock = self.lock();
        let starter = self.starter_as_given()?;
        let gathered = gather::gather(self.root, out, &starter)?;
        let earlier = out.exists().then(|| self.keep_earlier(out)).transpose()?;
        disk::write(
            out,
            stamp::pack_with(&gathered.files, &gathered.executable)?,
        )?;

        // Until the change is undone, the remedy for any other gap would be the wrong one.
        let gaps = if self.has_unfinished_change() {
            vec![HALF_DONE.to_owned()]
        } else {
            review::gaps(&gathered, &starter, self.root)
        };
        Ok(Packed {
            files: gathered.files.len(),
            earlier,
            flaws: review::flaws(&gathered.files, &starter),
            gaps,
            left_out: gathered.left_out,
        })
    }

    /// Saves the names of all that was left out, and returns where.
    pub fn list_omissions(&self, left_out: &[Omission]) -> Result<String> {
        let file = format!("{LOCAL}/left-out.txt");
        let lines: String = left_out.iter().map(|it| format!("{it}\n")).collect();
        disk::write(&self.root.join(&file), lines)?;
        Ok(self.display(&file))
    }

    /// The workspace's own record comes first, since it may be of another edition of the course.
    fn starter_as_given(&self) -> Result<HandedOut> {
        match disk::read_json(&self.root.join(HANDED_OUT)) {
            Ok(Some(recorded)) => Ok(recorded),
            _ => Ok(HandedOut::of(&handout::starter(self.course)?)),
        }
    }

    fn keep_earlier(&self, out: &Path) -> Result<String> {
        let packed_at = stamp::of_zip(out).with_context(|| {
            format!(
                "{} exists and is not an earlier submission, so nothing was written.\n\
                 Give `--out` another name.",
                out.display()
            )
        })?;
        let copy = format!("{LOCAL}/submissions/{packed_at}.zip");
        disk::write(&self.root.join(&copy), fs::read(out)?)?;
        Ok(self.display(&copy))
    }
}
