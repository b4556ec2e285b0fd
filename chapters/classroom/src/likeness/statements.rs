//! Cutting code into statements. The head of a loop, a branch or a function is one too.

use crate::tokens::{Kind, Language, Token, tokens};

const CONTROL: [&str; 4] = ["if", "for", "while", "switch"];

pub struct Statement<'a> {
    /// Never empty. The `;` or the brace that ends it is not among them.
    pub tokens: Vec<Token<'a>>,
    /// Whether a `{` ends it.
    pub opens_block: bool,
    /// How many brackets are open at its beginning.
    pub depth: usize,
    /// The fewest that were open since the statement before it ended.
    pub least_depth: usize,
    pub language: Language,
}

/// Returns the statements of `code`, without attributes and pragmas.
pub fn statements(code: &str, language: Language) -> Vec<Statement<'_>> {
    let tokens = tokens(code, language);
    let mut cutter = Cutter {
        language,
        statements: Vec::new(),
        current: Vec::new(),
        open: Vec::new(),
        depth: 0,
        least_depth: 0,
    };
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        cutter.reach_line(token.line);
        match annotation(&tokens[at..]) {
            Some(length) => at += length,
            None => {
                cutter.take(token);
                at += 1;
            }
        }
    }
    cutter.finish(false);
    cutter.statements
}

struct Cutter<'a> {
    language: Language,
    statements: Vec<Statement<'a>>,
    current: Vec<Token<'a>>,
    /// For each open bracket, whether it holds statements. In any other, a `;` ends nothing.
    open: Vec<bool>,
    depth: usize,
    least_depth: usize,
}

impl<'a> Cutter<'a> {
    fn is_in_block(&self) -> bool {
        self.open.last() != Some(&false)
    }

    /// Python's statements and the preprocessor's end with their line.
    fn reach_line(&mut self, line: usize) {
        let is_new = self.current.last().is_some_and(|last| last.line < line);
        if is_new
            && self.is_in_block()
            && (self.language == Language::Python || self.current[0].text == "#")
        {
            self.finish(false);
        }
    }

    fn take(&mut self, token: Token<'a>) {
        if self.current.is_empty() {
            self.depth = self.open.len();
            self.least_depth = self.least_depth.min(self.depth);
        }
        let has_blocks = self.language != Language::Python;
        match token.text {
            ";" if self.is_in_block() => self.finish(false),
            "{" if has_blocks => {
                self.open.push(true);
                self.finish(true);
            }
            "}" if has_blocks => {
                self.open.pop();
                self.finish(false);
            }
            "(" | "[" | "{" => {
                self.open.push(false);
                self.current.push(token);
            }
            ")" | "]" | "}" => {
                self.open.pop();
                self.current.push(token);
                // C++ may leave out the braces around a single statement.
                let is_head = CONTROL.contains(&self.current[0].text);
                if self.language == Language::Cuda && is_head && self.is_in_block() {
                    self.finish(false);
                }
            }
            "else" if self.language == Language::Cuda => {}
            _ => self.current.push(token),
        }
    }

    fn finish(&mut self, opens_block: bool) {
        let tokens = std::mem::take(&mut self.current);
        if tokens.iter().any(|token| token.kind != Kind::Sign) {
            let Self {
                depth,
                least_depth,
                language,
                ..
            } = *self;
            self.statements.push(Statement {
                tokens,
                opens_block,
                depth,
                least_depth,
                language,
            });
            self.least_depth = usize::MAX;
        }
    }
}

/// The length of the attribute or the pragma that `tokens` begins with.
fn annotation(tokens: &[Token]) -> Option<usize> {
    if tokens[0].text != "#" {
        return None;
    }
    match tokens.get(1)?.text {
        "pragma" => Some(
            tokens
                .iter()
                .take_while(|it| it.line == tokens[0].line)
                .count(),
        ),
        "[" | "!" => Some(end_of_brackets(tokens)),
        _ => None,
    }
}

/// Returns how many of `tokens` there are up to the end of the first group in brackets.
pub fn end_of_brackets(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" if depth <= 1 => return at + 1,
            ")" | "]" => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

impl<'a> Statement<'a> {
    /// Returns the name of the function that this is the head of.
    pub fn function(&self) -> Option<&'a str> {
        if self.language != Language::Cuda {
            let keyword = self
                .tokens
                .iter()
                .position(|it| matches!(it.text, "fn" | "def"))?;
            return self
                .tokens
                .get(keyword + 1)
                .filter(|it| it.kind == Kind::Word)
                .map(|it| it.text);
        }
        if !self.opens_block || self.tokens.iter().any(|it| it.text == "=") {
            return None;
        }
        let parameters = self.tokens.iter().rposition(|it| it.text == "(")?;
        self.tokens[..parameters]
            .last()
            .filter(|it| it.kind == Kind::Word)
            .map(|it| it.text)
    }

    /// Returns whether this only brings names into scope.
    pub fn is_import(&self) -> bool {
        let mut words = self
            .tokens
            .iter()
            .map(|it| it.text)
            .skip_while(|&it| it == "pub");
        match self.language {
            Language::Rust => matches!(words.next(), Some("use" | "mod")),
            Language::Cuda => words.take(2).eq(["#", "include"]),
            Language::Python => matches!(words.next(), Some("import" | "from")),
        }
    }
}
