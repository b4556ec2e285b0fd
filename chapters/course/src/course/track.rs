//! Tracks: choices of chapters, as `chapters/tracks.toml` lists them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Chapter, Course, Depth};

const FILE: &str = "chapters/tracks.toml";
const FORMAT: u32 = 1;
/// Every course has this track.
pub const FULL: &str = "full";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tracks {
    format: u32,
    tracks: BTreeMap<String, Vec<u32>>,
    /// For the tracks that do not begin at `build` depth.
    #[serde(default)]
    depths: BTreeMap<String, Depth>,
}

impl Course {
    /// The numbers of each track's chapters, by its name.
    pub fn tracks(&self) -> Result<BTreeMap<String, Vec<u32>>> {
        let mut all = self.read_tracks()?.tracks;
        all.insert(
            FULL.to_owned(),
            self.chapters.iter().map(|it| it.number).collect(),
        );
        Ok(all)
    }

    /// The depth at which a new workspace on the track called `name` begins.
    pub fn track_depth(&self, name: &str) -> Result<Depth> {
        let depth = self.read_tracks()?.depths.remove(&name.to_lowercase());
        Ok(depth.unwrap_or(Depth::Build))
    }

    fn read_tracks(&self) -> Result<Tracks> {
        if self.sources.get(FILE).is_none() {
            return Ok(Tracks::default());
        }
        let tracks: Tracks = toml_edit::de::from_str(self.sources.text(FILE)?).context(FILE)?;
        ensure!(
            tracks.format == FORMAT,
            "{FILE}: this runner reads `format = {FORMAT}` only."
        );
        Ok(tracks)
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
