//! Doubts across runs into one folder of results.

use std::fs;

use minitorch_classroom::class::{Member, Register};
use minitorch_classroom::intake::{Guide, carry_doubts};

use crate::case::Case;
use crate::submission;

const ROSTER: &str = "Name,ID\nAda,101\nBo,102\nCy,103";

/// The class after a run on `uploads` alone.
fn run(case: &Case, uploads: &[&str], earlier: &[Member]) -> Vec<Member> {
    let _ = fs::remove_dir_all(case.download());
    for name in uploads {
        case.add(name, submission(name));
    }
    let members = case
        .class()
        .entries
        .into_iter()
        .map(|entry| entry.member)
        .collect();
    let mut register = Register {
        members,
        ..Register::default()
    };
    let earlier = carry_doubts(&mut register.members, earlier, &Guide::default());
    register.absorb(&earlier, &[], &[], |_| None);
    register.members
}

fn doubted(members: &[Member]) -> Vec<&str> {
    members
        .iter()
        .filter(|it| it.doubt.is_some())
        .map(|it| it.key.as_str())
        .collect()
}

#[test]
fn a_late_arrival_does_not_turn_a_possible_teammate_into_a_zero() {
    let case = Case::new(ROSTER, &[]);
    let first = run(&case, &["red_101_50_a.zip"], &[]);
    assert_eq!(doubted(&first), ["bo", "cy"]);
    assert_eq!(doubted(&run(&case, &["cy_103_60_a.zip"], &first)), ["bo"]);
}

#[test]
fn only_the_whole_download_clears_the_doubts_of_an_anonymous_one() {
    let case = Case::new(ROSTER, &[]);
    let first = run(&case, &["anon_a_50_a.zip", "anon_b_51_a.zip"], &[]);
    let alone = run(&case, &["cy_103_60_a.zip"], &first);
    assert_eq!(doubted(&alone), ["ada", "anon-a", "anon-b", "bo"]);

    let named = run(&case, &["ada_101_50_a.zip", "bo_102_51_a.zip"], &first);
    assert_eq!((named.len(), doubted(&named).len()), (3, 0));
}
