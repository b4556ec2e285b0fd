//! Carrying one file into the new course.

use anyhow::Result;

use super::answers::Answers;
use super::{additions, merge};
use crate::course::{Region, without_spacing};
use crate::workspace::edit::{Contents, marked};

/// What `file` becomes, and whether that still holds all that the learner wrote outside regions.
pub fn carry(
    file: &str,
    old: Option<&str>,
    yours: &Contents,
    new: Contents,
    answers: &Answers,
) -> Result<(Contents, bool)> {
    let fill = |skeleton: &str, new: &str| {
        let mut text = merge::close_regions(skeleton, file);
        for id in marked(new) {
            text = Region::find(&text, file, id)?.replace(&answers.code[id]);
        }
        anyhow::Ok(text)
    };
    Ok(match (old, yours, &new) {
        (Some(old), Contents::Text(yours), Contents::Text(new)) => {
            let [old_bones, your_bones, new_bones] = [old, yours, new].map(merge::skeleton);
            let mut merged = merge::merge(&old_bones, &your_bones, &new_bones, file);
            if file.ends_with(".rs") && your_bones != old_bones {
                merged = additions::restored(&old_bones, &your_bones, &merged);
            }
            // A learner who has moved a region about may leave the merge with two of it, or none.
            let is_sound = marked(&merged).count() == marked(new).count()
                && marked(yours).count() == marked(old).count();
            let (text, is_whole) = match fill(&merged, new) {
                Ok(text) if is_sound => (text, true),
                _ => (fill(&new_bones, new)?, false),
            };
            (Contents::Text(merge::saved_like(&text, yours)), is_whole)
        }
        (Some(old), Contents::Text(yours), _) => {
            let [old, yours] = [old, yours].map(|text| without_spacing(&merge::skeleton(text)));
            (new, old == yours)
        }
        (_, _, Contents::Text(text)) => {
            let new = Contents::Text(fill(&merge::skeleton(text), text)?);
            let is_whole = *yours == Contents::Absent || *yours == new;
            (new, is_whole)
        }
        // What is not text is the course's data, which no exercise changes.
        _ => (
            new,
            !matches!(yours, Contents::Text(_)) && (old.is_none() || *yours == Contents::Absent),
        ),
    })
}
