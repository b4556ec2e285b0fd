use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use crate::sandbox::{Said, Sandbox};

#[test]
fn the_book_is_written_with_its_includes_but_not_over_other_files() {
    let sandbox = Sandbox::empty();
    for _ in 0..2 {
        sandbox.run("book --out site", 0);
    }
    Said(sandbox.read("site/chapters/01-sums.html")).has("Adds two numbers");
    sandbox.run("book --out .", 2).has("nothing was written");
}

#[test]
fn a_broken_include_is_an_error() {
    let course = Sandbox::course();
    course.edit("book/src/chapters/01-sums.md", ":add", ":subtract");
    course
        .run("book --out site", 2)
        .has("01-sums.md:4")
        .has("`subtract`");
}

#[test]
fn the_server_gives_out_pages_and_nothing_else() {
    let course = Sandbox::course();
    let mut server = course
        .command("book --port 0")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    let address = first.split('/').nth(2).unwrap();
    let manifest = course
        .root
        .join("Cargo.toml")
        .to_str()
        .unwrap()
        .replace(' ', "%20")
        .replace('ë', "%C3%AB");
    let paths = [
        "",
        "chapters/02-means.html?x=1",
        "../book/book.toml",
        "%2e%2e/Cargo.toml",
        &manifest,
    ];
    let [front, page, outside @ ..] = paths.map(|path| {
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET /{path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        Said(response)
    });
    server.kill().and_then(|()| server.wait()).unwrap();

    assert!(address.starts_with("127.0.0.1:"));
    front.has("200 OK").has("text/html");
    page.has("<title>Means");
    for response in outside {
        response.has("404 Not Found");
    }
}
