//! The kinds of confinement, and choosing one.

use std::sync::Once;
use std::{env, fmt};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
use super::{bubblewrap, landlock, user};

const HOW_TO_GET_ONE: &str = "\
Grading needs Linux 5.19 or later with Landlock switched on, or else bubblewrap.
  Ubuntu 22.04: run `sudo apt install bubblewrap`. Its Linux 5.15 is too old for Landlock.
  Ubuntu 24.04: it has Landlock. If you are in a container, grade outside it.
  A cluster: ask its administrators for bubblewrap, with user namespaces allowed.
  macOS or Windows: grade in a virtual machine that runs Ubuntu 24.04.
\"Get a sandbox\", in the book's page \"Grading on other machines\", says more.";

const UNCONFINED: &str = "\
MINITORCH_SANDBOX=limits is set, so this run has no sandbox. Each student's code can read the \
solutions, the private tests and your files, change the marks, and use the network.";

/// What keeps a student's code from other files and from the network.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Protection {
    /// Limits on time, memory and output, and nothing else.
    #[default]
    Limits,
    /// A separate user, and a filter on system calls if the kernel has them. It needs root, and
    /// leaves open what every user may read, so it is used only where it is asked for by name.
    User,
    /// Namespaces, by bubblewrap.
    Bubblewrap,
    /// Landlock, and a filter on system calls.
    Landlock,
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let confined = "limits on time, memory and output; no network; no files but its own";
        match self {
            Self::Limits => f.write_str(
                "limits on time, output and (on Linux) memory only: \
                 the code could reach files and the network",
            ),
            Self::User => f.write_str(
                "a separate user: limits on time, memory and output; \
                 no files but its own and those that are open to every user",
            ),
            Self::Bubblewrap => write!(f, "bubblewrap: {confined}"),
            Self::Landlock => write!(f, "Landlock: {confined}"),
        }
    }
}

impl Protection {
    /// Returns the protection for someone else's code. It is [`Self::Limits`] only if
    /// `MINITORCH_SANDBOX` says so, and the first call then says that on the terminal.
    pub fn for_grading() -> Result<Self> {
        static ANNOUNCED: Once = Once::new();
        let Some(protection) = Self::named()?.or_else(Self::strongest) else {
            bail!("this system has no sandbox, so no student's code was run.\n{HOW_TO_GET_ONE}");
        };
        if protection == Self::Limits {
            ANNOUNCED.call_once(|| eprintln!("{UNCONFINED}"));
        }
        Ok(protection)
    }

    /// Returns the protection for one's own code, which needs no sandbox.
    pub fn choose() -> Result<Self> {
        Ok(Self::named()?
            .or_else(Self::strongest)
            .unwrap_or(Self::Limits))
    }

    fn strongest() -> Option<Self> {
        [Self::Landlock, Self::Bubblewrap]
            .into_iter()
            .find(|it| it.is_offered())
    }

    /// Returns the first that this system offers of those that `MINITORCH_SANDBOX` lists.
    fn named() -> Result<Option<Self>> {
        let names = env::var("MINITORCH_SANDBOX").unwrap_or_default();
        if names.is_empty() {
            return Ok(None);
        }
        let mut listed = Vec::new();
        for name in names.split(',') {
            listed.push(match name.trim() {
                "landlock" => Self::Landlock,
                "bubblewrap" => Self::Bubblewrap,
                "user" => Self::User,
                "limits" => Self::Limits,
                _ => bail!(
                    "MINITORCH_SANDBOX is `{names}`. Unset it, or set it to landlock or bubblewrap."
                ),
            });
        }
        match listed.into_iter().find(|it| it.is_offered()) {
            Some(protection) => Ok(Some(protection)),
            None => bail!(
                "MINITORCH_SANDBOX asks for {names}, which this system does not offer. \
                 Unset it to use any that it has.\n{HOW_TO_GET_ONE}"
            ),
        }
    }

    /// Returns whether this system has it.
    pub fn is_offered(self) -> bool {
        match self {
            Self::Limits => true,
            #[cfg(target_os = "linux")]
            Self::User => user::is_offered(),
            #[cfg(target_os = "linux")]
            Self::Bubblewrap => bubblewrap::is_offered(),
            #[cfg(target_os = "linux")]
            Self::Landlock => landlock::is_offered(),
            #[cfg(not(target_os = "linux"))]
            _ => false,
        }
    }
}
