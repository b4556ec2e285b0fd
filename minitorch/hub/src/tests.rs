use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use crate::download::Hub;

const COMMIT: &str = "200 OK\r\nX-Repo-Commit: abc123\r\nContent-Length: 0\r\n\r\n";
const WHOLE: &str = "200 OK\r\nContent-Length: 5\r\n\r\nwhole";
const CUT: &str = "200 OK\r\nContent-Length: 99\r\n\r\nbroken off";
const STALLED: &str = "200 OK\r\nContent-Length: 99\r\n\r\nand then silence";
const FILES: [&str; 2] = ["config.json", "weights"];

/// A hub that gives these answers in turn, and then hangs up on every request.
fn hub(cache: &Path, answers: &'static [&str]) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (number, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
            BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .find(String::is_empty);
            if let Some(answer) = answers.get(number) {
                let answer = answer.replacen("\r\n", "\r\nConnection: close\r\n", 1);
                stream
                    .write_all(format!("HTTP/1.1 {answer}").as_bytes())
                    .unwrap();
            }
            if answers.get(number) == Some(&STALLED) {
                // Keeps the connection open.
                std::mem::forget(stream);
            }
        }
    });
    let agent = ureq::Agent::config_builder().proxy(None).build().into();
    Hub {
        url,
        cache: hf_hub::Cache::new(cache.into()),
        agent,
        patience: Duration::from_secs(60),
    }
}

#[test]
fn a_stalled_download_is_given_up() {
    let cache = tempfile::tempdir().unwrap();
    let patience = Duration::from_millis(200);
    let hub = Hub {
        patience,
        ..hub(cache.path(), &[COMMIT, STALLED])
    };
    let error = format!("{:#}", hub.folder("a/b", &FILES).unwrap_err());
    assert!(
        error.contains("try again") && error.contains("nothing arrived"),
        "{error}"
    );
}

#[test]
fn a_broken_download_is_made_again_and_then_needs_no_network() {
    let cache = tempfile::tempdir().unwrap();
    let fetch = |answers| hub(cache.path(), answers).folder("a/b", &FILES);
    assert!(
        fetch(&[COMMIT, WHOLE, CUT])
            .unwrap_err()
            .to_string()
            .contains("try again")
    );
    let folder = fetch(&[WHOLE]).unwrap();
    assert_eq!(fs::read_to_string(folder.join("weights")).unwrap(), "whole");
    let entries = fs::read_dir(&folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".lock", "config.json", "weights"]);
    assert_eq!(fetch(&[]).unwrap(), folder);
}

#[test]
fn a_model_that_cannot_be_had_is_explained() {
    let cache = tempfile::tempdir().unwrap();
    let refusal = |answers| {
        hub(cache.path(), answers)
            .folder("a/b", &FILES)
            .unwrap_err()
    };
    assert!(
        refusal(&[])
            .to_string()
            .contains("is not in the cache, and")
    );
    assert!(
        refusal(&["404 Not Found\r\n\r\n"])
            .to_string()
            .contains("Check the name")
    );
    assert!(refusal(&[WHOLE]).to_string().contains("names no commit"));
    let refusal = crate::folder("./no such folder", &FILES).unwrap_err();
    assert!(refusal.to_string().contains("there is no folder"));
}
