use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};

use crate::sandbox::{ADD_STUB, SUMS, Sandbox};

const PATIENCE: Duration = Duration::from_secs(60);

/// Watch mode on a pseudo-terminal.
struct Terminal {
    runner: Child,
    keyboard: File,
    device: File,
    output: Receiver<Vec<u8>>,
}

impl Terminal {
    fn open(workspace: &Sandbox) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        pty::grantpt(&keyboard)
            .and_then(|()| pty::unlockpt(&keyboard))
            .unwrap();
        let name = pty::ptsname(&keyboard, []).unwrap().into_string().unwrap();
        let device = File::options().read(true).write(true).open(name).unwrap();
        let end = || device.try_clone().unwrap();
        let mut command = workspace.command("");
        let runner = command
            .env("NO_COLOR", "1")
            .stdin(end())
            .stdout(end())
            .spawn()
            .unwrap();

        let (mut screen, (sender, output)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while screen
                .read(&mut chunk)
                .is_ok_and(|n| n > 0 && sender.send(chunk[..n].to_vec()).is_ok())
            {}
        });
        Self {
            runner,
            keyboard,
            device,
            output,
        }
    }

    #[track_caller]
    fn shows(&self, words: &str) {
        let mut seen = Vec::new();
        while !String::from_utf8_lossy(&seen).contains(words) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(chunk) => seen.extend(chunk),
                Err(_) => panic!("no `{words}` in:\n{:?}", String::from_utf8_lossy(&seen)),
            }
        }
    }

    #[track_caller]
    fn answers(&mut self, key: &str, words: &str) {
        self.keyboard.write_all(key.as_bytes()).unwrap();
        self.shows(words);
    }

    #[track_caller]
    fn ends_restored(&mut self, status: i32) {
        self.shows("\x1b[?1049l");
        assert_eq!(self.runner.wait().unwrap().code(), Some(status));
        assert!(
            tcgetattr(&self.device)
                .unwrap()
                .local_modes
                .contains(LocalModes::ECHO)
        );
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.runner.kill().and_then(|()| self.runner.wait());
    }
}

#[test]
fn saves_and_keys_lead_through_a_chapter() {
    let workspace = Sandbox::workspace("");
    let mut terminal = Terminal::open(&workspace);
    terminal.shows("sums/add is not solved yet");
    terminal.answers("h", "a nudge");
    terminal.answers("l", "locked");
    workspace.edit(SUMS, ADD_STUB, "a + b");
    terminal.shows("sums/add-all is not solved yet");
    workspace.run("solution sums/add-all --apply", 0);
    terminal.shows("Count your change");
    terminal.shows("divide by zero");
    terminal.answers("p", "✓ sums/add-all");
    terminal.keyboard.write_all(b"q").unwrap();
    terminal.ends_restored(0);
}

#[test]
fn a_signal_restores_the_terminal_and_stops_a_running_test() {
    let workspace = Sandbox::workspace("");
    let code = r#"std::fs::write("pid", std::process::id().to_string()).unwrap(); loop {}"#;
    workspace.edit(SUMS, ADD_STUB, code);
    let mut terminal = Terminal::open(&workspace);
    terminal.shows("Testing");
    let pid = (0..PATIENCE.as_millis()).find_map(|_| {
        thread::sleep(Duration::from_millis(1));
        Pid::from_raw(
            std::fs::read_to_string(workspace.root.join("exercises/pid"))
                .ok()?
                .parse()
                .ok()?,
        )
    });
    kill_process(Pid::from_child(&terminal.runner), Signal::TERM).unwrap();
    terminal.ends_restored(130);
    assert!(test_kill_process(pid.unwrap()).is_err());
}

#[test]
fn a_change_that_stopped_halfway_is_on_the_screen() {
    let workspace = Sandbox::workspace("");
    workspace.run("skip", 0);
    let record = workspace.root.join(".minitorch/local/undo/1.json");
    std::fs::rename(&record, record.with_extension("begun")).unwrap();
    let mut terminal = Terminal::open(&workspace);
    terminal.shows("stopped halfway");
    terminal.keyboard.write_all(b"q").unwrap();
    terminal.ends_restored(0);
}
