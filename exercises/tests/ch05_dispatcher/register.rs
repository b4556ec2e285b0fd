use super::*;

fn idle() -> Kernel {
    Arc::new(|_| Ok(Outputs::new()))
}

fn filled(table: &Table) -> Vec<Key> {
    Key::ALL
        .iter()
        .copied()
        .filter(|&key| table.get(key).is_some())
        .collect()
}

#[test]
fn fills_the_slot_of_each_key() {
    for keys in all_subsets() {
        let (case, table) = (case!("the slots filled for {keys:?}"), Table::default());
        case.ok(table.register(set(&keys), idle()));
        case.equal(keys, filled(&table));
    }
}

#[test]
fn a_clash_changes_nothing() {
    let case = case!("Cuda, then Cpu, Cuda and Meta at once")
        .advice("Look at all the slots before you fill any.");
    let table = Table::default();
    case.ok(table.register(Cuda.into(), idle()));
    case.refused(table.register(KeySet::BACKENDS, idle()), &["Cuda"]);
    case.equal(vec![Cuda], filled(&table));
}

#[test]
fn other_slots_keep_their_kernels() {
    let table = Table::default();
    let kernels = [(Meta, idle()), (Cpu, idle())];
    let case = case!("one kernel at Meta, then another at Cpu");
    for (key, kernel) in &kernels {
        case.ok(table.register((*key).into(), kernel.clone()));
    }
    for (key, kernel) in &kernels {
        let is_there = table.get(*key).is_some_and(|it| Arc::ptr_eq(it, kernel));
        case.require(
            is_there,
            format!("the given kernel at {key:?}"),
            "another, or none",
        );
    }
}
