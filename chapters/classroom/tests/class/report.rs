//! What the report shows the instructor, and hides from everyone else.

use minitorch_classroom::class::{Evidence, Examined, Register};
use minitorch_grader::outcome::{Flag, Outcome};
use minitorch_process::sandbox::Protection;

use crate::likeness::{ANSWER, FILE, MODULE, class, naive, rename};
use crate::support::{NAIVE, Published};

const HOSTILE: &str = "</code></pre><script>alert(1)</script>";

fn examined(evidence: &mut Evidence) -> &mut Examined {
    let Evidence::Examined(examined) = evidence else {
        panic!("it was not examined")
    };
    examined
}

/// Students 0 and 1 are alike, 2 has helpers and a noisy time, and 3 is ungraded.
fn mixed_class() -> (Register, Vec<Evidence>) {
    let mut helped = naive("mine::go(a, b, c)");
    helped
        .get_mut(FILE)
        .unwrap()
        .push_str("fn beside_the_markers() {}\n");
    helped.insert(
        MODULE.to_owned(),
        format!("fn in_a_module() {{}} // {HOSTILE}\n"),
    );
    let copied = naive(&rename(ANSWER, &[("depth", "even")]));
    let (register, mut evidence) = class(vec![naive(ANSWER), copied, helped, naive("")]);
    for evidence in &mut evidence {
        examined(evidence).checked.protection = Protection::Landlock;
    }
    let trial = examined(&mut evidence[2]).trials.get_mut(NAIVE).unwrap();
    let Outcome::Timed(timing) = &mut trial.outcome else {
        panic!("it was not timed")
    };
    timing.flags.push(Flag::Noisy);
    evidence[3] = Evidence::Fault(format!("the disk is full\n{HOSTILE}"));
    (register, evidence)
}

fn report((register, evidence): &(Register, Vec<Evidence>)) -> String {
    Published::new(register, evidence).read("report.html")
}

fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let (_, rest) = report
        .split_once(&format!("<h2>{title}</h2>"))
        .expect(title);
    rest.split_once("</section>").unwrap().0
}

#[test]
fn a_students_code_and_helpers_are_beside_their_results_and_stay_text() {
    let report = report(&mixed_class());
    let work = section(&report, "Each student's work")
        .split("<details>")
        .nth(3)
        .unwrap();
    for words in [
        "Student2",
        "50 of 50",
        "mine::go(",
        "beside_the_markers",
        "in_a_module",
    ] {
        assert!(work.contains(words), "no `{words}` in {work}");
    }
    assert!(!work.contains("Rung 1"), "what was handed out is shown");
    assert!(work.contains("&lt;script&gt;") && !report.contains(HOSTILE));
}

#[test]
fn an_alike_pair_has_its_matching_lines_side_by_side() {
    let report = report(&mixed_class());
    let pairs = section(&report, "Alike pairs");
    assert_eq!(pairs.matches("<details>").count(), 1);
    for line in [
        "let depth = k - k % 2;</mark>",
        "let even = k - k % 2;</mark>",
    ] {
        assert!(pairs.contains(line), "no `{line}` in {pairs}");
    }
}

#[test]
fn integrity_flags_are_apart_from_noise_and_the_ungraded_come_first() {
    let report = report(&mixed_class());
    let named =
        |title| [0, 1, 2, 3].map(|it| section(&report, title).contains(&format!("Student{it}")));
    assert_eq!(named("Integrity flags"), [true, true, false, false]);
    assert_eq!(named("Noisy times"), [false, false, true, false]);
    assert_eq!(named("Waiting for you"), [false, false, false, true]);
    assert!(report.find("the disk is full").unwrap() < report.find("<h2>Leaderboard").unwrap());
}

#[test]
fn a_run_without_a_sandbox_is_said_at_the_top_even_if_only_the_timing_lacked_one() {
    let mut class = mixed_class();
    assert!(!report(&class).contains("without a sandbox"));
    examined(&mut class.1[0])
        .trials
        .get_mut(NAIVE)
        .unwrap()
        .protection = Some(Protection::Limits);
    class.0.anonymous = true;
    assert!(
        report(&class)
            .split_once("<main>")
            .unwrap()
            .0
            .contains("without a sandbox")
    );
}

#[test]
fn names_code_and_reasons_are_only_where_the_switch_hides_them_and_not_in_an_anonymous_report() {
    let mut class = mixed_class();
    let hidden = r#"(?s)<section class="private">.*?</section>|<span class="name">.*?</span>"#;
    let projected = regex::Regex::new(hidden)
        .unwrap()
        .replace_all(&report(&class), "")
        .into_owned();
    class.0.anonymous = true;
    for page in [projected, report(&class)] {
        for words in [
            "Student0",
            "Student3",
            "k % 2",
            "in_a_module",
            "mine.rs",
            "disk is full",
        ] {
            assert!(!page.contains(words), "`{words}`");
        }
    }
}

#[test]
fn a_huge_module_is_cut_short_with_a_word() {
    let mut code = naive(ANSWER);
    code.insert(
        MODULE.to_owned(),
        "é".repeat(100_000) + &"\nstep();".repeat(20_000),
    );
    let report = report(&class(vec![code]));
    assert!(report.contains("and 19001 more lines") && report.len() < 100_000);
}

#[test]
fn lines_that_were_handed_out_are_not_shown_as_a_match() {
    let provided = "fn provided(c: &mut [f32]) {\n    c.reverse();\n}\n";
    let mut class = mixed_class();
    class.0.given.get_mut(FILE).unwrap().starter += provided;
    for evidence in &mut class.1[..2] {
        *examined(evidence).code.get_mut(FILE).unwrap() += provided;
    }
    let report = report(&class);
    assert!(section(&report, "Alike pairs").contains("<mark") && !report.contains("c.reverse()"));
}
