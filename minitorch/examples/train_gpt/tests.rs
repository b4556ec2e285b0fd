use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs, thread};

use minitorch::checkpoint::Checkpoint;

use crate::options::Options;
use crate::run::{CHECKPOINT, CURVE, Run};

const TINY: &str = "--steps 60 --batch 3 --context 7 --width 12 --layers 1 --heads 3 --lr 0.03";
/// Set in a copy of the test that is to be killed.
const VICTIM: &str = "MINITORCH_TEST_VICTIM";
/// A run seeds the one generator, so tests take turns.
static GENERATOR: Mutex<()> = Mutex::new(());

/// A scratch folder, with a text in it.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("text"),
        "a stride is a step, não? ".repeat(9),
    )
    .unwrap();
    folder
}

/// The first of two equal flags counts, so `flags` overrule the tiny settings.
fn options(folder: &Path, out: &str, flags: &str) -> Options {
    let words = flags
        .split_whitespace()
        .chain(TINY.split(' '))
        .map(PathBuf::from);
    let paths = [
        "--text".into(),
        folder.join("text"),
        "--out".into(),
        folder.join(out),
    ];
    let args = words.chain(paths).map(Into::into).collect();
    Options::parse(&mut pico_args::Arguments::from_vec(args)).unwrap()
}

fn finish(options: &Options) -> Vec<f64> {
    let mut run = Run::open(options).unwrap();
    (run.step()..options.steps)
        .map(|_| run.advance().unwrap())
        .collect()
}

#[test]
fn a_run_that_is_killed_again_and_again_has_the_losses_of_one_that_never_stops() {
    if let Some(folder) = env::var_os(VICTIM) {
        let options = options(Path::new(&folder), "killed", "--resume --save-every 1");
        let mut run = Run::open(&options).unwrap();
        while run.step() < options.steps {
            let loss = run.advance().unwrap();
            eprintln!("{} {loss}", run.step());
        }
        return;
    }
    let _turn = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = folder();
    let folder = folder.path();
    let expected = finish(&options(folder, "whole", ""));
    assert!(
        expected[59] < expected[0] / 2.0,
        "it should learn: {expected:?}"
    );

    Run::open(&options(folder, "killed", "")).unwrap();
    for moment in 0..12 {
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .args(["killed_again", "--nocapture"])
            .env(VICTIM, folder);
        let mut victim = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(victim.stderr.take().unwrap()).lines();
        let first = lines.next();
        thread::sleep(Duration::from_micros(1300 * moment));
        victim.kill().and_then(|()| victim.wait()).unwrap();

        if let Some(line) = first.map(Result::unwrap) {
            let (step, loss) = line.split_once(' ').unwrap();
            assert_eq!(
                loss,
                expected[step.parse::<usize>().expect(&line) - 1].to_string()
            );
        }
        Checkpoint::load(folder.join("killed").join(CHECKPOINT)).unwrap();
    }
    let rest = finish(&options(folder, "killed", "--resume"));
    assert_eq!(rest, expected[60 - rest.len()..]);
    let [whole, killed] = ["whole", "killed"].map(|out| {
        let tensors = Checkpoint::load(folder.join(out).join(CHECKPOINT))
            .unwrap()
            .tensors;
        tensors
            .values()
            .map(|it| it.to_scalars().unwrap())
            .collect::<Vec<_>>()
    });
    assert!(whole == killed, "the last checkpoints differ");

    Run::open(&options(folder, "killed", "--resume"))
        .unwrap()
        .export()
        .unwrap();
    let [whole, killed] =
        ["whole", "killed"].map(|out| fs::read_to_string(folder.join(out).join(CURVE)).unwrap());
    assert!(
        whole.contains("training loss") && whole == killed,
        "the loss curves differ"
    );
}

#[test]
fn bad_input_is_refused_and_the_checkpoint_is_kept() {
    let _turn = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = folder();
    let folder = folder.path();
    let refusal = |out, flags| {
        Run::open(&options(folder, out, flags))
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal("run", "--resume").contains("start without --resume"));
    assert!(refusal("run", "--context 99").contains("smaller --context"));
    assert!(refusal("run", "--heads 5").contains("5 heads cannot share a width of 12"));

    finish(&options(folder, "run", "--steps 1"));
    let path = folder.join("run").join(CHECKPOINT);
    let saved = fs::read(&path).unwrap();
    assert!(refusal("run", "").contains("Go on with --resume"));
    assert!(refusal("run", "--resume --heads 2").contains("--heads 3, not 2"));
    fs::write(folder.join("text"), "another text ".repeat(9)).unwrap();
    assert!(refusal("run", "--resume").contains("has --text"));
    assert_eq!(fs::read(&path).unwrap(), saved);

    fs::write(&path, &saved[..saved.len() - 1]).unwrap();
    assert!(refusal("run", "--resume").contains("truncated"));
    Checkpoint::default().save(&path).unwrap();
    assert!(refusal("run", "--resume").contains("not from this program"));
    fs::write(folder.join("text"), "a\0".repeat(99)).unwrap();
    assert!(refusal("new", "").contains("UTF-16"));
}

#[test]
fn the_tokenizer_takes_each_byte_as_its_own_token() {
    let tokenizer: minitorch_hub::Tokenizer = crate::text::tokenizer().parse().unwrap();
    let text = " não\u{ad}\t\r\n日本 ~\u{7f}🙂";
    let tokens = tokenizer.encode(text, false).unwrap();
    assert_eq!(
        tokens.get_ids(),
        Vec::from_iter(text.bytes().map(u32::from))
    );
    assert_eq!(tokenizer.decode(tokens.get_ids(), false).unwrap(), text);
}
