//! The class that `class sample` makes up.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use minitorch_classroom::assignment::Assignment;
use minitorch_classroom::class::{Evidence, Examined, Given, Register};
use minitorch_classroom::{likeness, sample};
use minitorch_coursework::workspace::handout;

use crate::likeness::COURSE;
use crate::support::{member, register, store};

/// Returns the text of `paths` in each zip of `folder`.
fn unzip(folder: &Path, paths: &[&String]) -> Vec<BTreeMap<String, String>> {
    let mut class = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let mut zip = zip::ZipArchive::new(fs::File::open(entry.unwrap().path()).unwrap()).unwrap();
        let mut read = |path| std::io::read_to_string(zip.by_name(path).unwrap()).unwrap();
        class.push(
            paths
                .iter()
                .map(|&path| (path.clone(), read(path)))
                .collect(),
        );
    }
    class
}

#[test]
fn made_up_students_are_not_flagged_as_copies_of_each_other() {
    let starter = handout::starter(&COURSE).unwrap();
    for (chapter, students) in [("cpu-gemm", 6), ("cpu-gemm", 10), ("cuda-reduction", 6)] {
        let root = tempfile::tempdir().unwrap();
        let text = format!("format = 1\ntitle = 'A'\nchapters.{chapter} = 10\n");
        let assignment = Assignment::parse(&COURSE, text, root.path()).unwrap();
        sample::write(&COURSE, &assignment, students, root.path()).unwrap();

        let mut given = BTreeMap::new();
        for (_, exercise) in assignment.exercises(&COURSE) {
            let [starter, reference] =
                [&starter, &COURSE.sources].map(|it| it.text(&exercise.file).unwrap().to_owned());
            given.insert(exercise.file.clone(), Given { starter, reference });
        }
        let code = unzip(
            &root.path().join("submissions"),
            &Vec::from_iter(given.keys()),
        );
        let members = (0..code.len())
            .map(|number| member(number, "A student"))
            .collect();
        let register = Register {
            given,
            ..register(members)
        };
        let examined = |code| {
            Evidence::Examined(Examined {
                code,
                ..Examined::default()
            })
        };
        let evidence: Vec<_> = code.into_iter().map(examined).collect();
        let cards = store(&root.path().join("out"), &register, &evidence)
            .cards(&register, &Default::default())
            .unwrap();
        let pairs = likeness::pairs(&register, &cards);
        assert!(
            pairs.iter().all(|pair| !pair.is_flagged),
            "{chapter}, {students}: {pairs:?}"
        );
    }
}
