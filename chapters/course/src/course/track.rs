//! Tracks: choices of chapters, as `chapters/tracks.toml` lists them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Chapter, Course};

const FILE: &str = "chapters/tracks.toml";
const FORMAT: u32 = 1;
/// Every course has this track.
pub const FULL: &str = "full";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tracks {
    format: u32,
    tracks: BTreeMap<String, Vec<u32>>,
}

impl Course {
    /// The numbers of each track's chapters, by its name.
    pub fn tracks(&self) -> Result<BTreeMap<String, Vec<u32>>> {
        let mut all = BTreeMap::new();
        if self.sources.get(FILE).is_some() {
            let Tracks { format, tracks } =
                toml_edit::de::from_str(self.sources.text(FILE)?).context(FILE)?;
            ensure!(
                format == FORMAT,
                "{FILE}: this runner reads `format = {FORMAT}` only."
            );
            all = tracks;
        }
        all.insert(
            FULL.to_owned(),
            self.chapters.iter().map(|it| it.number).collect(),
        );
        Ok(all)
    }

    /// The chapters of the track called `name`, in order.
    pub fn track(&self, name: &str) -> Result<Vec<&Chapter>> {
        let tracks = self.tracks()?;
        let numbers = tracks.get(&name.to_lowercase()).with_context(|| {
            let known: Vec<_> = tracks.keys().map(String::as_str).collect();
            format!(
                "there is no track `{name}`. Give one of: {}.",
                known.join(", ")
            )
        })?;
        Ok(self
            .chapters
            .iter()
            .filter(|chapter| numbers.contains(&chapter.number))
            .collect())
    }
}
