//! What the build script says about a faulty entry of the operator table.
#![allow(dead_code, unused_imports, reason = "the build script uses the rest")]
#![allow(clippy::enum_variant_names, reason = "`DType` is the type's own name")]

#[path = "../codegen/parameter.rs"]
mod parameter;
#[path = "../src/schema/mod.rs"]
mod schema;
#[path = "../codegen/table.rs"]
mod table;
#[path = "../codegen/tags.rs"]
mod tags;

use table::Table;

/// Reads `line` as line 3 of a file, between two good entries.
fn read(line: &str) -> Table {
    let mut table = Table::default();
    let text = format!("# Tests\r\nneg(Tensor self) -> Tensor\r\n{line}\r\nabs() -> ()\r\n");
    table.read("a.txt", &text);
    table
}

#[test]
fn a_faulty_entry_is_named_and_left_out() {
    for (line, words) in [
        ("f(Tensor self Tensor other) -> Tensor", "`,` or `)`"),
        ("f(Tensor self -> Tensor", "Expected `)`"),
        ("f(Tensor self, bool x=false) -> Tensor", "True, False"),
        ("f(Tensor self)", "Expected `->`"),
        ("aten::f(Tensor self) -> Tensor", "begins with `aten::`"),
        ("- func: f(Tensor self) -> Tensor", "begins with `- func:`"),
        ("// A comment", "Use `#`"),
        ("f(Tensor self) -> Tensor inplace", "Put a `;`"),
        ("f(Tensor self) -> Tensor; inplce", "`inplce` is not a tag"),
        ("f(Tensor self) -> Tensor; as=g()", "`as=g()` is not a tag"),
        ("f(Tensor self) -> Tensor; numbers", "named `other`"),
        ("f(Tensor x) -> Tensor; inplace", "`Tensor self`"),
        ("f(str[] x) -> Tensor", "cannot carry a `str[]`"),
        ("f() -> (Tensor, int)", "cannot carry these results"),
        ("neg(Tensor x) -> Tensor", "declared at a.txt:2 too"),
        ("neg.other(Tensor x) -> Tensor", "as=NAME"),
    ] {
        let table = read(line);
        let [problem] = &table.problems[..] else {
            panic!("{line} gave {:?}", table.problems)
        };
        assert!(problem.starts_with("a.txt:3: "), "{problem}");
        assert!(problem.contains(words), "{problem}");
        assert_eq!(table.declarations.len(), 2, "{line}");
    }
}

#[test]
fn the_mark_stands_under_the_mistake() {
    let table = read("f(Tensor self, double x) -> Tensor");
    let lines: Vec<_> = table.problems[0].lines().collect();
    assert_eq!(lines[1].trim(), "f(Tensor self, double x) -> Tensor");
    assert_eq!(lines[2].find('^'), lines[1].find("double"));
}

#[test]
fn each_kind_of_result_has_its_rust_type() {
    for (results, expected) in [
        ("()", "()"),
        ("bool", "bool"),
        ("SymInt", "i64"),
        ("Tensor(a)[]", "Vec<Tensor>"),
        ("(Tensor a, Tensor b, Tensor c)", "(Tensor, Tensor, Tensor)"),
    ] {
        let table = read(&format!("f(Tensor(a -> *) self) -> {results}"));
        assert_eq!(table.declarations[1].returns, expected);
    }
}
