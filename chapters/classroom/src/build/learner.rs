//! Building a learner's own kernels for `minitorch bench`. Their helpers may be in any file.

use std::fs;
use std::path::Path;

use anyhow::Result;
use minitorch_coursework::course::essence;
use minitorch_coursework::submission::Files;
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::verdict::sentinel::Sentinel;
use minitorch_grader::timer::WORKER;

use super::checked::Checked;
use super::examine::keep_worker;
use super::{Builder, plain_errors, site};

/// What launches and times a kernel. It is the course's, unless it holds an exercise that is built.
const HARNESS: [&str; 7] = [
    "backend", "buffer", "device", "driver", "event", "kernel", "stream",
];

impl Builder<'_> {
    /// Builds `files`, and leaves in the folder `built` what a timer needs.
    pub fn build(&self, files: &Files, built: &Path, monitor: &Monitor) -> Result<Checked> {
        fs::create_dir_all(built)?;
        site::remove(&built.join(WORKER))?;
        let (layout, mut notes) = (&self.layout, Vec::new());
        let mut tree = layout.starter.clone();
        for (path, bytes) in files
            .iter()
            .filter(|(path, _)| path.starts_with("kernels/src/"))
        {
            let mut text = String::from_utf8_lossy(bytes).into_owned();
            for (_, exercise) in layout.course.exercises().filter(|(_, it)| it.file == *path) {
                if let Some(region) = exercise
                    .region(&text)
                    .ok()
                    .filter(|_| !layout.is_assigned(exercise))
                {
                    text = region.replace(&exercise.solution);
                }
            }
            if !is_harness(path) || layout.assigned.iter().any(|(_, it)| it.file == *path) {
                tree.insert(path, text);
            } else if tree
                .text(path)
                .is_ok_and(|own| essence(own) != essence(&text))
            {
                notes.push(format!(
                    "The course's own CUDA runtime was used, not your {path}."
                ));
            }
        }
        let build = self.compile(&tree, &layout.targets(), &Sentinel::new(), monitor)?;
        if build.errors.is_empty() {
            keep_worker(&build, built)?;
        }
        Ok(Checked {
            errors: plain_errors(&build.errors),
            notes,
            ..Checked::default()
        })
    }
}

fn is_harness(path: &str) -> bool {
    let module = path
        .strip_prefix("kernels/src/cuda/")
        .and_then(|it| it.split(['/', '.']).next());
    module.is_some_and(|module| HARNESS.contains(&module))
}
