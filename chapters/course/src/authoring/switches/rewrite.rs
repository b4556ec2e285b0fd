//! Putting switches into Rust source. `syn` finds the places, and the text is edited there, so that
//! comments and exercise markers stay.

use std::ops::Range;

use anyhow::Result;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprField, Macro, Member, ReturnType, Signature, Token, Type};

use super::features::{self, Guarded};
use crate::course::{Marker, Region};

/// What follows `region` in its block of statements, if a `match` can stand for the two. It cannot
/// if the region holds whole items, say, or its function must have one body.
pub fn rest_of_block<'a>(text: &'a str, region: &Region) -> Result<Option<&'a str>> {
    let mut finder = EnclosingBlock {
        region: region.bytes(),
        has_one_body: false,
        closing_brace: None,
    };
    finder.visit_file(&syn::parse_file(text)?);
    let Some(closing_brace) = finder.closing_brace else {
        return Ok(None);
    };
    let rest = &text[region.bytes_with_markers().end..closing_brace];
    let has_region = rest.lines().any(|line| Marker::parse(line).is_some());
    Ok((!has_region).then_some(rest))
}

/// `text` with `region` turned into a `match` among `answers`. Each arm gets the `rest` of the block
/// too, which may use the names that the answer binds.
pub fn region(text: &str, region: &Region, rest: &str, switch: usize, answers: &[&str]) -> String {
    let marked = region.bytes_with_markers();
    let mut switched = text[..marked.start].to_owned();
    switched += &format!("match ::switches::position({switch}) {{\n");
    for (position, answer) in answers.iter().enumerate() {
        switched += &format!("{position} => {{\n{answer}\n{rest}}}\n");
    }
    switched += "_ => unreachable!(),\n}\n";
    switched + &text[marked.end + rest.len()..]
}

/// Finds the block whose statements a region is among.
struct EnclosingBlock {
    region: Range<usize>,
    /// Whether the function being visited is `const`, or returns a type that its body decides.
    has_one_body: bool,
    closing_brace: Option<usize>,
}

impl Visit<'_> for EnclosingBlock {
    fn visit_signature(&mut self, signature: &Signature) {
        let is_opaque = match &signature.output {
            ReturnType::Type(_, result) => matches!(**result, Type::ImplTrait(_)),
            ReturnType::Default => false,
        };
        self.has_one_body = is_opaque || signature.constness.is_some();
    }

    fn visit_block(&mut self, block: &Block) {
        let Range { start, end } = self.region;
        let encloses = |outer: Range<usize>| outer.start < start && end < outer.end;
        if !encloses(block.span().byte_range()) {
            return;
        }
        let mut statements = block.stmts.iter();
        if let Some(statement) = statements.find(|it| encloses(it.span().byte_range())) {
            self.visit_stmt(statement);
        } else if !self.has_one_body {
            self.closing_brace = Some(block.brace_token.span.close().byte_range().start);
        }
    }
}

/// `text` with each statement that a chapter's feature guards also guarded by that chapter's switch.
pub fn registrations(text: &str, switch_of: impl Fn(&str) -> Option<usize>) -> Result<String> {
    let mut insertions = Vec::new();
    for guard in features::guards(text)? {
        if let Guarded::Statement(statement) = guard.guarded
            && let Some(switch) = switch_of(&guard.feature)
        {
            let condition = format!("if ::switches::position({switch}) == 0 {{ ");
            insertions.push((statement.start, condition));
            insertions.push((statement.end, " };".to_owned()));
        }
    }
    Ok(inserted(text, insertions))
}

/// `text` with each read of a field called `text` passed through `switches::splice`.
pub fn kernel_reads(text: &str) -> Result<String> {
    let mut reads = TextReads(Vec::new());
    reads.visit_file(&syn::parse_file(text)?);
    let mut insertions = Vec::new();
    for read in reads.0 {
        insertions.push((read.start, "::switches::splice(".to_owned()));
        insertions.push((read.end, ")".to_owned()));
    }
    Ok(inserted(text, insertions))
}

struct TextReads(Vec<Range<usize>>);

impl Visit<'_> for TextReads {
    fn visit_expr_field(&mut self, field: &ExprField) {
        if matches!(&field.member, Member::Named(name) if name == "text") {
            self.0.push(field.span().byte_range());
        }
        visit::visit_expr_field(self, field);
    }

    /// Most macros take expressions, as `format!` does.
    fn visit_macro(&mut self, call: &Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
    }
}

/// `text` with each string put in at its byte offset.
fn inserted(text: &str, mut insertions: Vec<(usize, String)>) -> String {
    insertions.sort_by_key(|&(offset, _)| offset);
    let mut text = text.to_owned();
    for (offset, insertion) in insertions.iter().rev() {
        text.insert_str(*offset, insertion);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::essence;

    fn switched(opening: &str, rest: &str) -> Option<String> {
        let text = format!("{opening}\n// exercise: a/b\n// end exercise\n{rest}\n");
        let found = Region::find(&text, "a.rs", "a/b").unwrap();
        let rest = rest_of_block(&text, &found).unwrap()?;
        Some(essence(&region(&text, &found, rest, 7, &["x;", "y;"])))
    }

    #[test]
    fn each_arm_runs_the_rest_of_the_block() {
        let expected = "fn f() { let é = \"}\"; match ::switches::position(7) {
            0 => { x; z } 1 => { y; z } _ => unreachable!(), } } fn g() {}";
        assert_eq!(
            switched("fn f() { let é = \"}\";", "z } fn g() {}"),
            Some(essence(expected))
        );
    }

    #[test]
    fn only_statements_are_switched() {
        for (opening, closing) in [
            ("fn f(\n    a: u8,\n) -> u8 {", "}"),
            ("fn f<T>()\nwhere\n    T: Copy,\n{", "}"),
            ("fn f() { g(|x| {", "}) }"),
            ("const fn g() {} fn f() { match x { A => {", "} } }"),
        ] {
            assert!(switched(opening, closing).is_some(), "{opening}");
        }
        for (opening, closing) in [
            ("impl A {", "}"),
            ("const fn f() {", "}"),
            ("fn f() -> impl A {", "}"),
            ("const A: B = &[", "];"),
            ("fn f() { match x {", "} }"),
        ] {
            assert_eq!(switched(opening, closing), None, "{opening}");
        }
    }

    #[test]
    fn statements_are_gated_and_imports_are_not() {
        let cfg = "#[cfg(feature = \"a\")]";
        let gate = "if ::switches::position(3) == 0";
        let text = format!("fn f() {{ {cfg} use a; {cfg} f(|| {{ {cfg} g(); }}); h(); }}");
        let expected = format!(
            "fn f() {{ {cfg} use a; {gate} {{ {cfg} f(|| {{ {gate} {{ {cfg} g(); }}; }}); }}; h(); }}"
        );
        assert_eq!(registrations(&text, |_| Some(3)).unwrap(), expected);
    }

    #[test]
    fn fields_are_spliced_and_methods_are_not() {
        let text = "fn f() { g(self\n.source.text, a.text(), a.texts, m!(\"a.text\", b.text)) }";
        let expected = "fn f() { g(::switches::splice(self\n.source.text), a.text(), a.texts, \
                        m!(\"a.text\", ::switches::splice(b.text))) }";
        assert_eq!(kernel_reads(text).unwrap(), expected);
    }
}
