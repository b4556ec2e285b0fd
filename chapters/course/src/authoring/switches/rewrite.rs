//! Putting switches into Rust source. It is formatted, so indentation shows where a block ends.

use crate::course::{Marker, Region};

/// `text` with `region` turned into a `match` among `answers`, unless it cannot be: it holds whole
/// items, say, or its function must have one body.
pub fn region(text: &str, region: &Region, switch: usize, answers: &[&str]) -> Option<String> {
    let lines: Vec<_> = text.lines().collect();
    let indent = region.indent();
    let is_outside = |line: &&str| !line.trim().is_empty() && depth(line) < indent.len();
    let start = region.line - 2;
    let end = start + 1 + region.code().lines().count();
    let opened = lines[..start].iter().rposition(is_outside)?;
    let closed = end + lines[end..].iter().position(is_outside)?;
    // Each arm gets the rest of the block too, which may use the names that the answer binds.
    let rest = &lines[end + 1..closed];
    if !opens_statements(&lines[..=opened]) || rest.iter().any(|it| Marker::parse(it).is_some()) {
        return None;
    }

    let mut arms = vec![format!("{indent}match ::switches::position({switch}) {{")];
    for (position, answer) in answers.iter().enumerate() {
        arms.push(format!("{indent}{position} => {{"));
        arms.extend(answer.lines().map(|line| format!("{indent}{line}")));
        arms.extend(rest.iter().map(|&line| line.to_owned()));
        arms.push(format!("{indent}}}"));
    }
    arms.push(format!("{indent}_ => unreachable!(),\n{indent}}}"));
    Some(
        [
            lines[..start].join("\n"),
            arms.join("\n"),
            lines[closed..].join("\n"),
        ]
        .join("\n")
            + "\n",
    )
}

/// Whether the last of `lines` opens a block of statements, in which a `match` can stand.
fn opens_statements(lines: &[&str]) -> bool {
    let last = lines[lines.len() - 1];
    let continues = |line: &str| {
        [")", "{", ">", "where"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let begins = |line: &&str| depth(line) == depth(last) && !continues(line.trim_start());
    let header = lines[lines.iter().rposition(begins).unwrap_or(0)..].join(" ");
    let header = header.trim();
    let is_flow = ["for ", "while ", "loop ", "if ", "} else "].map(|it| header.starts_with(it));
    let has_one_body = header.contains("const fn ") || header.contains("-> impl ");
    let is_function = header.contains("fn ") && !has_one_body;
    header.ends_with('{') && (is_function || is_flow.contains(&true) || header.ends_with("| {"))
}

/// `text` with each statement that a chapter's feature guards also guarded by that chapter's switch.
pub fn registrations(text: &str, switch_of: impl Fn(&str) -> Option<usize>) -> String {
    let (mut gated, mut lines) = (String::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        gated.extend([line, "\n"]);
        let switch = lines
            .peek()
            .and_then(|next| switch_of(guard_of_statement(line, next)?));
        let Some(switch) = switch else { continue };
        gated += &format!("if ::switches::position({switch}) == 0 {{\n");
        for inner in lines.by_ref() {
            gated.extend([inner, "\n"]);
            if depth(inner) == depth(line) && inner.ends_with([';', '}']) {
                break;
            }
        }
        gated += "};\n";
    }
    gated
}

/// The feature that `line` asks for, if `next` is code to run rather than a name to add.
pub fn guard_of_statement<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let feature = line
        .trim()
        .strip_prefix("#[cfg(feature = \"")?
        .strip_suffix("\")]")?;
    let adds_name = ["use ", "mod ", "pub", "fn "].map(|it| next.trim_start().starts_with(it));
    (depth(line) > 0 && !adds_name.contains(&true)).then_some(feature)
}

/// `text` with each read of a field called `text` passed through `switches::splice`.
pub fn kernel_reads(text: &str) -> String {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut spliced, mut done) = (String::new(), 0);
    for (at, field) in text.match_indices(".text") {
        let end = at + field.len();
        let start = text[..at]
            .trim_end_matches(|it| is_name(it) || it == '.')
            .len();
        if (done..at).contains(&start) && !text[end..].starts_with(|it| is_name(it) || it == '(') {
            spliced.extend([
                &text[done..start],
                "::switches::splice(",
                &text[start..end],
                ")",
            ]);
            done = end;
        }
    }
    spliced + &text[done..]
}

fn depth(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::essence;

    fn switched(opening: &str, rest: &str) -> Option<String> {
        let text = format!("{opening}\n    // exercise: a/b\n    // end exercise\n{rest}}}\n");
        let found = Region::find(&text, "a.rs", "a/b").unwrap();
        region(&text, &found, 7, &["x;", "y;"]).map(|text| essence(&text))
    }

    #[test]
    fn each_arm_runs_the_rest_of_the_block() {
        let expected = "fn f() { match ::switches::position(7) {
            0 => { x; z } 1 => { y; z } _ => unreachable!(), } }";
        assert_eq!(switched("fn f() {", "    z\n"), Some(essence(expected)));
    }

    #[test]
    fn only_statements_are_switched() {
        for opening in [
            "fn f(\n    a: u8,\n) -> u8 {",
            "fn f<T>()\nwhere\n    T: Copy,\n{",
        ] {
            assert!(switched(opening, "").is_some(), "{opening}");
        }
        for opening in [
            "impl A {",
            "const fn f() {",
            "fn f() -> impl A {",
            "const A: B = &[",
        ] {
            assert_eq!(switched(opening, ""), None, "{opening}");
        }
    }

    #[test]
    fn statements_are_gated_and_imports_are_not() {
        let cfg = "    #[cfg(feature = \"a\")]";
        let text =
            format!("{cfg}\n    use a;\n{cfg}\n    f(|| {{\n        g();\n    }});\n    h();");
        let expected = format!(
            "{cfg} use a; {cfg} if ::switches::position(3) == 0 {{ f(|| {{ g(); }}); }}; h();"
        );
        assert_eq!(
            essence(&registrations(&text, |_| Some(3))),
            essence(&expected)
        );
    }

    #[test]
    fn fields_are_spliced_and_methods_are_not() {
        assert_eq!(
            kernel_reads("f(self.source.text, a.text(), a.texts)"),
            "f(::switches::splice(self.source.text), a.text(), a.texts)"
        );
    }
}
