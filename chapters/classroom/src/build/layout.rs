//! The workspace that submissions are built in: the course, cut down to what a plan needs.

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::{Chapter, Course, Exercise, Tree};
use minitorch_coursework::submission::Files;
use minitorch_coursework::verdict::sentinel::Sentinel;
use minitorch_coursework::workspace::{handout, stage};
use minitorch_grader::problem::{self, Problem};
use minitorch_grader::timer::WORKER;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Plan, python};
use crate::assignment::Assignment;
use crate::handout::Groundwork;

/// What a private test's target is called, before the name of its file.
pub const PRIVATE: &str = "private_";

const WORKER_PACKAGES: [&str; 2] = ["benches/protocol", "benches/worker"];
const WORKER_MANIFEST: &str = "benches/worker/Cargo.toml";
const TESTS_MANIFEST: &str = "exercises/Cargo.toml";

pub struct Layout<'a> {
    pub course: &'a Course,
    pub assigned: Vec<(&'a Chapter, &'a Exercise)>,
    /// What the assigned work may stand on, though students are not given its solution.
    withheld: Vec<&'a Exercise>,
    pub problems: Vec<&'static Problem>,
    /// The starter, with the assigned and the withheld exercises solved.
    pub reference: Tree,
    /// For a class, it holds just the solutions that students are given.
    pub starter: Tree,
    pub private_tests: Files,
    /// Whether tests are run, and one submission must be kept from the next.
    pub is_for_class: bool,
    /// Whether tests need the Python extension.
    pub has_python: bool,
}

impl<'a> Layout<'a> {
    pub fn for_class(course: &'a Course, assignment: &Assignment) -> Result<Self> {
        let Assignment {
            rubric,
            private_tests,
            ..
        } = assignment;
        let plan = Plan {
            exercises: rubric.exercises().map(str::to_owned).collect(),
            problems: rubric.problems(),
            private_tests: private_tests.clone(),
        };
        let mut layout = Self::new(course, &plan, true)?;
        let groundwork = Groundwork::of(course, rubric);
        for (_, exercise) in course.exercises() {
            handout::put(&mut layout.starter, exercise, &exercise.starter)?;
        }
        groundwork.fill(&mut layout.starter)?;
        layout.withheld = groundwork.withheld;
        layout.reference = layout.starter.clone();
        for exercise in layout
            .assigned
            .iter()
            .map(|(_, it)| it)
            .chain(&layout.withheld)
        {
            handout::put(&mut layout.reference, exercise, &exercise.solution)?;
        }
        for (_, exercise) in course.set_hunts() {
            course
                .hunt(&exercise.id)?
                .bug
                .revert(&mut layout.reference)?;
        }
        Ok(layout)
    }

    pub fn for_learner(course: &'a Course, plan: &Plan) -> Result<Self> {
        let mut layout = Self::new(course, plan, false)?;
        for (_, exercise) in &layout.assigned {
            handout::put(&mut layout.starter, exercise, &exercise.starter)?;
        }
        Ok(layout)
    }

    /// Both trees are still the finished course.
    fn new(course: &'a Course, plan: &Plan, is_for_class: bool) -> Result<Self> {
        for id in &plan.exercises {
            ensure!(
                course.exercise(id).is_some(),
                "the course has no exercise `{id}`."
            );
        }
        let assigned: Vec<_> = course
            .exercises()
            .filter(|(_, it)| plan.exercises.contains(&it.id))
            .collect();
        let mut chapters: Vec<_> = assigned.iter().map(|&(chapter, _)| chapter).collect();
        for problem in &plan.problems {
            chapters.push(course.chapter(problem.chapter)?);
        }
        let stage = chapters
            .into_iter()
            .max_by_key(|it| it.number)
            .context("nothing is assigned.")?;

        let has_worker = !plan.problems.is_empty();
        let has_python = is_for_class && assigned.iter().any(|(chapter, _)| chapter.python);
        let mut reference = course.sources.clone();
        reference.retain(|path| {
            let is_workers = WORKER_PACKAGES
                .iter()
                .any(|package| path.starts_with(package));
            handout::is_handed_out(path) || (has_worker && is_workers && !path.contains("/tests/"))
        });
        handout::open(&mut reference, stage)?;
        if has_worker {
            reference.insert(WORKER_MANIFEST, worker_manifest(course, stage)?);
        }
        let tested: &[_] = if is_for_class {
            &["minitorch", "exercises"]
        } else {
            &[]
        };
        let built = tested
            .iter()
            .copied()
            .chain(has_worker.then_some(WORKER_PACKAGES[1]));
        let built = built.chain(has_python.then_some(python::PACKAGE));
        reference.insert(
            "Cargo.toml",
            root_manifest(&reference, &Vec::from_iter(built))?,
        );

        Ok(Self {
            course,
            assigned,
            withheld: Vec::new(),
            problems: plan.problems.clone(),
            starter: reference.clone(),
            reference,
            private_tests: plan.private_tests.clone(),
            is_for_class,
            has_python,
        })
    }

