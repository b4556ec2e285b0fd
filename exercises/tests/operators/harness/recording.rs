//! Reading the files in `recorded/operators`, whose README describes them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use minitorch::dispatch::Operator;
use minitorch::{ErrorKind, dispatcher};

use super::argument::{Argument, Input};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/recorded/operators");

/// What PyTorch did with one operator.
pub struct Recording {
    pub family: String,
    pub schema: String,
    pub samples: Vec<Sample>,
}

/// One call.
pub struct Sample {
    /// The arguments as the file has them.
    pub call: String,
    pub arguments: Vec<Argument>,
    pub expected: Result<Success, Refusal>,
}

#[derive(Default)]
pub struct Success {
    pub outputs: Vec<Output>,
    /// The place of a tensor among those of the call, and its gradient.
    pub gradients: Vec<(usize, Numbers)>,
    /// Likewise, the gradients of those gradients. Only samples at the edges have them.
    pub second_gradients: Vec<(usize, Numbers)>,
}

pub struct Output {
    pub like: Input,
    pub is_view: bool,
    pub elements: Elements,
}

pub enum Elements {
    Unspecified,
    Exactly(Numbers),
    /// Pairs of a value and the share of the elements that are no larger.
    Distributed(Numbers),
}

/// Numbers with commas between them. They stay text, which holds an `i64` and an `f64` alike.
pub type Numbers = Arc<str>;

pub struct Refusal {
    pub kind: ErrorKind,
    /// Whether only the elements reveal the error.
    pub is_from_elements: bool,
}

impl Recording {
    pub fn name(&self) -> &str {
        self.schema.split('(').next().unwrap()
    }

    /// Returns the name without its namespace, its overload or the mark of a write in place.
    pub fn stem(&self) -> &str {
        self.name()
            .split_once("::")
            .unwrap()
            .1
            .split('.')
            .next()
            .unwrap()
            .trim_end_matches('_')
    }

    pub fn operator(&self) -> Arc<Operator> {
        dispatcher()
            .find(self.name())
            .expect("the operator is declared")
    }

    /// Returns whether this run replays the recording.
    pub fn is_chosen(&self) -> bool {
        matches_filter(self) && self.is_current()
    }

    /// Returns whether the operator is declared as it was when it was recorded.
    fn is_current(&self) -> bool {
        dispatcher()
            .find(self.name())
            .is_some_and(|found| found.schema().to_string() == self.schema)
    }

    /// Returns each argument's type, as in `Tensor(a!)` or `int[1]?`.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        let list = self
            .schema
            .split_once('(')
            .unwrap()
            .1
            .split_once(") -> ")
            .unwrap()
            .0;
        let declarations = list.split(", ").map(|text| text.split('=').next().unwrap());
        declarations.filter_map(|text| Some(text.rsplit_once(' ')?.0))
    }
}

pub fn all() -> &'static [Recording] {
    static ALL: LazyLock<Vec<Recording>> = LazyLock::new(|| {
        let paths = fs::read_dir(FOLDER)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let mut families: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == "txt"))
            .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
            .filter(|name| name != "inputs")
            .collect();
        families.sort();
        families
            .iter()
            .flat_map(|family| read_family(family))
            .collect()
    });
    &ALL
}

/// Returns the names, of operators or families, to which the environment narrows the run.
pub fn filter() -> Option<String> {
    env::var("MINITORCH_OPERATORS")
        .ok()
        .filter(|names| !names.is_empty())
}

pub fn is_chosen(full_name: &str) -> bool {
    let saved = all().iter().find(|saved| saved.name() == full_name);
    saved.is_none_or(matches_filter)
}

/// Returns the recordings to replay.
pub fn chosen() -> Vec<&'static Recording> {
    let chosen: Vec<_> = all().iter().filter(|saved| saved.is_chosen()).collect();
    assert!(
        !chosen.is_empty(),
        "MINITORCH_OPERATORS names no recorded operator or family"
    );
    chosen
}

fn matches_filter(saved: &Recording) -> bool {
    let names = [
        saved.stem(),
        saved.name().trim_start_matches("aten::"),
        &saved.family,
    ];
    filter().is_none_or(|wanted| wanted.split(',').any(|name| names.contains(&name.trim())))
}

/// Returns a file's text after the line that gives its format.
pub fn read(name: &str) -> String {
    let text = fs::read_to_string(Path::new(FOLDER).join(format!("{name}.txt"))).unwrap();
    let (format, rest) = text.split_once('\n').unwrap_or_default();
    assert_eq!(
        format.trim_end(),
        "format 1",
        "{name}.txt has another format; record it again"
    );
    rest.to_owned()
}

pub fn read_family(family: &str) -> Vec<Recording> {
    read_file(family, family)
}

pub fn read_file(family: &str, name: &str) -> Vec<Recording> {
    let mut recordings: Vec<Recording> = Vec::new();
    let mut above = HashMap::new();
    for line in read(name).lines().filter(|line| !line.is_empty()) {
        if line.contains("::") {
            let family = family.to_owned();
            let schema = line.to_owned();
            recordings.push(Recording {
                family,
                schema,
                samples: Vec::new(),
            });
            continue;
        }
        let recording = recordings.last_mut().expect("a schema comes first");
        let (call, outcome) = line.split_once(" -> ").expect("a sample has an arrow");
        let arguments = call
            .split(' ')
            .zip(recording.types())
            .map(Argument::parse)
            .collect();
        let expected = parse_outcome(outcome, &mut above);
        recording.samples.push(Sample {
            call: call.to_owned(),
            arguments,
            expected,
        });
    }
    recordings
}

/// `above` holds the last list of numbers seen in each place of a line, for the ditto marks.
fn parse_outcome(text: &str, above: &mut HashMap<usize, Numbers>) -> Result<Success, Refusal> {
    if let Some((name, note)) = text.split_once("Error") {
        let kind = match name {
            "Index" => ErrorKind::Index,
            "Value" => ErrorKind::Value,
            "Type" => ErrorKind::Type,
            "NotImplemented" => ErrorKind::NotImplemented,
            _ => ErrorKind::Runtime,
        };
        return Err(Refusal {
            kind,
            is_from_elements: note == " from-elements",
        });
    }
    let mut success = Success::default();
    let mut places = 0..;
    for word in text.split_whitespace() {
        let (head, numbers) = match word.split_once(['=', '%']) {
            None => (word, None),
            Some((head, numbers)) => {
                let last = above.entry(places.next().unwrap()).or_default();
                if numbers != "\"" {
                    *last = numbers.into();
                }
                (head, Some(last.clone()))
            }
        };
        if let Some(place) = head.strip_prefix('d') {
            let (gradients, place) = match place.strip_prefix('d') {
                Some(place) => (&mut success.second_gradients, place),
                None => (&mut success.gradients, place),
            };
            gradients.push((place.parse().unwrap(), numbers.unwrap()));
            continue;
        }
        let elements = match numbers {
            None => Elements::Unspecified,
            Some(numbers) if word.contains('%') => Elements::Distributed(numbers),
            Some(numbers) => Elements::Exactly(numbers),
        };
        let like = Input::parse(head.trim_start_matches('&'));
        success.outputs.push(Output {
            like,
            is_view: head.starts_with('&'),
            elements,
        });
    }
    Ok(success)
}
