//! Sharing a few scratch buffers among many steps, as a compiler shares registers.

use crate::work::{Program, Term};

/// Returns, for each step, the number of the scratch buffer that holds a block of its results.
///
/// A step that is stored writes straight to its output, and gets `None`. Any other holds its slot
/// until the last step that uses it is done, or, if none does, until it is done itself. So no step
/// writes to a slot that it reads. Slots are numbered from 0, and there are as few as can be.
pub fn assign_slots(program: &Program) -> Vec<Option<usize>> {
    // exercise: fusion/slots
    let steps = &program.steps;
    // For each slot, the last step that needs what it holds.
    let mut needed_until: Vec<usize> = Vec::new();
    let assign = |index: usize| {
        if program.stores.iter().any(|store| store.step == index) {
            return None;
        }
        let last_use = steps
            .iter()
            .rposition(|step| step.terms.contains(&Term::Step(index)));
        let free = needed_until.iter().position(|&until| until < index);
        let slot = free.unwrap_or(needed_until.len());
        needed_until.resize(needed_until.len().max(slot + 1), 0);
        needed_until[slot] = last_use.unwrap_or(index);
        Some(slot)
    };
    (0..steps.len()).map(assign).collect()
    // end exercise
}
