//! The few counts by which rungs are compared, and the table that compares them.

use std::collections::BTreeMap;

use minitorch_sim::Counts;

/// Counts by name. One that is missing is 0.
pub type Tally = BTreeMap<String, u64>;

/// Each count's name and value, in the order of the table's rows.
fn rows(counts: Counts) -> [(&'static str, u64); 12] {
    let (loads, stores) = (counts.shared_loads, counts.shared_stores);
    let atomics = counts.global_atomics.requests + counts.shared_atomics.requests;
    [
        ("global loads", counts.global_loads.requests),
        ("sectors loaded", counts.global_loads.sectors),
        ("sectors stored", counts.global_stores.sectors),
        ("atomics", atomics),
        ("shared loads", loads.requests),
        ("shared stores", stores.requests),
        (
            "bank conflicts",
            loads.bank_conflicts + stores.bank_conflicts,
        ),
        ("divergent branches", counts.divergent_branches),
        ("barriers", counts.barriers),
        ("shuffles", counts.shuffles),
        ("matrix products", counts.matrix_products),
        ("products during a copy", counts.overlapped_products),
    ]
}

pub fn of(counts: Counts) -> Tally {
    Tally::from(rows(counts).map(|(name, count)| (name.to_owned(), count)))
}

fn names() -> [&'static str; 12] {
    rows(Counts::default()).map(|(name, _)| name)
}

fn count(tally: &Tally, name: &str) -> u64 {
    tally.get(name).copied().unwrap_or(0)
}

/// A table with a column for each tally. It leaves out the rows that are all 0.
pub fn table(columns: &[(&str, &Tally)]) -> String {
    let mut text = " ".repeat(24);
    for (heading, _) in columns {
        text += &format!("{heading:>15}");
    }
    for name in names() {
        if columns.iter().all(|(_, tally)| count(tally, name) == 0) {
            continue;
        }
        text += &format!("\n  {name:22}");
        for (_, tally) in columns {
            text += &format!("{:15}", count(tally, name));
        }
    }
    text
}

/// Says what stands out in `yours`, if anything does. Small differences are a matter of taste, and
/// so are branches, most of which a GPU's compiler removes.
pub fn remark(yours: &Tally, reference: &Tally) -> Option<String> {
    let mut names = names().to_vec();
    if names
        .iter()
        .all(|it| count(yours, it) == count(reference, it))
    {
        return Some("Your counts equal the reference's.".to_owned());
    }
    names.retain(|&it| it != "divergent branches" && count(yours, it) > 2 * count(reference, it));
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "Your kernel has far more than the reference of: {}.",
        names.join(", ")
    ))
}
