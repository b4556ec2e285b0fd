//! Students who write their own right answers.
//!
//! `answers/` has several forms of each exercise, divided by `----`, the more popular first. In a
//! form, `«a¦b»` is a choice of wording, and `$role` is a name that the author chooses.

use std::hash::{DefaultHasher, Hash, Hasher};

use minitorch_coursework::course::Exercise;

const ANSWERS: [(&str, &str); 2] = [
    ("cpu-gemm", include_str!("answers/cpu-gemm.txt")),
    ("strides", include_str!("answers/strides.txt")),
];

/// Each role, with other names for it. No name is here twice, and none is a parameter's.
const NAMES: [&str; 25] = [
    "i r ii",
    "j col jj",
    "p l kk",
    "v u vi",
    "x first lhs",
    "y second rhs",
    "at idx pos",
    "sum acc total",
    "sums accs totals",
    "out dst result",
    "row line cur",
    "left a_part from_a",
    "right b_part from_b",
    "start begin base",
    "end last limit",
    "stop until bottom",
    "step inc jump",
    "count num amount",
    "size len extent",
    "part sub piece",
    "span depth range",
    "zero nothing init",
    "adds add keep",
    "helper each apply",
    "pad unused spare",
];

/// Whoever writes a piece of work. Two authors share nothing but the forms to choose from.
#[derive(Clone, Copy, Hash)]
pub struct Author {
    pub seed: u64,
    pub number: usize,
}

impl Author {
    /// Returns a number below `count`, which is always the same for one author and one `question`.
    pub fn choose(self, question: &str, count: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        (self, question).hash(&mut hasher);
        (hasher.finish() % count as u64) as usize
    }

    /// Returns a right answer.
    pub fn answer(self, exercise: &Exercise) -> String {
        self.name_things(&self.draft(exercise))
    }

    /// Returns a right answer that still has roles in place of names.
    pub fn draft(self, exercise: &Exercise) -> String {
        let forms = forms(exercise);
        // The least of two draws gives the first of five forms to a third of the class.
        let draws =
            ["one", "two"].map(|draw| self.choose(&format!("{} {draw}", exercise.id), forms.len()));
        let mut rest = forms[draws[0].min(draws[1])];
        let mut code = String::new();
        while let Some((before, after)) = rest.split_once('«') {
            let (choice, after) = after.split_once('»').unwrap();
            let wordings: Vec<_> = choice.split('¦').collect();
            code += before;
            code += wordings[self.choose(choice, wordings.len())];
            rest = after;
        }
        code += rest;
        if self.choose("spells out +=", 5) == 0 {
            code = code.lines().map(|line| spell_out(line) + "\n").collect();
        }
        code
    }

    pub fn name_things(self, draft: &str) -> String {
        let mut pieces = draft.split('$');
        let mut code = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let length = piece
                .find(|it: char| !it.is_ascii_lowercase())
                .unwrap_or(piece.len());
            let (role, rest) = piece.split_at(length);
            let names = NAMES
                .iter()
                .find(|it| it.split(' ').next() == Some(role))
                .expect(role);
            code += names.split(' ').nth(self.choose(role, 3)).unwrap();
            code += rest;
        }
        code
    }
}

fn forms(exercise: &Exercise) -> Vec<&'static str> {
    let (_, answers) = ANSWERS
        .iter()
        .find(|it| exercise.id.starts_with(it.0))
        .unwrap();
    let heading = format!("{}\n", exercise.name());
    let forms = answers
        .split("==== ")
        .find_map(|it| it.strip_prefix(&heading));
    forms
        .expect("each required exercise has answers")
        .split("----\n")
        .collect()
}

/// Turns the statement `x += y;` into `x = x + y;`.
fn spell_out(line: &str) -> String {
    match line.split_once(" += ") {
        Some((target, term)) if !target.contains('|') => {
            format!("{target} = {} + {term}", target.trim_start())
        }
        _ => line.to_owned(),
    }
}

/// Returns `source`'s answer as `copier` hands it in: with other names, with comments, with doubled
/// semicolons, and padded with statements that do nothing.
pub fn copy(source: Author, copier: Author, exercise: &Exercise) -> String {
    const PADDING: [&str; 5] = [
        "let _$pad = 3 * 7;",
        "let $pad = [0_u8; 4];\nlet _$pad = $pad.len() + 1;",
        "if false {\n    unreachable!();\n}",
        "debug_assert!(usize::BITS >= 32);",
        "// I worked this out on paper.",
    ];
    let mut code = String::new();
    for (number, line) in source.draft(exercise).lines().enumerate() {
        code += line;
        if line.ends_with(';') && !line.contains("return") {
            code += ";\n";
            code += PADDING[copier.choose(&format!("{} {number}", exercise.id), PADDING.len())];
        }
        code += "\n";
    }
    copier.name_things(&code)
}
