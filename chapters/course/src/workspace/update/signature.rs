//! The signatures that an answer is written against, in Rust, CUDA or Python.

use crate::course::Region;

/// The signature of the function that holds `region` in `text`, and those of the functions that
/// the region itself holds. Each is on one line.
pub fn of(text: &str, region: &Region) -> Vec<String> {
    let above: Vec<_> = text.lines().take(region.line - 2).collect();
    let mut signatures = Vec::new();
    let mut depth = region.indent().len();
    for (index, line) in above.iter().enumerate().rev() {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        // Any other line is a comment, an attribute, or the rest of a long signature.
        let begins_a_block = code.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && code.split_whitespace().next() != Some("where");
        if indent >= depth || !begins_a_block {
            continue;
        }
        // A kernel's name may stand below its attributes.
        let is_continued = index > 0 && above[index - 1].starts_with("__global__");
        let start = index - usize::from(is_continued && !is_function(line));
        if is_function(above[start]) {
            signatures.push(header(&above, start));
            break;
        }
        depth = indent;
    }

    let code = region.code();
    let inside: Vec<_> = code.lines().collect();
    let functions = (0..inside.len()).filter(|&index| is_function(inside[index]));
    signatures.extend(functions.map(|index| header(&inside, index)));
    signatures
}

fn is_function(line: &str) -> bool {
    const KEYWORDS: [&str; 5] = ["fn", "def", "void", "__global__", "__device__"];
    let line = match line.trim_start().strip_prefix("pub(") {
        Some(rest) => rest
            .split_once(')')
            .map_or(rest, |(_, after_visibility)| after_visibility),
        None => line,
    };
    let before_parameters = line.split(['(', '/', '#', '"']).next().unwrap_or_default();
    line.trim_start().starts_with("extern \"")
        || before_parameters
            .split_whitespace()
            .any(|word| KEYWORDS.contains(&word))
}

/// From the line at `start` to the beginning of the function's body.
fn header(lines: &[&str], start: usize) -> String {
    let has_template = start > 0 && lines[start - 1].trim_start().starts_with("template");
    let mut words = Vec::new();
    for line in &lines[start - usize::from(has_template)..] {
        let code = line.split("//").next().unwrap_or_default();
        let code = code.split(" # ").next().unwrap_or_default().trim_end();
        let (signature, body) = code.split_once('{').unzip();
        words.extend(signature.unwrap_or(code).split_whitespace());
        if body.is_some() || code.ends_with([':', ';']) {
            break;
        }
    }
    words.join(" ").replace("( ", "(").replace(", )", ")")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_enclosing_function_is_found_in_each_language() {
        let region = "        // exercise: a/b\n        x\n        // end exercise\n";
        for (above, signature) in [
            (
                "impl A {\n    fn g() {}\n    fn f(a: u8) -> u8 {\n",
                "fn f(a: u8) -> u8",
            ),
            (
                "fn f<T>(\n    a: T, // the first\n) -> T\nwhere\n    T: Copy,\n{\n    loop {\n",
                "fn f<T>(a: T) -> T where T: Copy,",
            ),
            (
                "template <class T>\n__device__ T f(T a,\n    T b) {\n#pragma unroll\n    for (;;) {\n",
                "template <class T> __device__ T f(T a, T b)",
            ),
            ("pub(super) fn f() {\n", "pub(super) fn f()"),
            (
                "__global__ void bounds(8)\nf(int a) {\n",
                "__global__ void bounds(8) f(int a)",
            ),
            (
                "class A:\n    def f(self, a):\n        b = a\n\n",
                "def f(self, a):",
            ),
        ] {
            let text = format!("{above}{region}");
            assert_eq!(
                of(&text, &Region::find(&text, "f.rs", "a/b").unwrap()),
                [signature]
            );
        }
    }
}
