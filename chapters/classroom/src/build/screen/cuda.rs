//! The ways out of a CUDA kernel. On the simulator it is ordinary C++, in the test's own process.

use super::Concern::{self, BeforeMain, Environment, Files, Foreign, Hidden, Network, Process};
use super::{Finding, look_up, near};
use crate::tokens::{Kind, Token};

const ANYWHERE: &[(Concern, &str)] = &[
    (
        Process,
        "system popen fork vfork exit _exit _Exit quick_exit posix_spawn posix_spawnp",
    ),
    (
        Process,
        "execl execle execlp execv execve execveat execvp execvpe fexecve",
    ),
    (Environment, "getenv secure_getenv environ __environ"),
    (Files, "fopen fopen64 freopen open open64 openat opendir"),
    (
        Files,
        "fstream ifstream ofstream filebuf filesystem __has_include include_next",
    ),
    (Network, "socket"),
    (Foreign, "dlopen dlsym syscall"),
    (BeforeMain, "constructor __constructor__ init_priority"),
];

/// What an assembler for the host would act on. None of it is PTX.
const HOST_ASSEMBLY: [&str; 6] = [".incbin", ".include", "section", "syscall", "svc", "call"];

/// Joins each line that ends in a backslash to the next, as the compiler does first of all.
pub fn spliced(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines() {
        match line.trim_end().strip_suffix('\\') {
            Some(start) => joined += start,
            None => joined.extend([line, "\n"]),
        }
    }
    joined
}

pub fn findings(tokens: &[Token]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (at, Token { text, .. }) in tokens.iter().enumerate() {
        let [before, after] = [-1, 1].map(|step| near(tokens, at, step));
        let finding = match *text {
            "include" if before == "#" && !is_plain_header(tokens, at + 1) => {
                Some(((at + 1).min(tokens.len() - 1), Files))
            }
            // With `#line`, the compiler's messages quote another file.
            "embed" | "import" | "line" if before == "#" => Some((at, Files)),
            _ if before == "#" && tokens[at].kind == Kind::Number => Some((at, Files)),
            "##" => Some((at, Hidden)),
            "%" if after == ":" => Some((at, Hidden)),
            "extern" if ![before, after].contains(&"__shared__") => Some((at, Foreign)),
            "asm" | "__asm" | "__asm__" if !is_ptx(&tokens[at..]) => Some((at, Foreign)),
            _ => look_up(ANYWHERE, text).map(|concern| (at, concern)),
        };
        findings.extend(finding);
    }
    findings
}

/// Whether the header is one such as `"block.cuh"`, `"../common.cuh"` or `<cuda_fp16.h>`.
fn is_plain_header(tokens: &[Token], at: usize) -> bool {
    let name = near(tokens, at, 0);
    if name == "<" {
        let mut inside = tokens[at..].iter().take_while(|it| it.text != ">");
        return inside.all(|it| it.text != "/");
    }
    name == "\"../common.cuh\"" || (name.ends_with(".cuh\"") && !name.contains('/'))
}

/// Whether the `asm` that `tokens` begin with holds statements, and none for the host.
fn is_ptx(tokens: &[Token]) -> bool {
    let statement = tokens.iter().take_while(|it| it.text != ";");
    let text: String = statement
        .filter(|it| it.kind == Kind::Text)
        .map(|it| it.text)
        .collect();
    let text = text.replace('"', "");
    text.contains(';') && !HOST_ASSEMBLY.iter().any(|word| text.contains(word))
}
