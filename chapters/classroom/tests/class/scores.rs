//! From records to points and ranks.

use minitorch_classroom::build::checked::Mark;
use minitorch_classroom::class::{Card, Evidence, Examined, Status};
use minitorch_grader::outcome::{Cause, Failure, Flag, Outcome};

use crate::support::{NAIVE, Published, examined, member, record, register, rubric, timed};

fn result(examined: Examined) -> (Status, Option<f64>) {
    let (rubric, member) = (rubric(), member(0, "Ada"));
    let card = Card::new(&rubric, &member, Some(record(Evidence::Examined(examined))));
    (card.status, card.score())
}

#[test]
fn marks_for_speed_fall_in_a_line_between_the_thresholds() {
    // A quarter of the reference's speed is a third of the way from an eighth to a half.
    for (slowdown, score) in [
        (0.3, 100.0),
        (2.0, 100.0),
        (4.0, 80.0),
        (8.0, 70.0),
        (500.0, 70.0),
    ] {
        assert!(
            (result(timed(slowdown)).1.unwrap() - score).abs() < 1e-9,
            "{slowdown}"
        );
    }
}

#[test]
fn a_wrong_kernel_earns_nothing_for_speed() {
    let mut fails_its_tests = timed(0.1);
    fails_its_tests.checked.tests[0].mark = Mark::Failed;
    assert_eq!(
        result(fails_its_tests.clone()),
        (Status::Graded, Some(20.0))
    );
    fails_its_tests.trials.clear();
    assert!(fails_its_tests.untimed(&rubric()).is_empty());

    let failure = Failure {
        cause: Cause::Wrong,
        message: "c[0, 0] is wrong".to_owned(),
    };
    assert_eq!(
        result(examined(Outcome::Failed(failure))),
        (Status::Graded, Some(70.0))
    );
}

#[test]
fn noise_calls_for_a_regrade_only_where_points_were_lost() {
    let (rubric, member) = (rubric(), member(0, "Ada"));
    for (slowdown, is_noisy, is_named) in
        [(4.0, true, true), (1.0, true, false), (4.0, false, false)]
    {
        let mut work = timed(slowdown);
        for trial in work.trials.values_mut() {
            let Outcome::Timed(timing) = &mut trial.outcome else {
                unreachable!()
            };
            timing.flags.extend(is_noisy.then_some(Flag::Noisy));
        }
        let card = Card::new(&rubric, &member, Some(record(Evidence::Examined(work))));
        assert_eq!(
            card.may_have_lost_to_noise(),
            is_named,
            "{slowdown}, {is_noisy}"
        );
    }
}

#[test]
fn private_tests_share_their_points() {
    let mut work = timed(1.0);
    work.checked.tests[2].mark = Mark::Failed;
    assert_eq!(result(work), (Status::Graded, Some(90.0)));
}

#[test]
fn a_fault_of_the_machine_is_never_a_zero() {
    let busy = examined(Outcome::Ungraded {
        reason: "the GPU is busy".to_owned(),
    });
    let unreached = Examined {
        trials: Default::default(),
        ..timed(1.0)
    };
    for work in [&busy, &unreached] {
        assert_eq!(result(work.clone()), (Status::Ungraded, None));
        assert_eq!(work.untimed(&rubric()).len(), 1);
    }
    let mut skipped = timed(1.0);
    skipped.checked.tests[1].mark = Mark::Skipped;
    assert!(skipped.is_short_of_tests(&rubric()));
    assert_eq!(result(skipped), (Status::Ungraded, None));
}

#[test]
fn a_part_without_points_holds_nobody_up() {
    let (mut rubric, member) = (rubric(), member(0, "Ada"));
    rubric.parts[2].points = 0.0;
    let busy = examined(Outcome::Ungraded {
        reason: "the GPU is busy".to_owned(),
    });
    assert_eq!(
        Card::new(&rubric, &member, Some(record(Evidence::Examined(busy)))).score(),
        Some(70.0)
    );
}

#[test]
fn likeness_to_the_reference_is_flagged_and_costs_nothing() {
    let copied = Examined {
        like_reference: vec!["cpu-gemm/naive".to_owned()],
        ..timed(1.0)
    };
    let class = Published::new(
        &register(vec![member(0, "Ada")]),
        &[Evidence::Examined(copied)],
    );
    let row = "Ada,graded,100,50,20,30,,,like the reference: cpu-gemm/naive,,,,,s0";
    assert_eq!(class.read("grades.csv").lines().nth(1), Some(row));
}

#[test]
fn results_closer_than_their_noise_tie_and_ties_do_not_chain() {
    let slowdowns = [
        ("e", 4.0),
        ("c", 1.08),
        ("a", 1.0),
        ("f", 4.1),
        ("b", 1.04),
        ("g", 6.0),
        ("d", 1.5),
    ];
    let members = slowdowns
        .iter()
        .zip(0..)
        .map(|((name, _), number)| member(number, name));
    let evidence = slowdowns.map(|(_, slowdown)| Evidence::Examined(timed(slowdown)));
    let report = Published::new(&register(members.collect()), &evidence).read("report.html");

    let after = |row: &str, mark| {
        row.split_once(mark)
            .unwrap()
            .1
            .split('<')
            .next()
            .unwrap()
            .to_owned()
    };
    let rows = report.lines().filter(|line| line.starts_with("<tr><td"));
    let ranks: Vec<_> = rows
        .map(|row| after(row, "\">") + &after(row, "\"name\">"))
        .collect();
    assert_eq!(ranks, ["=1a", "=1b", "3c", "4d", "=5e", "=5f", "7g"]);
}

#[test]
fn a_disturbed_time_never_replaces_a_clean_one_of_the_same_files() {
    let trial = |examined: Examined| examined.trials[NAIVE].clone();
    let mut noisy = trial(timed(4.0));
    let Outcome::Timed(timing) = &mut noisy.outcome else {
        unreachable!()
    };
    timing.flags.push(Flag::Noisy);
    let busy = trial(examined(Outcome::Ungraded {
        reason: "the GPU is busy".to_owned(),
    }));
    for (again, score) in [(noisy, 100.0), (busy, 100.0), (trial(timed(8.0)), 70.0)] {
        let mut work = timed(1.0);
        work.earlier_trials = std::mem::take(&mut work.trials);
        work.add_trial(NAIVE, again);
        assert_eq!(result(work).1, Some(score));
    }
}

#[test]
fn noise_is_no_question_of_integrity() {
    let mut work = timed(1.0);
    for trial in work.trials.values_mut() {
        let Outcome::Timed(timing) = &mut trial.outcome else {
            unreachable!()
        };
        timing.flags = vec![Flag::Noisy, Flag::AbovePeak];
    }
    let (rubric, member) = (rubric(), member(0, "Ada"));
    let card = Card::new(&rubric, &member, Some(record(Evidence::Examined(work))));
    assert_eq!(card.noise_flags(), [NAIVE]);
    assert_eq!(
        card.integrity_flags(),
        ["cpu-gemm/naive: faster than this machine's limit"]
    );
}
