//! What `submit` leaves out, and why.

use std::fmt;

use crate::course::paths;

/// A file or a folder that is not in the zip.
pub struct Omission {
    pub path: String,
    pub reason: Reason,
    /// Whether a crate may need it to build.
    pub is_source: bool,
}

#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub enum Reason {
    /// With the system's message.
    Unreadable(String),
    BrokenLink,
    Loop,
    NotAFile,
    OddName,
    /// With the limit that it would pass.
    TooLarge(String),
    Environment,
    Secret,
    Ignored,
    EarlierSubmission,
    History,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable(error) => return write!(f, "cannot be read: {error}"),
            Self::TooLarge(limit) => return write!(f, "too large for the limit of {limit}"),
            Self::BrokenLink => "a symbolic link that leads to nothing",
            Self::Loop => "a symbolic link to a folder that holds it",
            Self::NotAFile => "neither a file nor a folder",
            Self::OddName => "a zip cannot hold this name, so rename it",
            Self::Environment => "an environment of installed packages",
            Self::Secret => "may hold a password or a key",
            Self::Ignored => "git is told to ignore it",
            Self::EarlierSubmission => "an earlier submission",
            Self::History => "the undo history and rescued edits, which stay on this machine",
        })
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path, self.reason)
    }
}

impl Omission {
    /// The folder under which many files are reported as one.
    pub fn area(&self) -> &str {
        area(&self.path)
    }
}

/// The folder that holds `path`, down to the second level and with its slash.
pub fn area(path: &str) -> &str {
    let end = path.match_indices('/').take(2).last();
    end.map_or("", |(at, _)| &path[..=at])
}

/// Whether files or folders with this name usually hold passwords or keys.
pub fn is_secret(path: &str) -> bool {
    const NAMES: [&str; 13] = [
        ".aws",
        ".envrc",
        ".git-credentials",
        ".gnupg",
        ".netrc",
        ".npmrc",
        ".pypirc",
        ".ssh",
        "id_ecdsa",
        "id_ed25519",
        "id_rsa",
        "kaggle.json",
        "credentials",
    ];
    const ENDINGS: [&str; 6] = [
        ".env",
        ".p12",
        ".pem",
        ".pfx",
        "credentials.json",
        "credentials.toml",
    ];
    let name = paths::name(path);
    NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (name.starts_with(".env.") && name != ".env.example")
}
