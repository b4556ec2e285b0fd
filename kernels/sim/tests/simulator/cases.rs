//! The kernels under `tests/`, each with a comment that says how to run it and what to expect.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use minitorch_sim::{Argument, Compiler, Error, Finding, Kernel, Launch, Result, Source, Trial};

/// Those of g++ and clang++ that this machine has.
pub fn compilers() -> &'static [Compiler] {
    static FOUND: LazyLock<Vec<Compiler>> = LazyLock::new(|| {
        let skip = |name| {
            writeln!(
                std::io::stderr(),
                "skipped: simulator with {name}: it is not installed"
            )
        };
        let find = |name| Compiler::new(name).map_err(|_| skip(name)).ok();
        ["g++", "clang++"].into_iter().filter_map(find).collect()
    });
    &FOUND
}

/// Returns whether there is no compiler at all, and if so reports the current test as skipped.
pub fn must_skip() -> bool {
    if compilers().is_empty() {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let line = format!("\nskipped: {test}: it needs g++ or clang++\n");
        // Past the harness, which would capture `eprint!`.
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    compilers().is_empty()
}

/// A kernel below a comment like `// Race: --grid 1 --block 64 --arg out:f32[64]`.
#[derive(Clone)]
pub struct Case {
    pub verdict: String,
    pub kernel: String,
    /// The lines that end in `// here`, since the kernel before.
    pub marked_lines: Vec<usize>,
    pub arguments: Vec<String>,
    launch: Launch,
    source: Source,
}

pub fn cases(file: &str) -> Vec<Case> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(file);
    let (text, source) = (
        std::fs::read_to_string(&path).unwrap(),
        Source::read(&path).unwrap(),
    );
    let (mut cases, mut heads, mut marked_lines) = (Vec::new(), Vec::new(), Vec::new());
    let mut kernel = None;
    for (line, number) in text.lines().zip(1..) {
        heads.extend(
            line.strip_prefix("// ")
                .and_then(|it| it.split_once(": --grid ")),
        );
        marked_lines.extend(line.ends_with("// here").then_some(number));
        if line.starts_with("__global__") {
            kernel = line
                .split(' ')
                .find(|it| it.contains('(') && !it.starts_with("__"));
        }
        if line == "}" && kernel.is_some() || line.starts_with("__global__") && line.ends_with('}')
        {
            let name = kernel.take().unwrap().split('(').next().unwrap();
            let marked_lines = std::mem::take(&mut marked_lines);
            cases.extend(heads.drain(..).map(|(verdict, options)| {
                let (launch, arguments) = parse(options);
                let (verdict, kernel) = (verdict.to_owned(), name.to_owned());
                Case {
                    verdict,
                    kernel,
                    marked_lines: marked_lines.clone(),
                    arguments,
                    launch,
                    source: source.clone(),
                }
            }));
        }
    }
    assert_eq!(
        cases.len(),
        text.matches(": --grid ").count(),
        "a case in {file} was not understood"
    );
    cases
}

pub fn case(file: &str, kernel: &str) -> Case {
    cases(file)
        .into_iter()
        .find(|case| case.kernel == kernel)
        .unwrap()
}

fn parse(options: &str) -> (Launch, Vec<String>) {
    let (launch, arguments) = options.split_once(" --arg ").unwrap();
    let words: Vec<_> = launch.split(' ').collect();
    let sizes = |text: &str| {
        let mut sizes = text.split(',').map(|size| size.parse().unwrap());
        [(); 3].map(|()| sizes.next().unwrap_or(1))
    };
    let shared = words.get(4).map_or(0, |bytes| bytes.parse().unwrap());
    (
        Launch::new(sizes(words[0]), sizes(words[2])).shared(shared),
        arguments.split(' ').map(str::to_owned).collect(),
    )
}

impl Case {
    /// Runs it with `more` after its own arguments.
    pub fn run(&self, compiler: &Compiler, more: &[&str]) -> Result<Trial> {
        let specs = self
            .arguments
            .iter()
            .map(String::as_str)
            .chain(more.iter().copied());
        let arguments: Vec<Argument> = specs.map(|spec| spec.parse().unwrap()).collect();
        Trial::run(
            &Kernel::compile_with(compiler, &self.source, &self.kernel)?,
            self.launch,
            &arguments,
        )
    }

    #[track_caller]
    pub fn pass(&self, compiler: &Compiler, more: &[&str]) -> Trial {
        self.run(compiler, more)
            .unwrap_or_else(|error| panic!("{}:\n{error}", compiler.version()))
    }
}

#[track_caller]
pub fn finding<T>(result: Result<T>) -> Finding {
    match result {
        Err(Error::Finding(finding)) => *finding,
        Err(other) => panic!("expected a finding, but got: {other}"),
        Ok(_) => panic!("expected a finding, but there was none"),
    }
}

pub fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| f32::from_ne_bytes(word).into())
        .collect()
}
