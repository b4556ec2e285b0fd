//! Finding the assignment's part in names such as GitHub Classroom's `ASSIGNMENT-LOGIN`.
//!
//! Both parts may hold hyphens, so one name alone does not show where the login begins:
//! `gemm-zhou-wei` may be `zhou-wei`'s or `wei`'s. The other names do.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

const SEPARATORS: [char; 3] = ['-', '_', ' '];
/// Words that are an assignment's with no more evidence, such as `hw1` and `lab-02`.
const NUMBERED: &str =
    "(?:hw|homework|assignment|lab|project|proj|pset|ps|pa|mp|exercise|sheet|week)[-_ ]?[0-9]{1,2}";

/// What the names of a class begin with, in lower case and with its separator.
pub struct Prefix(Option<String>);

impl Prefix {
    /// Finds the shortest beginning that most `names` share and that leaves a known rest.
    pub fn of(names: &[&str], is_known: impl Fn(&str) -> bool) -> Self {
        let names: BTreeSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
        let mut beginnings = BTreeSet::new();
        for name in &names {
            for (at, _) in name.match_indices(SEPARATORS) {
                beginnings.insert((at, &name[..=at]));
            }
        }
        let unknown: Vec<_> = names.iter().filter(|name| !is_known(name)).collect();
        for (at, beginning) in beginnings {
            let rests: Vec<_> = unknown
                .iter()
                .filter_map(|it| it.strip_prefix(beginning))
                .collect();
            let is_shared = rests.len() > 1 && rests.len() * 4 >= names.len() * 3;
            // The second word of a beginning may be the first of a few logins.
            let needed = if beginning[..at].contains(SEPARATORS) {
                2
            } else {
                1
            };
            if is_shared && rests.iter().filter(|rest| is_known(rest)).count() >= needed {
                return Self(Some(beginning.to_owned()));
            }
        }
        Self(None)
    }

    /// Returns `name` in lower case without the assignment's part, if it has one.
    pub fn strip(&self, name: &str) -> Option<String> {
        static AROUND: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = format!("^{NUMBERED}[-_ ]+(.+)$|^(.+?)[-_ ]+{NUMBERED}$");
            Regex::new(&pattern).expect("the pattern is valid")
        });
        let name = name.to_lowercase();
        if let Some(prefix) = &self.0 {
            return name.strip_prefix(prefix).map(str::to_owned);
        }
        let found = AROUND.captures(&name)?;
        Some(found.get(1).or(found.get(2))?.as_str().to_owned())
    }
}
