//! The instructor's side: a folder, the runner, and checks on what the runner exports.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, fs};

use minitorch_coursework::course::{Course, Depth, Exercise, Tree};
use minitorch_coursework::submission::{Files, stamp};
use minitorch_coursework::workspace::handout;
use tempfile::TempDir;

use crate::author::Author;

const GIVEN_NAMES: [&str; 11] = [
    "Ada", "Bao", "Céline", "Dmitri", "Esi", "Femi", "Gül", "Hiro", "Inés", "Jonas", "Kavya",
];
const FAMILY_NAMES: [&str; 13] = [
    "Abara", "Brandt", "Costa", "Dubois", "Eze", "Fujii", "García", "Horvat", "Ito", "Jensen",
    "Khan", "Li", "Müller",
];

pub fn course() -> &'static Course {
    static COURSE: LazyLock<Course> = LazyLock::new(|| {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        Course::load(Tree::read(&root).unwrap()).unwrap()
    });
    &COURSE
}

pub fn required(chapter: &str) -> Vec<&'static Exercise> {
    course()
        .chapter(chapter)
        .unwrap()
        .exercises
        .iter()
        .filter(|it| !it.optional && it.depth != Depth::Build)
        .collect()
}

pub struct Student {
    pub author: Author,
    pub given: &'static str,
    pub family: &'static str,
    pub id: usize,
    pub email: String,
}

impl Student {
    pub fn name(&self) -> String {
        format!("{} {}", self.given, self.family)
    }
}

pub struct Office {
    pub root: PathBuf,
    pub students: Vec<Student>,
    _temporary: TempDir,
}

impl Office {
    pub fn new() -> Self {
        let setting = |name, default| env::var(name).map_or(default, |it| it.parse().expect(name));
        let (count, seed) = (
            setting("TERM_STUDENTS", 120),
            setting("TERM_SEED", 2027) as u64,
        );
        let most = GIVEN_NAMES.len() * FAMILY_NAMES.len();
        assert!(
            (12..=most).contains(&count),
            "set TERM_STUDENTS to a number from 12 to {most}"
        );
        let student = |number: usize| Student {
            author: Author { seed, number },
            given: GIVEN_NAMES[number % GIVEN_NAMES.len()],
            family: FAMILY_NAMES[number % FAMILY_NAMES.len()],
            id: 4100 + number,
            email: format!("u{number}@example.edu"),
        };
        let temporary = tempfile::tempdir().unwrap();
        let root = env::var_os("TERM_FOLDER").map_or(temporary.path().to_owned(), PathBuf::from);
        Self {
            root,
            students: (0..count).map(student).collect(),
            _temporary: temporary,
        }
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes the assignment `NAME.toml`, and returns the starter that students get for it.
    pub fn assign(&self, name: &str, assignment: &str) -> Tree {
        self.write(&format!("{name}.toml"), assignment);
        self.run(&format!("class starter {name}.toml --out {name}-handout"));
        Tree::read(&self.root.join(format!("{name}-handout/starter"))).unwrap()
    }

    /// Writes a zip of `starter` with these answers in it.
    pub fn hand_in(&self, file: &str, starter: &Tree, answers: &[(&Exercise, String)]) {
        let mut tree = starter.clone();
        for (exercise, code) in answers {
            handout::put(&mut tree, exercise, code).unwrap();
        }
        let files: Files = tree
            .files()
            .map(|(path, it)| (path.to_owned(), it.to_vec()))
            .collect();
        self.write(file, stamp::pack(&files).unwrap());
    }

    /// Runs the runner, which must succeed. Returns each line that it printed, with the seconds
    /// since it began.
    pub fn run(&self, arguments: &str) -> Vec<(String, f64)> {
        println!("$ minitorch {arguments}");
        let mut command = Command::new(env!("CARGO_BIN_EXE_minitorch"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.root)
            .stdout(Stdio::piped());
        if env::var_os("MINITORCH_CACHE").is_none() {
            command.env("MINITORCH_CACHE", self.root.join("cache"));
        }
        let mut child = command.spawn().unwrap();
        let mut lines = Vec::new();
        let began = Instant::now();
        for line in BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap)
        {
            println!("{line}");
            lines.push((line, began.elapsed().as_secs_f64()));
        }
        assert!(child.wait().unwrap().success(), "minitorch {arguments}");
        lines
    }

    /// Grades `submissions` pieces of work, and prints how long they took.
    pub fn grade(&self, arguments: &str, submissions: usize) {
        let lines = self.run(&format!("grade {arguments}"));
        let progress = lines
            .iter()
            .filter(|(line, _)| line.trim_start().starts_with('['));
        let ends: Vec<_> = progress.map(|it| it.1).collect();
        let worst = ends.windows(2).map(|it| it[1] - it[0]).fold(0.0, f64::max);
        let others = submissions - 1;
        let mean = (ends[ends.len() - 1] - ends[0]) / others as f64;
        println!(
            "The reference and the first submission took {:.1} s.",
            ends[0]
        );
        println!("The other {others} took {mean:.1} s each, and at worst {worst:.1} s.");
    }

    /// Returns the rows of a table, each as its cells by heading.
    pub fn table(&self, file: &str) -> Vec<BTreeMap<String, String>> {
        let mut reader = csv::Reader::from_path(self.root.join(file)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// Checks both imports in `out` against each student's mark. One with no mark must have no row.
    pub fn check_exports(&self, out: &str, title: &str, marks: &[Option<f64>]) {
        type Key = fn(&Student) -> String;
        let imports: [(&str, &str, Key); 2] = [
            ("canvas.csv", "Student", Student::name),
            ("moodle.csv", "Email address", |student| {
                student.email.clone()
            }),
        ];
        for (file, column, key) in imports {
            let mut rows = self.table(&format!("{out}/{file}"));
            rows.retain(|row| row[column].trim() != "Points Possible");
            for (student, mark) in self.students.iter().zip(marks) {
                let own = rows.iter().filter(|row| row[column] == key(student));
                let exported: Vec<f64> = own.map(|row| row[title].parse().unwrap()).collect();
                let earned = Vec::from_iter(mark.map(|it| (it * 100.0).round() / 100.0));
                assert_eq!(exported, earned, "{} in {out}/{file}", student.name());
            }
            assert_eq!(
                rows.len(),
                marks.iter().flatten().count(),
                "rows of {out}/{file}"
            );
        }
    }
}
