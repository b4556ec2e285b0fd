//! Making a workspace from a submission, which anyone may have made.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::course::{Course, Tree};
use crate::submission::work::Contents;
use crate::submission::{Work, stamp};
use crate::workspace::{HANDED_OUT, LOCAL, STATE, Workspace, create, disk, git};

impl<'a> Workspace<'a> {
    /// Writes the workspace in `zip` into `root`, which must be empty or absent. Also returns the
    /// paths that could not be brought back. It runs no cargo, which would obey the zip's settings.
    pub fn restore(course: &'a Course, root: &'a Path, zip: &Path) -> Result<(Self, Vec<String>)> {
        create::require_empty(root)?;
        let refused = || format!("cannot restore {}", zip.display());
        let Contents {
            mut files,
            executable,
            left_out,
        } = Work::at(zip).everything().with_context(refused)?;
        files.remove(stamp::PATH);
        // `undo` writes whatever its history says, so only this machine's history is trusted.
        files.retain(|path, _| !Path::new(&path.to_lowercase()).starts_with(LOCAL));
        let executable: Vec<_> = executable
            .iter()
            .filter(|it| files.contains_key(*it))
            .collect();
        let marks = [HANDED_OUT, STATE].map(|file| Some((file, files.remove(file)?)));
        ensure!(
            marks.iter().any(Option::is_some),
            "{}: it has no .minitorch folder, so `minitorch submit` did not write it.\n\
             Make a new workspace, and copy your files into it.",
            refused()
        );

        let mut tree = Tree::default();
        files
            .into_iter()
            .for_each(|(path, bytes)| tree.insert(&path, bytes));
        tree.write(root)?;
        // Last, as in a new workspace: a half-written one is never opened.
        for (file, bytes) in marks.into_iter().flatten() {
            disk::write(&root.join(file), bytes)?;
        }
        for file in executable {
            disk::make_executable(&root.join(file))?;
        }
        git::start_repository(root);
        Ok((Self::open_even_if_damaged(course, root)?, left_out))
    }
}
