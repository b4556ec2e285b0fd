//! Bug hunts, as `chapters/hunts/NAME/hunt.toml` describes them.
//!
//! An ordinary workspace holds no trace of a hunt. [`Course::with_hunts`] makes an edition of the
//! course whose library has the bug, and in which the hunt is one more exercise of its chapter. That
//! exercise's region is the learner's regression test.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml_edit::{Array, Value};

use super::{Chapter, Course, Exercise, Kind, Tree};

const FORMAT: u32 = 1;
pub const FOLDER: &str = "chapters/hunts";

/// How the path of a hunt's regression test ends.
const REGRESSION_TEST: &str = "::regression::reproduces_the_report";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hunt {
    format: u32,
    #[serde(skip)]
    pub name: String,
    /// The id of the last chapter that the hunt's library holds.
    pub chapter: String,
    pub title: String,
    hints: Vec<String>,
    /// What the bug was, for a learner who asks for the solution.
    pub lesson: String,
    /// From the finished library to the one with the bug.
    pub bug: Patch,
    #[serde(default, rename = "poor_fix")]
    pub poor_fixes: Vec<PoorFix>,
}

/// A change to one place in a file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    pub file: String,
    pub replace: String,
    pub with: String,
}

/// A change that cures the report's example, and leaves some of the bug.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoorFix {
    pub mistake: String,
    pub patch: Patch,
}

/// Whether the test at this path is one that a learner writes for a hunt.
pub fn is_regression_test(test: &str) -> bool {
    test.ends_with(REGRESSION_TEST)
}

/// Reads the hunts in `sources`.
pub(super) fn load(sources: &Tree) -> Result<Vec<Hunt>> {
    let mut hunts = Vec::new();
    for (path, _) in sources.files() {
        if let ["chapters", "hunts", name, "hunt.toml"] = path.split('/').collect::<Vec<_>>()[..] {
            let text = sources.text(path)?.replace("\r\n", "\n");
            let hunt: Hunt = toml_edit::de::from_str(&text).context(path.to_owned())?;
            ensure!(
                hunt.format == FORMAT,
                "{path}: this runner reads `format = {FORMAT}` only."
            );
            let name = name.to_owned();
            hunts.push(Hunt { name, ..hunt });
        }
    }
    Ok(hunts)
}

impl Hunt {
    /// The id of its exercise.
    pub fn id(&self) -> String {
        format!("{}/hunt-{}", self.chapter, self.name)
    }

    /// Adds the hunt's tests and its exercise to `chapter`.
    fn add_to(&self, chapter: &Chapter, sources: &mut Tree) -> Result<()> {
        let name = &self.name;
        for file in ["behaviour.rs", "regression.rs"] {
            let text = sources.text(&format!("{FOLDER}/{name}/{file}"))?.to_owned();
            sources.insert(&format!("exercises/tests/hunts/{name}/{file}"), text);
        }

        let root = chapter.test_root(sources);
        let up = if root.ends_with("/main.rs") {
            "../"
        } else {
            ""
        };
        let module = name.replace('-', "_");
        let declaration = format!(
            "\n#[path = \"{up}hunts/{name}\"]\n\
             mod hunt_{module} {{\n    mod behaviour;\n    mod regression;\n}}\n"
        );
        sources.insert(&root, sources.text(&root)?.to_owned() + &declaration);

        let manifest = format!("chapters/{}/chapter.toml", chapter.folder());
        let entry = format!(
            "\n[[exercise]]\nid = {}\ntitle = {}\nfile = {}\nkind = \"hunt\"\nhints = {}\n",
            Value::from(self.id()),
            Value::from(&self.title),
            Value::from(format!("exercises/tests/hunts/{name}/regression.rs")),
            Array::from_iter(&self.hints),
        );
        sources.insert(&manifest, sources.text(&manifest)?.to_owned() + &entry);
        Ok(())
    }
}

impl Patch {
    pub fn apply(&self, tree: &mut Tree) -> Result<()> {
        replace_once(tree, &self.file, &self.replace, &self.with)
    }

    pub fn revert(&self, tree: &mut Tree) -> Result<()> {
        replace_once(tree, &self.file, &self.with, &self.replace)
    }
}

fn replace_once(tree: &mut Tree, file: &str, old: &str, new: &str) -> Result<()> {
    let text = tree.text(file)?.replace("\r\n", "\n");
    let count = text.matches(old).count();
    ensure!(
        count == 1,
        "{file} must hold this text once, not {count} times:\n{old}"
    );
    tree.insert(file, text.replace(old, new));
    Ok(())
}

impl Course {
    /// Finds a hunt by its name, or by its exercise's id.
    pub fn hunt(&self, name: &str) -> Result<&Hunt> {
        let wanted = name.to_lowercase().replace('_', "-");
        let mut hunts = self.hunts.iter();
        let found = hunts.find(|hunt| wanted == hunt.name || wanted == hunt.id());
        found.ok_or_else(|| {
            let mut known = String::new();
            for chapter in &self.chapters {
                for Hunt { name, title, .. } in self.hunts_after(chapter) {
                    known += &format!("\n  {name}, after chapter {}: {title}", chapter.number);
                }
            }
            anyhow!("there is no bug hunt `{name}`. Give one of these:{known}")
        })
    }

    /// The hunts that a learner is ready for once `chapter` is passed.
    pub fn hunts_after(&self, chapter: &Chapter) -> impl Iterator<Item = &Hunt> {
        self.hunts.iter().filter(|hunt| hunt.chapter == chapter.id)
    }

    /// The edition of the course in which these hunts are set.
    pub fn with_hunts(&self, hunts: &[&Hunt]) -> Result<Self> {
        let mut sources = self.sources.clone();
        for hunt in hunts {
            let mut add = || {
                hunt.bug.apply(&mut sources)?;
                hunt.add_to(self.chapter(&hunt.chapter)?, &mut sources)
            };
            add().with_context(|| format!("{FOLDER}/{}", hunt.name))?;
        }
        Self::load(sources)
    }

    /// The exercises of the hunts that are set in this edition.
    pub fn set_hunts(&self) -> impl Iterator<Item = (&Chapter, &Exercise)> {
        self.exercises().filter(|(_, it)| it.kind == Kind::Hunt)
    }

    /// Whether this edition's library has bugs to hunt.
    pub fn is_for_hunting(&self) -> bool {
        self.set_hunts().next().is_some()
    }
}

impl Chapter {
    /// Whether a hunt is set in it. Its other exercises are then solved, and not shown.
    pub fn is_for_hunting(&self) -> bool {
        self.exercises.iter().any(|it| it.kind == Kind::Hunt)
    }
}
