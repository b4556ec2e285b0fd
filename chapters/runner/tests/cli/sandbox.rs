//! A temporary folder to run the binary in, and assertions on what it says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::skip::skip;

pub const SUMS: &str = "minitorch/src/sums.rs";
pub const MEANS: &str = "minitorch/src/means.rs";
pub const MANIFEST: &str = "minitorch/Cargo.toml";
/// What stands in `sums/add` as it is handed out.
pub const ADD_STUB: &str = r#"crate::unsolved("sums/add", (a, b))"#;

/// Returns whether none of `programs` is installed, and if so reports the current test as skipped.
pub fn lacks(programs: &[&str]) -> bool {
    let lacks = programs
        .iter()
        .all(|name| Command::new(name).arg("--version").output().is_err());
    if lacks {
        skip(format!("it needs {}", programs.join(" or ")));
    }
    lacks
}

pub struct Sandbox {
    /// Where commands run, and what paths are relative to.
    pub root: PathBuf,
    pub course: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("Zoë's work");
        fs::create_dir(&root).unwrap();
        let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/.course");
        Self {
            root,
            course,
            _folder: folder,
        }
    }

    /// An empty folder in which commands use the real course, and not the small one.
    pub fn on_the_real_course() -> Self {
        Self {
            course: Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."),
            ..Self::empty()
        }
    }

    /// A new workspace, made with these options.
    pub fn workspace(options: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.run(&format!("new . {options}"), 0);
        sandbox
    }

    /// A copy of the small course, which commands then use.
    pub fn course() -> Self {
        let mut sandbox = Self::empty();
        for entry in WalkDir::new(&sandbox.course)
            .into_iter()
            .map(Result::unwrap)
        {
            if entry.file_type().is_file() {
                let file = entry.path().strip_prefix(&sandbox.course).unwrap();
                sandbox.write(
                    file.to_str().unwrap(),
                    &fs::read_to_string(entry.path()).unwrap(),
                );
            }
        }
        sandbox.course = sandbox.root.clone();
        sandbox
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minitorch"));
        command
            .arg("--course")
            .arg(&self.course)
            .args(arguments.split_whitespace());
        command
            .current_dir(&self.root)
            .env("RUST_BACKTRACE", "1")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the runner, which must exit with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Said {
        Said::by(&mut self.command(arguments), status)
    }

    /// Runs another program, which must succeed.
    #[track_caller]
    pub fn tool(&self, line: &str) -> Said {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        Said::by(
            command
                .args(words)
                .current_dir(&self.root)
                .env_remove("CARGO_TARGET_DIR"),
            0,
        )
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Replaces the first `old` in `file`.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no `{old}` in:\n{text}");
        self.write(file, &text.replacen(old, new, 1));
    }

    /// Each chapter's state, as `status --json` has it.
    pub fn states(&self) -> Vec<String> {
        let status: serde_json::Value =
            serde_json::from_str(&self.run("status --json", 0).0).unwrap();
        let chapters = status["chapters"].as_array().unwrap().iter();
        chapters
            .map(|chapter| chapter["state"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// What a command printed, on both streams.
pub struct Said(pub String);

impl Said {
    #[track_caller]
    pub fn by(command: &mut Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{command:?} said:\n{text}"
        );
        Self(text)
    }

    #[track_caller]
    pub fn has(&self, words: &str) -> &Self {
        assert!(self.0.contains(words), "no `{words}` in:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.0.contains(words), "`{words}` in:\n{}", self.0);
        self
    }
}
