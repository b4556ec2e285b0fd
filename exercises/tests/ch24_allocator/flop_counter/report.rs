//! Sections, and the table.

use exercises::case;

use super::interface::FlopCounter;
use super::my_counter::new_counter;
use super::{mm, random, require_counts};

/// Counts 10 FLOPs of `mm` outside any section, 20 in `net`, and in `net.head` 40 and 80. There is
/// also a `bmm` of 10 FLOPs in `head`, and a section with nothing to count.
fn counted() -> Box<dyn FlopCounter> {
    let counter = new_counter();
    let result = counter.count(&mut || {
        counter.section("net", &mut || {
            counter.section("head", &mut || mm(4))?;
            mm(2)?;
            counter.section("head", &mut || mm(8))
        })?;
        counter.section("idle", &mut || random(&[3]).exp().map(drop))?;
        let mut batched = || random(&[1, 1, 1]).bmm(&random(&[1, 1, 5])).map(drop);
        counter.section("head", &mut batched)?;
        mm(1)
    });
    case!("sections inside sections").ok(result);
    counter
}

#[track_caller]
fn check_table(counter: &dyn FlopCounter, expected: &[&str]) {
    let table = counter.table();
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = table.lines().map(line).collect();
    case!("the table\n{table}").equal(
        expected.to_vec(),
        lines.iter().map(String::as_str).collect(),
    );
}

#[test]
fn a_call_belongs_to_every_open_section() {
    let case = case!("the sections of `counted`, in report.rs");
    let counter = counted();
    require_counts(
        &case,
        &*counter,
        "",
        &[("aten::bmm", 10), ("aten::mm", 150)],
    );
    require_counts(&case, &*counter, "net", &[("aten::mm", 140)]);
    require_counts(&case, &*counter, "net.head", &[("aten::mm", 120)]);
    require_counts(&case, &*counter, "head", &[("aten::bmm", 10)]);
    require_counts(&case, &*counter, "idle", &[]);
}

#[test]
fn a_longer_name_is_another_section() {
    let case = case!("the sections `layer1` and `layer10`, one after the other");
    let counter = new_counter();
    case.ok(counter.count(&mut || {
        counter.section("layer1", &mut || mm(2))?;
        counter.section("layer10", &mut || mm(3))
    }));
    require_counts(&case, &*counter, "layer1", &[("aten::mm", 20)]);
    require_counts(&case, &*counter, "layer", &[]);
}

#[test]
fn the_table_lists_each_section_and_its_operators() {
    let counter = counted();
    // This makes the total 200, so that no percentage needs rounding.
    counter.count(&mut || mm(4)).unwrap();
    let expected = [
        "total 200 100.0%",
        "aten::mm 190 95.0%",
        "aten::bmm 10 5.0%",
        "head 10 5.0%",
        "aten::bmm 10 5.0%",
        "net 140 70.0%",
        "aten::mm 140 70.0%",
        "net.head 120 60.0%",
        "aten::mm 120 60.0%",
    ];
    check_table(&*counter, &expected);
}

#[test]
fn equal_counts_are_in_alphabetical_order() {
    let counter = new_counter();
    for operator in ["aten::sin", "aten::exp", "aten::neg"] {
        counter.set_formula(operator, |_, _| 1);
    }
    counter
        .count(&mut || random(&[3]).sin()?.exp()?.neg().map(drop))
        .unwrap();
    let expected = [
        "total 3 100.0%",
        "aten::exp 1 33.3%",
        "aten::neg 1 33.3%",
        "aten::sin 1 33.3%",
    ];
    check_table(&*counter, &expected);
}

#[test]
fn an_empty_table_has_its_first_line() {
    check_table(&*new_counter(), &["total 0 0.0%"]);
}
