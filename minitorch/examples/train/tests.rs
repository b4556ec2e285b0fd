use std::fs;
use std::path::Path;

use minitorch::checkpoint::Checkpoint;

use crate::data::Labelled;
use crate::options::Options;
use crate::run::Run;

fn options(flags: &str, checkpoint: &Path) -> Options {
    let words = flags.split(' ').chain(["--checkpoint"]).map(Into::into);
    let args = words.chain([checkpoint.into()]).collect();
    Options::parse(&mut pico_args::Arguments::from_vec(args)).unwrap()
}

/// One whole batch and part of another, of the middle 4 by 5 pixels.
fn few_digits() -> Labelled {
    let [Labelled { images, labels }, _] = crate::digits().unwrap();
    let images = images
        .narrow(0, 0, 131)
        .and_then(|it| it.narrow(1, 2, 4)?.narrow(2, 1, 5));
    Labelled {
        images: images.unwrap(),
        labels: labels.narrow(0, 0, 131).unwrap(),
    }
}

// One test, since the runs share the generator.
#[test]
fn a_resumed_run_has_the_losses_of_one_that_never_stops_and_no_other_run_takes_its_file() {
    let (folder, digits) = (tempfile::tempdir().unwrap(), few_digits());
    let losses = |file: &str, epochs_now: usize| {
        let options = options("--model cnn --epochs 3", &folder.path().join(file));
        let mut run = Run::open(&options, &digits).unwrap();
        (0..epochs_now)
            .try_for_each(|_| run.epoch().map(drop))
            .unwrap();
        run.losses
    };
    let expected = losses("whole", 3);
    assert!(losses("parts", 0).is_empty());
    assert_eq!(losses("parts", 1), expected[..2]);
    assert_eq!(losses("parts", 2), expected);

    let path = folder.path().join("parts");
    let refusal = |flags| {
        let before = fs::read(&path).unwrap();
        let error = Run::open(&options(flags, &path), &digits).err().unwrap();
        assert_eq!(fs::read(&path).unwrap(), before);
        error.to_string()
    };
    assert!(refusal("--model mlp").contains("is from --model cnn --seed 0"));
    Checkpoint::default().save(&path).unwrap();
    assert!(refusal("--model cnn").contains("not from this program"));
}
