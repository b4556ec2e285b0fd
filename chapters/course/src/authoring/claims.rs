//! What must be true of each chapter's tests, and what to say if it is not.

use super::switches::{Setting, Switches};
use super::wrong::Wrong;
use crate::course::{Chapter, Depth, Exercise, Kind};
use crate::verdict::harness::Run;
use crate::verdict::report;

/// How some tests must end, in some learner's workspace.
pub struct Claim<'a> {
    pub setting: Setting,
    /// The setting in words.
    pub when: String,
    pub chapter: &'a Chapter,
    /// Whose tests: an exercise's, or else those of no exercise.
    pub exercise: Option<&'a Exercise>,
    expected: Expected<'a>,
}

#[derive(Clone, Copy)]
enum Expected<'a> {
    Pass,
    Fail,
    /// A failure that is recognised as the exercise's own stub.
    Stub,
    Caught(&'a Wrong<'a>),
}

/// Gathers claims about one workspace after another.
pub struct Claims<'a> {
    pub all: Vec<Claim<'a>>,
    switches: &'a Switches<'a>,
}

impl<'a> Claims<'a> {
    pub fn new(switches: &'a Switches<'a>) -> Self {
        Self {
            all: Vec::new(),
            switches,
        }
    }

    /// As `chapter` is handed out, `earlier` ones pass. Then each exercise fails until its turn,
    /// and passes from then on.
    pub fn solved_in_order(&mut self, chapter: &'a Chapter, earlier: &'a [Chapter], depth: Depth) {
        let exercises: Vec<_> = chapter.exercises_at(depth).collect();
        for solved in 0..=exercises.len() {
            let (done, ahead) = exercises.split_at(solved);
            let setting = self.switches.stage(chapter, done, depth);
            let when = match done.last() {
                Some(last) => format!("at {depth} depth, with {} solved", last.id),
                None => format!("at {depth} depth, with {} as handed out", chapter.folder()),
            };
            if done.is_empty() {
                self.pass(&setting, &when, earlier, |_| true);
            }
            done.iter()
                .for_each(|it| self.add(&setting, &when, chapter, Some(it), Expected::Pass));
            ahead
                .iter()
                .for_each(|it| self.add(&setting, &when, chapter, Some(it), Expected::Fail));
            if ahead.iter().all(|it| it.optional) {
                self.add(&setting, &when, chapter, None, Expected::Pass);
            }
        }
    }

    /// In an otherwise solved `chapter`, each starter and each wrong answer fails its own tests.
    pub fn mistakes_are_caught(&mut self, chapter: &'a Chapter, wrong: &'a [Wrong]) {
        let solved = self.switches.solved(chapter);
        for exercise in &chapter.exercises {
            let setting = self.switches.with(&solved, exercise, None);
            let expected = match exercise.kind {
                Kind::Write | Kind::Project | Kind::Hunt => Expected::Stub,
                Kind::Fix => Expected::Fail,
            };
            let when = format!("with the rest of {} solved", chapter.folder());
            self.add(&setting, &when, chapter, Some(exercise), expected);
            for wrong in wrong.iter().filter(|it| it.exercise.id == exercise.id) {
                let setting = self.switches.with(&solved, exercise, wrong.code.as_deref());
                self.add(
                    &setting,
                    &when,
                    chapter,
                    Some(exercise),
                    Expected::Caught(wrong),
                );
            }
        }
    }

    /// Once `last` is solved `chapters` pass, and what is required does without what is optional.
    pub fn finished(&mut self, last: &Chapter, chapters: &'a [Chapter], optional: &[&Exercise]) {
        let solved = self.switches.solved(last);
        self.pass(&solved, "with everything solved", chapters, |_| true);
        let least = optional
            .iter()
            .fold(solved, |so_far, it| self.switches.with(&so_far, it, None));
        self.pass(
            &least,
            "with the optional exercises as handed out",
            chapters,
            |it| !it.optional,
        );
    }

    fn pass(
        &mut self,
        setting: &Setting,
        when: &str,
        chapters: &'a [Chapter],
        counts: fn(&&Exercise) -> bool,
    ) {
        for chapter in chapters {
            for exercise in chapter
                .exercises
                .iter()
                .filter(counts)
                .map(Some)
                .chain([None])
            {
                self.add(setting, when, chapter, exercise, Expected::Pass);
            }
        }
    }

    fn add(
        &mut self,
        setting: &Setting,
        when: &str,
        chapter: &'a Chapter,
        exercise: Option<&'a Exercise>,
        expected: Expected<'a>,
    ) {
        let (setting, when) = (setting.clone(), when.to_owned());
        self.all.push(Claim {
            setting,
            when,
            chapter,
            exercise,
            expected,
        });
    }
}

impl Claim<'_> {
    /// Whether the test at this path is one of those that the claim is about.
    pub fn covers(&self, test: &str) -> bool {
        match self.exercise {
            Some(exercise) => exercise.owns_test(test),
            None => !self.chapter.exercises.iter().any(|it| it.owns_test(test)),
        }
    }

    /// What is amiss, given the first of the tests to fail.
    pub fn problem(&self, failure: Option<&Run>) -> Option<String> {
        let whole = format!("{} as a whole", self.chapter.folder());
        let name = self.exercise.map_or(&whole, |it| &it.id);
        let Some(run) = failure else {
            return match self.expected {
                Expected::Pass => None,
                Expected::Fail | Expected::Stub => Some(format!("{name} passes unsolved")),
                Expected::Caught(it) => Some(format!("{name} lets a mistake pass: {}", it.mistake)),
            };
        };
        let message = console::strip_ansi_codes(&report::describe(run, name)).into_owned();
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let complaint = match self.expected {
            Expected::Pass => format!("{name} fails"),
            Expected::Stub if run.transcript.unsolved.as_ref() != Some(name) => {
                format!("{name} fails without saying that it is not solved yet")
            }
            Expected::Caught(Wrong { mistake, says, .. })
                if !words(&message).contains(&words(says)) =>
            {
                format!("{name} fails for \"{mistake}\" without saying \"{says}\"")
            }
            _ => return None,
        };
        Some(format!("{complaint}:\n{message}"))
    }
}
