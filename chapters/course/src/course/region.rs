//! Finding and replacing the lines between an exercise's two markers.

use std::ops::Range;

use anyhow::{Result, bail};

/// A comment line that opens or closes an exercise.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker<'a> {
    Start(&'a str),
    End,
}

impl<'a> Marker<'a> {
    /// What begins a comment in `file`.
    pub fn comment(file: &str) -> &'static str {
        match file.rsplit('.').next() {
            Some("py" | "pyi" | "toml" | "txt" | "gitignore" | "gitattributes" | "ignore") => "#",
            _ => "//",
        }
    }

    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let comment = line
            .strip_prefix("//")
            .or_else(|| line.strip_prefix('#'))?
            .trim_start();
        match comment.strip_prefix("exercise:") {
            Some(id) => Some(Self::Start(id.trim_start())),
            None => (comment == "end exercise").then_some(Self::End),
        }
    }
}

/// Where one exercise lies in the text of its file.
pub struct Region<'a> {
    text: &'a str,
    body: Range<usize>,
    /// The opening marker's line, with its line ending.
    opening: &'a str,
    /// The number, from 1, of the first line after the opening marker.
    pub line: usize,
}

impl<'a> Region<'a> {
    /// Finds exercise `id` in `text`, the contents of `file`.
    pub fn find(text: &'a str, file: &str, id: &str) -> Result<Self> {
        let comment = Marker::comment(file);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let markers: Vec<(usize, Marker)> = (lines.iter().enumerate())
            .filter_map(|(index, line)| Some((index, Marker::parse(line)?)))
            .collect();
        let opens = |&(_, marker): &(usize, Marker)| marker == Marker::Start(id);

        let Some(position) = markers.iter().position(opens) else {
            bail!(
                "{file} has lost the line `{comment} exercise: {id}`.\n\
                 Put it back above your code for that exercise; `git diff {file}` may show where."
            );
        };
        let (start, following) = (markers[position].0, &markers[position + 1..]);
        if let Some((again, _)) = following.iter().find(|marker| opens(marker)) {
            bail!(
                "{file} has the line `{comment} exercise: {id}` twice, at lines {} and {}.\n\
                 Delete the one that is not above your code.",
                start + 1,
                again + 1
            );
        }
        let end = match following {
            [(first, Marker::End), (second, Marker::End), ..] => bail!(
                "{file} has `{comment} end exercise` at line {} and again at line {}, with no \
                 exercise opened in between.\n\
                 Delete one, or put back the `{comment} exercise: ...` line that the second closes.",
                first + 1,
                second + 1
            ),
            [(end, Marker::End), ..] => *end,
            _ => bail!(
                "{file}:{}: exercise {id} is never closed.\n\
                 Put the line `{comment} end exercise` back below your code.",
                start + 1
            ),
        };
        let offset = |line: usize| lines[..line].iter().map(|line| line.len()).sum();
        let body = offset(start + 1)..offset(end);
        Ok(Self {
            text,
            body,
            opening: lines[start],
            line: start + 2,
        })
    }

    /// Where the code between the markers lies in the file.
    pub fn bytes(&self) -> Range<usize> {
        self.body.clone()
    }

    /// Like [`bytes`](Self::bytes), with the lines of the two markers.
    pub fn bytes_with_markers(&self) -> Range<usize> {
        let closing = self.text[self.body.end..].split_inclusive('\n').next();
        self.body.start - self.opening.len()..self.body.end + closing.map_or(0, str::len)
    }

    /// The white space before the opening marker.
    pub fn indent(&self) -> &'a str {
        &self.opening[..self.opening.len() - self.opening.trim_start().len()]
    }

    /// The code between the markers, without the region's indentation and with `\n` line endings.
    pub fn code(&self) -> String {
        let lines = self.text[self.body.clone()].lines();
        let lines = lines.map(|line| line.strip_prefix(self.indent()).unwrap_or(line));
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    /// The whole file with `code` between the markers, in the file's indentation and line endings.
    pub fn replace(&self, code: &str) -> String {
        let ending = if self.opening.ends_with("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let mut text = self.text[..self.body.start].to_owned();
        for line in code.lines() {
            text.extend([
                if line.is_empty() { "" } else { self.indent() },
                line,
                ending,
            ]);
        }
        text + &self.text[self.body.end..]
    }
}

/// `code` without comment lines and white space, for comparisons that formatting should not sway.
pub fn essence(code: &str) -> String {
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.flat_map(str::split_whitespace).collect()
}

/// `text` without what a formatter changes: white space and commas. Comments stay.
pub fn without_spacing(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || letter == ',', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "fn f() {\n    // exercise: a/b\n    one();\n\n    two();\n    // end exercise\n}\n";

    fn complaint(text: &str) -> String {
        Region::find(text, "f.rs", "a/b")
            .err()
            .expect("the markers are broken")
            .to_string()
    }

    #[test]
    fn code_goes_out_and_back_unchanged() {
        let region = Region::find(FILE, "f.rs", "a/b").unwrap();
        assert_eq!(
            (region.line, region.code().as_str()),
            (3, "one();\n\ntwo();\n")
        );
        assert_eq!(region.replace(&region.code()), FILE);
    }

    #[test]
    fn a_byte_order_mark_and_crlf_are_kept() {
        let text = "\u{feff}# exercise: a/b\r\nold\r\n#end exercise \r\nrest";
        let replaced = Region::find(text, "f.py", "a/b").unwrap().replace("x\ny\n");
        assert_eq!(
            replaced,
            "\u{feff}# exercise: a/b\r\nx\r\ny\r\n#end exercise \r\nrest"
        );
    }

    #[test]
    fn broken_markers_are_named() {
        assert!(complaint(&FILE.replace("a/b", "a/bc")).contains("has lost the line"));
        assert!(complaint(&FILE.repeat(2)).contains("at lines 2 and 9"));
        assert!(complaint(&FILE.replace("one();", "// end exercise")).contains("again at line 6"));
        let unclosed = FILE.replace("// end exercise", "") + &FILE.replace("a/b", "a/c");
        assert!(complaint(&unclosed).contains("f.rs:2: exercise a/b is never closed"));
    }
}
