//! The ladders of CUDA kernels, as `chapters/ladders.toml` describes them: a standard problem for
//! each, and what the simulator counts when each rung's reference runs it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Course;

const PATH: &str = "chapters/ladders.toml";
const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    ladder: Vec<Ladder>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ladder {
    /// What every rung computes, in words.
    pub problem: String,
    /// The kernels' arguments, as `minitorch sim --arg` takes them.
    pub arguments: Vec<String>,
    /// Lowest first.
    #[serde(rename = "rung")]
    pub rungs: Vec<Rung>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rung {
    pub exercise: String,
    /// The file of the kernel, which may only include the exercise's own file.
    pub file: String,
    /// The options of `minitorch sim` that name the kernel and launch it.
    pub launch: String,
    /// The reference's counts that are not 0. They are recorded because a class has no reference.
    pub counts: BTreeMap<String, u64>,
}

impl Course {
    /// The course's ladders. A course need not have any.
    pub fn ladders(&self) -> Result<Vec<Ladder>> {
        if self.sources.get(PATH).is_none() {
            return Ok(Vec::new());
        }
        let file: File = toml_edit::de::from_str(self.sources.text(PATH)?).context(PATH)?;
        ensure!(
            file.format == FORMAT,
            "{PATH}: this runner reads `format = {FORMAT}` only."
        );
        Ok(file.ladder)
    }
}
