//! A source file without its comments and switched-off parts.
//!
//! This is a lexer rather than a parser, since it must work on programs that do not compile.

use std::ops::Range;

use regex::{Captures, Regex, regex};

use crate::base::{Position, SourceFile, SourceLine};

/// What the compiler sees of a file. Blanks stand for the rest, so offsets are the file's own.
pub(crate) struct Code<'a> {
    pub file: &'a SourceFile,
    text: String,
    /// The insides of string and character literals, in order.
    literals: Vec<Range<usize>>,
}

impl<'a> Code<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let python = file.extension().eq_ignore_ascii_case("py");
        let mut code = Self { file, text: file.text().into_owned(), literals: Vec::new() };
        let tokens = if python {
            regex!(
                r#"#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#
            )
        } else {
            // A longer run between apostrophes is code between two Rust lifetimes.
            regex!(r#"//.*|/\*(?s:.*?)\*/|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,3}'"#)
        };
        let found: Vec<_> = tokens.find_iter(&code.text).map(|token| token.range()).collect();
        for token in found {
            if code.text[token.clone()].starts_with(['#', '/']) {
                code.blank(token);
            } else {
                code.literals.push(token.start + 1..token.end - 1);
            }
        }
        if !python {
            switched_off(&code.text).into_iter().for_each(|lines| code.blank(lines));
        }
        code
    }

    fn blank(&mut self, range: Range<usize>) {
        let bytes = self.text[range.clone()].bytes();
        let blanks: String = bytes.map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        self.text.replace_range(range, &blanks);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Line `line`, counted from 1; empty if there is none.
    pub fn line(&self, line: usize) -> &str {
        self.text.lines().nth(line.wrapping_sub(1)).unwrap_or_default()
    }

    /// The matches of `pattern` that start outside any literal.
    pub fn find<'s>(&'s self, pattern: &'s Regex) -> impl Iterator<Item = Captures<'s>> {
        pattern
            .captures_iter(&self.text)
            .filter(|found| !self.in_literal(found.get_match().start()))
    }

    pub fn has(&self, pattern: &Regex) -> bool {
        self.find(pattern).next().is_some()
    }

    /// Each literal's offset and inside, as written.
    pub fn literals(&self) -> impl Iterator<Item = (usize, &str)> {
        let all = self.literals.iter().map(|inside| (inside.start, &self.text[inside.clone()]));
        all.filter(|(_, inside)| !inside.trim().is_empty())
    }

    fn in_literal(&self, offset: usize) -> bool {
        let next = self.literals.partition_point(|inside| inside.end <= offset);
        self.literals.get(next).is_some_and(|inside| inside.contains(&offset))
    }

    pub fn place(&self, offset: usize) -> Option<SourceLine> {
        super::quote(self.file, Position::of_offset(self.text.as_bytes(), offset).line)
    }
}

/// The lines that the preprocessor certainly drops.
fn switched_off(text: &str) -> Vec<Range<usize>> {
    let mut defined = vec!["ONLINE_JUDGE", "linux", "unix"];
    // Whether each open branch is taken, where that is known.
    let mut branches: Vec<Option<bool>> = Vec::new();
    let mut dropped = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let off = branches.contains(&Some(false));
        if off {
            dropped.push(start..start + line.len());
        }
        start += line.len();
        let Some(parts) = regex!(r"^[ \t]*#[ \t]*([a-z]+)[ \t]*(.*)").captures(line) else {
            continue;
        };
        let (_, [directive, rest]) = parts.extract();
        let rest = rest.trim();
        match (directive, branches.last_mut()) {
            ("define", _) if !off => defined.extend(rest.split([' ', '\t', '(']).next()),
            ("ifdef" | "if", _) => branches.push(holds(rest, &defined)),
            ("ifndef", _) => branches.push(holds(rest, &defined).map(|holds| !holds)),
            ("else", Some(taken)) => *taken = taken.map(|taken| !taken),
            ("elif", Some(taken)) => *taken = None,
            ("endif", _) => drop(branches.pop()),
            _ => {}
        }
    }
    dropped
}

/// The value of a condition that only asks about one macro.
fn holds(condition: &str, defined: &[&str]) -> Option<bool> {
    let simple = regex!(r"(?-u)^(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*$");
    let (_, [not, name]) = simple.captures(condition)?.extract();
    let value = match name.parse::<u64>() {
        Ok(number) => number != 0,
        // The compiler's own macros.
        Err(_) if name.starts_with("__") => return None,
        Err(_) => defined.contains(&name),
    };
    Some(value == not.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn words(path: &str, text: &str) -> String {
        let file = SourceFile::new(path, text);
        let code = Code::of(&file);
        code.find(regex!("[xy][0-9]")).map(|word| word[0].to_owned()).collect()
    }

    #[test]
    fn comments_and_literals_are_not_code() {
        assert_eq!(words("a.c", "x1 /* y1 \n */ '\"' x2 \"y2 // \\\" y3\" x3 // y4"), "x1x2x3");
        assert_eq!(words("a.py", "x1 // x2 # y1\n'''y2\ny3''' 'y4 # ' x3"), "x1x2x3");
        assert_eq!(words("a.rs", "fn f<'a>(x1: &'a str) {}"), "x1");
    }

    #[test]
    fn branches_that_the_judge_drops_are_not_code() {
        let text = "#ifndef ONLINE_JUDGE\ny1\n#else\nx1\n#endif\n#ifdef LOCAL\n#if 1\ny2\n#endif\ny3\n\
                    #endif\n#define MINE\n#if defined(MINE)\nx2\n#endif\n#if 0\ny4\n#endif\n\
                    #if !defined ONLINE_JUDGE\ny5\n#endif\n#if A > 2\nx3\n#endif\n";
        assert_eq!(words("a.cpp", text), "x1x2x3");
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn offsets_are_kept(text in r#"([/*"'\\\n骑a]|#if 0\n|#else|#endif){0,30}"#, py: bool) {
            let file = SourceFile::new(if py { "a.py" } else { "a.c" }, &text);
            let code = Code::of(&file);
            prop_assert_eq!(code.text().len(), text.len());
            prop_assert!(code.literals().all(|(offset, _)| offset < text.len()));
        }
    }
}
