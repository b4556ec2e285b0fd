//! Each kernel in `tests/faults` takes a last argument that switches its one fault on or off.

use minitorch_sim::{Error, Finding};

use crate::cases::{case, cases, compilers, finding};

/// The lines of the kernel's own file that a finding points to.
fn lines(finding: &Finding) -> Vec<usize> {
    let mut lines: Vec<_> = finding
        .witnesses
        .iter()
        .filter_map(|it| it.callers.last().or(it.line.as_ref()))
        .map(|line| line.number)
        .collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

fn all_are_caught(file: &str) {
    let mut failures = Vec::new();
    for (case, compiler) in cases(file)
        .iter()
        .flat_map(|case| compilers().iter().map(move |it| (case, it)))
    {
        let name = format!("{} with {}", case.kernel, compiler.version());
        match case.run(compiler, &["bool=true"]) {
            Err(Error::Finding(it))
                if format!("{:?}", it.fault) == case.verdict && lines(&it) == case.marked_lines => {
            }
            Err(other) => failures.push(format!(
                "{name}: expected {} at {:?}, got {other}",
                case.verdict, case.marked_lines
            )),
            Ok(_) => failures.push(format!("{name}: not caught")),
        }
        failures.extend(
            case.run(compiler, &["bool=false"])
                .err()
                .map(|it| format!("{name}, corrected: {it}")),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn memory() {
    if crate::cases::must_skip() {
        return;
    }
    all_are_caught("faults/memory.cu");
}

#[test]
fn races() {
    if crate::cases::must_skip() {
        return;
    }
    all_are_caught("faults/races.cu");
}

#[test]
fn control() {
    if crate::cases::must_skip() {
        return;
    }
    all_are_caught("faults/control.cu");
}

#[test]
fn pipeline() {
    if crate::cases::must_skip() {
        return;
    }
    all_are_caught("faults/pipeline.cu");
}

#[test]
fn a_finding_names_the_element_block_and_thread() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        // Row 7 is the first to start at 84, and is row 1 of the third block.
        let found =
            finding(case("faults/memory.cu", "wrong_row_length").run(compiler, &["bool=true"]));
        assert_eq!(
            found.message,
            "there is no element 84 of `out` (84 elements of 4 bytes)"
        );
        assert_eq!(
            (found.witnesses[0].block, found.witnesses[0].thread),
            ([0, 0, 1], [0, 1, 0])
        );

        let found = finding(
            case("faults/races.cu", "reverse_without_barrier").run(compiler, &["bool=true"]),
        );
        let both: Vec<_> = found
            .witnesses
            .iter()
            .map(|it| (it.thread[0], it.action))
            .collect();
        assert_eq!(both, [(32, "writes"), (31, "reads")]);
        assert!(
            found.message.contains("element 32 of shared `tile`"),
            "{found}"
        );
    }
}
