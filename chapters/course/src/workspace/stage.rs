//! The `default = [...]` line of the library's manifest, which names the last chapter unlocked.

use anyhow::{Context, Result};
use toml_edit::{Document, Item};

use crate::course::{Chapter, Course};

pub const MANIFEST: &str = "minitorch/Cargo.toml";

/// The features that the line names.
pub fn features(manifest: &str) -> Result<Vec<String>> {
    let document = parse(manifest)?;
    let features = default_line(&document)?.as_array().into_iter().flatten();
    Ok(features
        .filter_map(|feature| feature.as_str())
        .map(str::to_owned)
        .collect())
}

/// The furthest chapter that the line names.
pub fn get<'a>(manifest: &str, course: &'a Course) -> Result<&'a Chapter> {
    let features = features(manifest)?;
    let found = course
        .chapters
        .iter()
        .rfind(|chapter| features.contains(&chapter.id));
    found.with_context(|| {
        let known: Vec<_> = course
            .chapters
            .iter()
            .map(|chapter| chapter.id.as_str())
            .collect();
        format!(
            "the `default` line of {MANIFEST} names no chapter.\n\
             Write it like `default = [\"{}\"]`, with one of: {}.",
            known[0],
            known.join(", ")
        )
    })
}

/// The manifest with the line naming `feature`, and every other byte as it was.
pub fn set(manifest: &str, feature: &str) -> Result<String> {
    let span = default_line(&parse(manifest)?)?
        .span()
        .context("a parsed value has a place")?;
    let mut manifest = manifest.to_owned();
    manifest.replace_range(span, &format!("[\"{feature}\"]"));
    Ok(manifest)
}

fn parse(manifest: &str) -> Result<Document<&str>> {
    Document::parse(manifest).with_context(|| {
        format!("{MANIFEST} needs mending; `git diff {MANIFEST}` shows your edits")
    })
}

fn default_line<'a>(document: &'a Document<&str>) -> Result<&'a Item> {
    document
        .get("features")
        .and_then(|features| features.get("default"))
        .with_context(|| {
            format!(
                "{MANIFEST} has lost its `default` line, which names the chapter that you are on.\n\
             Put `default = [\"CHAPTER\"]` back under [features]."
            )
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_value_changes() {
        let before = "\u{feff}[features]\r\n# é\r\ndefault = [\r\n 'a',\r\n] # mine\r\na = []\r\n";
        let after = "\u{feff}[features]\r\n# é\r\ndefault = [\"b\"] # mine\r\na = []\r\n";
        assert_eq!(super::set(before, "b").unwrap(), after);
    }
}
