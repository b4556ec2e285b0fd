//! An assignment of 100 points, and records for it.

use std::fs;
use std::path::Path;

use minitorch_classroom::build::checked::{Checked, Mark, Tested};
use minitorch_classroom::class::{
    Evidence, Examined, Folder, Kind, Member, Part, Record, Register, Rubric, Thresholds, Trial,
};
use minitorch_classroom::output;
use minitorch_classroom::student::Student;
use minitorch_grader::outcome::{Hardware, Outcome, Time, Timing};
use minitorch_process::sandbox::Protection;
use tempfile::TempDir;

pub const NAIVE: &str = "cpu-gemm/naive";
pub const PLAN: &str = "a plan";

/// Full marks within twice the reference's time, and none beyond eight times.
pub fn rubric() -> Rubric {
    let part = |id: &str, points, kind| Part {
        id: id.to_owned(),
        points,
        kind,
    };
    let speed = Kind::Speed(Thresholds {
        full_marks_within: 2.0,
        no_marks_beyond: 8.0,
    });
    let parts = vec![
        part(NAIVE, 50.0, Kind::Exercise),
        part("private", 20.0, Kind::Private),
        part(NAIVE, 30.0, speed),
    ];
    Rubric {
        title: "Homework 1".to_owned(),
        parts,
        ..Rubric::default()
    }
}

pub fn member(number: usize, name: &str) -> Member {
    let (lms_id, email) = (
        format!("{}", 700 + number),
        format!("s{number}@example.edu"),
    );
    let student = Student {
        lms_id,
        email,
        ..Student::named(name)
    };
    Member {
        key: format!("s{number}"),
        student,
        submitted: true,
        ..Member::default()
    }
}

/// Work that passes every test, and has this outcome of timing.
pub fn examined(outcome: Outcome) -> Examined {
    let passed = |id: &str| Tested {
        id: id.to_owned(),
        mark: Mark::Passed,
        message: String::new(),
    };
    let tests = [NAIVE, "private/a::one", "private/a::two"]
        .map(passed)
        .to_vec();
    let hardware = Hardware {
        name: "Zen".to_owned(),
        bytes_per_second: 4e10,
        flops_per_second: 3e11,
    };
    let trial = Trial {
        outcome,
        hardware: Some(hardware),
        protection: Some(Protection::Landlock),
    };
    Examined {
        checked: Checked {
            tests,
            ..Checked::default()
        },
        trials: [(NAIVE.to_owned(), trial)].into(),
        ..Examined::default()
    }
}

/// Right work that takes `slowdown` times as long as the reference's 2 ms, for 16 MFLOP.
pub fn timed(slowdown: f64) -> Examined {
    let time = |seconds| Time {
        seconds,
        noise: 0.004,
        calls: 20,
    };
    let (student, reference) = (time(slowdown * 2e-3), time(2e-3));
    let timing = Timing {
        student,
        reference,
        vendor: None,
        flops: 16e6,
        bytes: 48e4,
        flags: vec![],
    };
    examined(Outcome::Timed(timing))
}

pub fn record(evidence: Evidence) -> Record {
    Record {
        plan: PLAN.to_owned(),
        source: "c0ffee11".to_owned(),
        evidence,
    }
}

pub fn register(members: Vec<Member>) -> Register {
    let plan = PLAN.to_owned();
    Register {
        rubric: rubric(),
        plan,
        members,
        ..Register::default()
    }
}

/// Stores a class in `root`. `evidence` is for the whole class, in order.
pub fn store(root: &Path, register: &Register, evidence: &[Evidence]) -> Folder {
    let folder = Folder::create(root).unwrap();
    folder.set_register(register).unwrap();
    for (member, evidence) in register.members.iter().zip(evidence) {
        folder
            .set_record(&member.key, &record(evidence.clone()))
            .unwrap();
    }
    folder
}

pub struct Published {
    pub root: TempDir,
    pub warnings: Vec<String>,
}

impl Published {
    pub fn new(register: &Register, evidence: &[Evidence]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = store(root.path(), register, evidence);
        let warnings = output::publish(
            &folder,
            register,
            &mut folder
                .cards(register, &folder.adjustments().unwrap())
                .unwrap(),
        )
        .unwrap();
        Self { root, warnings }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.path().join(file)).unwrap()
    }
}
