//! Reading a clone's history without trusting the clone.
//!
//! A repository's settings can name commands for git to run. So git is never pointed at the clone.
//! It runs in a repository of our own, which has copies of the clone's references and reads the
//! clone's objects.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, Read};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The most that git may print, and so the most that is read of one commit.
const MAX_MIB: u64 = 256;
const REFERENCES: [&str; 5] = ["HEAD", "packed-refs", "shallow", "refs", "reftable"];

pub struct Repository {
    own: TempDir,
    objects: PathBuf,
}

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    /// Seconds since 1970.
    pub time: i64,
}

impl Repository {
    /// Opens the folder `.git` at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let own = tempfile::Builder::new().prefix("minitorch-").tempdir()?;
        let objects = std::path::absolute(path.join("objects"))?;
        // Either could point at a classmate's work.
        let has_links =
            walk(&objects).any(|it| !it.file_type().is_dir() && !it.file_type().is_file());
        let borrows = has_links || objects.join("info/alternates").exists();
        ensure!(!borrows, "it takes objects from outside its folder");

        fs::create_dir(own.path().join("refs"))?;
        for name in REFERENCES {
            for entry in walk(&path.join(name)).filter(|it| it.file_type().is_file()) {
                let copy = own.path().join(entry.path().strip_prefix(path)?);
                fs::create_dir_all(copy.parent().unwrap_or(own.path()))?;
                fs::copy(entry.path(), copy)?;
            }
        }
        let mut settings =
            "[core]\nrepositoryformatversion = 1\nbare = true\ncommitGraph = false\n".to_owned();
        if own.path().join("reftable").is_dir() {
            settings += "[extensions]\nrefStorage = reftable\n";
        }
        fs::write(own.path().join("config"), settings)?;
        Ok(Self { own, objects })
    }

    /// Whether the clone lacks its older commits.
    pub fn is_shallow(&self) -> bool {
        self.own.path().join("shallow").exists()
    }

    /// The line of first parents that ends at `revision`, oldest first.
    pub fn history(&self, revision: &str) -> Result<Vec<Commit>> {
        let arguments = ["rev-list", "--first-parent", "--reverse", "--timestamp"];
        let revision = format!("{revision}^{{commit}}");
        let listed = self.git(
            &[&arguments[..], &["--end-of-options", &revision]].concat(),
            None,
        )?;
        let mut commits = Vec::new();
        let mut latest = 0;
        for line in String::from_utf8(listed)?.lines() {
            let (time, id) = line.split_once(' ').context("git listed no time")?;
            // A commit cannot be older than its parent, whatever its date says.
            latest = time.parse::<i64>()?.max(latest);
            commits.push(Commit {
                id: id.to_owned(),
                time: latest,
            });
        }
        ensure!(!commits.is_empty(), "it has no commit {revision}");
        Ok(commits)
    }

    /// The commits at the tips of the branches that are not part of the one checked out.
    pub fn other_branches(&self) -> Result<Vec<String>> {
        let arguments = ["for-each-ref", "--format=%(objectname)", "--no-merged=HEAD"];
        let listed = self.git(
            &[&arguments[..], &["refs/heads", "refs/remotes"]].concat(),
            None,
        )?;
        Ok(String::from_utf8(listed)?
            .lines()
            .map(str::to_owned)
            .collect())
    }

    /// The paths that differ between two commits.
    pub fn changes(&self, one: &str, other: &str) -> Result<Vec<String>> {
        let listed = self.git(&["diff-tree", "-r", "-z", "--name-only", one, other], None)?;
        Ok(String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// The plain files of a commit that are `wanted`, by path.
    pub fn files(
        &self,
        commit: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<String, Vec<u8>>> {
        let listed = self.git(&["ls-tree", "-r", "-z", commit], None)?;
        let listed = String::from_utf8_lossy(&listed);
        let mut paths = Vec::new();
        let mut request = String::new();
        for line in listed.split_terminator('\0') {
            let (facts, path) = line.split_once('\t').context("git listed no path")?;
            let is_file = facts.starts_with("100");
            let is_inside = Path::new(path)
                .components()
                .all(|it| matches!(it, Component::Normal(_)));
            if is_file && is_inside && wanted(path) {
                paths.push(path);
                request.extend([facts.rsplit(' ').next().unwrap_or_default(), "\n"]);
            }
        }
        let input = self.own.path().join("request");
        fs::write(&input, request)?;
        let output = self.git(
            &["cat-file", "--batch=%(objectsize)"],
            Some(File::open(input)?),
        )?;

        // Each file is a line with its size, then its bytes and a newline.
        let mut rest = &output[..];
        let mut files = BTreeMap::new();
        for path in paths {
            let mut size = String::new();
            rest.read_line(&mut size)?;
            let split = size
                .trim()
                .parse()
                .ok()
                .and_then(|size| rest.split_at_checked(size));
            let (bytes, after) =
                split.with_context(|| format!("it lacks the contents of {path}"))?;
            files.insert(path.to_owned(), bytes.to_vec());
            rest = after.get(1..).unwrap_or_default();
        }
        Ok(files)
    }

    fn git(&self, arguments: &[&str], input: Option<File>) -> Result<Vec<u8>> {
        let errors = self.own.path().join("errors");
        let mut git = Command::new("git");
        git.args(arguments).current_dir(self.own.path()).env_clear();
        git.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("GIT_DIR", ".")
            .env("GIT_OBJECT_DIRECTORY", &self.objects);
        git.env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_NO_REPLACE_OBJECTS", "1");
        git.stdin(input.map_or(Stdio::null(), Stdio::from));
        git.stdout(Stdio::piped()).stderr(File::create(&errors)?);
        let mut child = git.spawn().context("git cannot be run, so install it")?;

        let mut output = Vec::new();
        let pipe = child.stdout.take().context("git has no output")?;
        // Closing the pipe stops a git that has more to print.
        let read = pipe.take((MAX_MIB << 20) + 1).read_to_end(&mut output);
        let status = child.wait()?;
        ensure!(
            read? as u64 <= MAX_MIB << 20,
            "a commit holds more than {MAX_MIB} MiB"
        );
        let errors = fs::read_to_string(errors).unwrap_or_default();
        ensure!(
            status.success(),
            "git says \"{}\"",
            errors.lines().next().unwrap_or_default()
        );
        Ok(output)
    }
}

/// Everything at and under `path`, without following any link.
fn walk(path: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    WalkDir::new(path)
        .follow_root_links(false)
        .into_iter()
        .flatten()
}