    pub fn is_assigned(&self, exercise: &Exercise) -> bool {
        self.assigned.iter().any(|(_, it)| it.id == exercise.id)
    }

    pub fn is_withheld(&self, exercise: &Exercise) -> bool {
        self.withheld.iter().any(|it| it.id == exercise.id)
    }

    /// Whether the reference solves `exercise`, and the starter does not.
    pub fn is_unsolved_in_starter(&self, exercise: &Exercise) -> bool {
        self.is_assigned(exercise) || self.is_withheld(exercise)
    }

    /// The chapters whose tests are run.
    pub fn tested_chapters(&self) -> Vec<&'a Chapter> {
        let mut chapters: Vec<_> = self.assigned.iter().map(|&(chapter, _)| chapter).collect();
        chapters.dedup_by_key(|chapter| chapter.number);
        if self.is_for_class {
            chapters
        } else {
            Vec::new()
        }
    }

    /// What cargo is asked to build, but for the private tests.
    pub fn targets(&self) -> Vec<String> {
        let tests = self
            .tested_chapters()
            .into_iter()
            .map(|it| format!("--test={}", it.test_target()));
        let extension = self
            .has_python
            .then(|| ["--lib", python::FEATURE].map(str::to_owned));
        let worker = (!self.problems.is_empty()).then(|| format!("--bin={WORKER}"));
        tests
            .chain(worker)
            .chain(extension.into_iter().flatten())
            .collect()
    }

    pub fn private_targets(&self) -> impl Iterator<Item = String> {
        self.private_tests
            .keys()
            .filter_map(|path| private_target(path))
    }

    /// The private tests, and the manifest that declares them.
    pub fn private_files(&self, sentinel: &Sentinel) -> Result<Tree> {
        let mut tree = Tree::default();
        let mut manifest = self.starter.text(TESTS_MANIFEST)?.to_owned();
        for (path, bytes) in &self.private_tests {
            let mut bytes = bytes.clone();
            if let Some(name) = private_target(path) {
                ensure!(
                    name.chars()
                        .all(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-'),
                    "the private test `{path}` needs a name of letters, digits and underscores."
                );
                manifest +=
                    &format!("\n[[test]]\nname = \"{name}\"\npath = \"tests/private/{path}\"\n");
                bytes.extend(sentinel.source().bytes());
            }
            tree.insert(&format!("exercises/tests/private/{path}"), bytes);
        }
        tree.insert(TESTS_MANIFEST, manifest);
        Ok(tree)
    }

    pub fn with_sentinel(&self, tree: &Tree, sentinel: &Sentinel) -> Result<Tree> {
        let mut tree = tree.clone();
        for chapter in self.tested_chapters() {
            let file = chapter.test_root(&tree);
            tree.insert(&file, tree.text(&file)?.to_owned() + &sentinel.source());
        }
        Ok(tree)
    }
}

fn private_target(path: &str) -> Option<String> {
    path.strip_suffix(".rs")
        .filter(|it| !it.contains('/'))
        .map(|stem| format!("{PRIVATE}{stem}"))
}

fn worker_manifest(course: &Course, stage: &Chapter) -> Result<String> {
    let has_problems = |chapter: &&Chapter| problem::ALL.iter().any(|it| it.chapter == chapter.id);
    let reached = course
        .before(stage)
        .iter()
        .chain([stage])
        .rfind(has_problems)
        .unwrap_or(stage);
    let mut manifest: DocumentMut =
        stage::set(course.sources.text(WORKER_MANIFEST)?, &reached.id)?.parse()?;
    manifest.remove("dev-dependencies");
    Ok(manifest.to_string())
}

/// One build serves tests and timing. Only the kernels are optimised, and incrementally, so that a
/// submission costs what it changed.
fn root_manifest(tree: &Tree, built: &[&str]) -> Result<String> {
    let unoptimised = built
        .iter()
        .filter(|folder| !WORKER_PACKAGES.contains(folder));
    let mut manifest: DocumentMut = handout::root_manifest(tree)?.parse()?;
    manifest["workspace"]["default-members"] = value(Array::from_iter(built.iter().copied()));
    let release = table(table(manifest.as_table_mut(), "profile")?, "release")?;
    release["incremental"] = value(true);
    release["strip"] = value(true);
    for folder in unoptimised {
        let package: DocumentMut = tree.text(&format!("{folder}/Cargo.toml"))?.parse()?;
        let name = package["package"]["name"]
            .as_str()
            .context("a package has a name")?;
        let profile = table(table(release, "package")?, name)?;
        profile["opt-level"] = value(0);
        profile["debug-assertions"] = value(true);
    }
    Ok(manifest.to_string())
}

fn table<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut Table> {
    let item = parent
        .entry(key)
        .or_insert_with(|| Item::Table(Table::new()));
    item.as_table_mut()
        .with_context(|| format!("`{key}` in the course's Cargo.toml is no table"))
}
