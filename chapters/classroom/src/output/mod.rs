//! The files that an instructor takes away.

pub mod feedback;
mod gradebooks;
mod gradescope;
mod report;
mod sheets;
pub mod text;
mod uploads;

use std::fs;

use anyhow::Result;
pub use gradescope::results as gradescope_results;
use minitorch_coursework::workspace::disk::write;

use crate::class::folder::unless_absent;
use crate::class::{Card, Folder, Register, adjustments};

/// Writes every output for `cards`. Returns what the instructor should know of them.
pub fn publish(folder: &Folder, register: &Register, cards: &mut [Card]) -> Result<Vec<String>> {
    folder.extend_history(register, cards)?;
    let history = folder.history()?;
    for card in cards.iter_mut() {
        card.history = history
            .iter()
            .filter(|it| it.key == card.member.key)
            .cloned()
            .collect();
    }
    let cards = &*cards;
    let (root, rubric) = (folder.root(), &register.rubric);
    write(&root.join("grades.csv"), sheets::grades(rubric, cards)?)?;
    let mut warnings = gradebooks::write(root, rubric, cards)?;
    write(&root.join("history.csv"), sheets::history(&history)?)?;
    if !root.join(adjustments::FILE).exists() {
        write(
            &root.join(adjustments::FILE),
            adjustments::HEADINGS.join(",") + "\n",
        )?;
    }
    write(&root.join("report.html"), report::render(register, cards))?;

    // A student may have left the class, or lost their score, since these were last written.
    for stale in ["feedback", "gradescope"].map(|name| root.join(name)) {
        unless_absent(fs::remove_dir_all(&stale), &stale)?;
    }
    for card in cards {
        let key = &card.member.key;
        write(
            &root.join(format!("feedback/{key}.txt")),
            feedback::letter(rubric, card),
        )?;
        if let Some(results) = gradescope::results(rubric, card).filter(|_| card.score().is_some())
        {
            write(
                &root.join(format!("gradescope/{key}/results.json")),
                results,
            )?;
        }
    }
    warnings.extend(uploads::write(root, rubric, cards)?);
    Ok(warnings)
}
