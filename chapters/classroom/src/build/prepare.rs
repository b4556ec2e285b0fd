//! Building the reference and the starter, once for a plan.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use minitorch_coursework::verdict::Monitor;
use minitorch_coursework::verdict::cargo::Build;
use minitorch_coursework::verdict::sentinel::Sentinel;
use minitorch_coursework::workspace::disk;
use minitorch_grader::timer::{Lock, WORKER};
use minitorch_process::sandbox::{self, Protection};
use serde::{Deserialize, Serialize};

use super::examine::keep_worker;
use super::layout::Layout;
use super::site::{self, Site};
use super::testing::{self, Proof};
use super::{Builder, plain_errors, python};
use crate::build::checked::Mark;

/// What something was built from, and when.
#[derive(Deserialize, Serialize)]
struct Stamp {
    key: u64,
    at: SystemTime,
}

#[derive(Deserialize, Serialize)]
struct Prepared {
    stamp: Stamp,
    proof: Proof,
}

impl Stamp {
    fn now(key: u64) -> Self {
        Self {
            key,
            at: SystemTime::now(),
        }
    }

    /// A build from the future would look newer than any submission.
    fn holds_for(&self, key: u64) -> bool {
        self.key == key && self.at <= SystemTime::now()
    }
}

impl<'a> Builder<'a> {
    pub(super) fn prepare(
        layout: Layout<'a>,
        work: &Path,
        reference: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        let protection = if layout.is_for_class {
            Protection::for_grading()?
        } else {
            Protection::choose()?
        };
        let site = Site::open(work, protection, layout.has_python)?;
        let mut builder = Self {
            layout,
            site,
            proof: Proof::default(),
        };
        let (key, record) = (builder.key(), work.join("prepared.json"));
        builder.take_snapshot(monitor)?;
        let is_valid = |it: &Prepared| it.stamp.holds_for(key);
        builder.proof = match disk::read_json(&record).ok().flatten().filter(is_valid) {
            Some(Prepared { proof, .. }) => proof,
            None => {
                site::remove(&record)?;
                let proof = builder.prove_reference(monitor)?;
                let prepared = Prepared {
                    stamp: Stamp::now(key),
                    proof,
                };
                disk::write_json(&record, &prepared)?;
                prepared.proof
            }
        };
        fs::create_dir_all(reference)?;
        if work.join(WORKER).is_file() {
            // Another shard may be running the one that is there.
            let draft = tempfile::NamedTempFile::new_in(reference)?.into_temp_path();
            fs::copy(work.join(WORKER), &draft)?;
            draft.persist(reference.join(WORKER))?;
        }
        Ok(builder)
    }

    fn starter_key(&self) -> u64 {
        let (
            Layout {
                reference,
                starter,
                is_for_class,
                ..
            },
            site,
        ) = (&self.layout, &self.site);
        // An autograder may be set up under one sandbox, and run under another.
        let is_confined = site.protection != Protection::Limits;
        let mut hasher = DefaultHasher::new();
        if *is_for_class { starter } else { reference }
            .files()
            .for_each(|it| it.hash(&mut hasher));
        (
            self.layout.targets(),
            &site.root,
            &site.toolchain.version,
            is_confined,
        )
            .hash(&mut hasher);
        hasher.finish()
    }

    fn key(&self) -> u64 {
        let Layout {
            reference,
            private_tests,
            assigned,
            ..
        } = &self.layout;
        let mut hasher = DefaultHasher::new();
        (self.starter_key(), private_tests).hash(&mut hasher);
        reference.files().for_each(|file| file.hash(&mut hasher));
        if self.layout.is_for_class {
            assigned
                .iter()
                .for_each(|(_, exercise)| exercise.id.hash(&mut hasher));
            // These decide which tests can run.
            let has_simulator = minitorch_sim::Compiler::host().is_ok();
            (
                std::env::var_os("MINITORCH_CUDA"),
                sandbox::has_gpu(),
                has_simulator,
                &self.site.python,
            )
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    fn prove_reference(&self, monitor: &Monitor) -> Result<Proof> {
        let (layout, site, sentinel) = (&self.layout, &self.site, Sentinel::new());
        monitor.say("Building the reference, which takes a few minutes the first time".to_owned());
        site.forget()?;
        site::remove(&site.work.join(WORKER))?;
        site.fetch(&layout.with_sentinel(&layout.reference, &sentinel)?)?;
        let mut build = compiled(
            "the reference",
            site.cargo(&layout.targets(), false, monitor),
        )?;
        keep_worker(&build, &site.work)?;
        let private = compiled(
            "a private test",
            self.compile_private_tests(&sentinel, monitor),
        )?;
        build.tests.extend(private.tests);
        site::remove(&site.controls())?;
        fs::create_dir(site.controls())?;
        for (target, program) in build.tests.iter().filter(|(target, _)| *target != WORKER) {
            fs::copy(program, site.controls().join(target))?;
        }
        if layout.has_python {
            fs::copy(
                python::extension(&site.products()),
                python::extension(&site.controls()),
            )?;
        }

        let mut groups = testing::list(layout, site, &build, &sentinel, monitor)?;
        let _turn = (sandbox::has_gpu() && !groups.is_empty())
            .then(Lock::gpu)
            .transpose()?;
        let results = testing::run(site, &Vec::from_iter(&groups), &build, &sentinel, monitor)?;
        if let Some(failed) = results.tests.iter().find(|it| it.mark == Mark::Failed) {
            ensure!(
                results.last_failure.is_some(),
                "{} cannot be graded: {}\nAssign that exercise too, or test without it.",
                failed.id,
                failed.message
            );
            bail!(
                "the reference itself fails {}, so no one was graded:\n{}\n{SANDBOX_ADVICE}",
                failed.id,
                failed.message
            );
        }
        groups
            .iter_mut()
            .for_each(|group| group.leave_out(&results.skipped));
        let uses_gpu = results.backend.is_some_and(|it| !it.contains("simulator"));
        Ok(Proof {
            groups,
            sentinel,
            uses_gpu,
        })
    }

    /// Builds the starter in an empty folder, so that no student's build begins with a solution in
    /// it, of this assignment or of one that was graded here before.
    fn take_snapshot(&self, monitor: &Monitor) -> Result<()> {
        let (layout, site) = (&self.layout, &self.site);
        let (key, record) = (self.starter_key(), site.work.join("snapshot.json"));
        let earlier = disk::read_json::<Stamp>(&record).ok().flatten();
        if !layout.is_for_class || earlier.is_some_and(|it| it.holds_for(key)) {
            return Ok(());
        }
        monitor.say("Building the starter, which takes a few minutes the first time".to_owned());
        site::remove(&record)?;
        site.discard_builds()?;
        site.fetch(&layout.with_sentinel(&layout.starter, &Sentinel::new())?)?;
        compiled("the starter", site.cargo(&layout.targets(), false, monitor))?;
        site.take_snapshot()?;
        disk::write_json(&record, &Stamp::now(key))
    }
}

const SANDBOX_ADVICE: &str =
    "The sandbox hides your home folder, so install compilers and libraries for the whole system.";

fn compiled(what: &str, build: Result<Build>) -> Result<Build> {
    let build = build.with_context(|| format!("cannot build {what}. {SANDBOX_ADVICE}\n"))?;
    ensure!(
        build.errors.is_empty(),
        "{what} does not compile:\n{}",
        plain_errors(&build.errors).concat()
    );
    Ok(build)
}
