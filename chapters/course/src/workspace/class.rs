//! A workspace in a class edition. All the assigned chapters are unlocked from the start, since a
//! student who is stuck on one cannot skip it.

use anyhow::Result;

use super::history::Record;
use super::{Standing, Start, Workspace};
use crate::course::{Chapter, Course};

impl<'a> Start<'a> {
    /// Where someone who makes no choice begins: at the assignment, or else at the first chapter.
    pub fn usual(course: &'a Course) -> Self {
        let Some(last) = course.assigned_chapters().next_back() else {
            return Self::at(course, &course.chapters[0]);
        };
        let filled = course
            .before(last)
            .iter()
            .filter(|chapter| !chapter.is_assigned());
        Self {
            filled: filled.collect(),
            ..Self::at(course, last)
        }
    }
}

impl<'a> Workspace<'a> {
    /// The first assigned chapter up to `unlocked` that is not passed, or else the last of them.
    pub(super) fn assigned_chapter(&self, unlocked: &Chapter) -> Result<Option<&'a Chapter>> {
        let state = self.state()?;
        let mut found = None;
        for chapter in self
            .course
            .assigned_chapters()
            .filter(|it| it.number <= unlocked.number)
        {
            found = Some(chapter);
            if state.chapters.get(&chapter.id) != Some(&Standing::Passed) {
                break;
            }
        }
        Ok(found)
    }

    /// Has an update open the assigned chapters, and put the others behind the student. Returns the
    /// last chapter that is then unlocked, which in the public course is still `unlocked`.
    pub(super) fn plan_assignment(
        &self,
        unlocked: &'a Chapter,
        record: &mut Record,
    ) -> Result<&'a Chapter> {
        let Some(last) = self.course.assigned_chapters().next_back() else {
            return Ok(unlocked);
        };
        let state = self.state()?;
        for chapter in self.course.before(last).iter().chain([last]) {
            let before = state
                .chapters
                .get(&chapter.id)
                .copied()
                .unwrap_or(Standing::Open);
            let after = match before {
                _ if chapter.is_assigned() => Standing::Open,
                Standing::Passed => Standing::Passed,
                _ => Standing::Skipped,
            };
            if before != after {
                record.standings.insert(chapter.id.clone(), [before, after]);
            }
        }
        Ok(if last.number > unlocked.number {
            last
        } else {
            unlocked
        })
    }
}
