//! The one reader of comments and literals.
//!
//! This is a lexer rather than a parser, since it must work on programs that do not compile and on
//! languages that have no grammar here. What is left out becomes blanks, so offsets and line
//! numbers stay the file's own.

use std::ops::Range;

use regex::{Captures, Regex, regex};

use super::preprocessor::switched_off;
use crate::base::{Position, SourceFile, SourceLine, text};

/// The most of a source line that is quoted, in columns.
const LINE_WIDTH: usize = 400;

/// A family of languages that write comments and literals alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// C and C++, with raw strings, digit separators and a preprocessor.
    C,
    /// Java, Kotlin and C#, with text blocks.
    Java,
    /// JavaScript and Go, with long strings in apostrophes or backticks.
    JavaScript,
    Rust,
    Python,
    Pascal,
    Haskell,
}

/// A comment or a literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub whole: Range<usize>,
    /// What stands between a literal's quotes. `None` for a comment.
    pub inside: Option<Range<usize>>,
}

impl Dialect {
    /// By a file's extension. One that is not known is read as C.
    pub fn of(file: &SourceFile) -> Self {
        match file.extension().to_ascii_lowercase().as_str() {
            "java" | "kt" | "kts" | "cs" | "scala" => Self::Java,
            "js" | "mjs" | "cjs" | "ts" | "go" => Self::JavaScript,
            "rs" => Self::Rust,
            "py" | "py2" | "py3" | "pypy" | "rb" | "sh" => Self::Python,
            "pas" | "pp" | "dpr" => Self::Pascal,
            "hs" => Self::Haskell,
            _ => Self::C,
        }
    }

    /// Group `comment` is a comment, `raw` opens a raw string, and any other group is the inside of
    /// a literal. A match with no group is code that only looks like one of these.
    fn pattern(self) -> &'static Regex {
        match self {
            Self::C => regex!(
                r#"(?<comment>//(?:\\\n|.)*|/\*(?s:.*?)\*/)|(?<raw>(?-u:\b)(?:u8|[uUL])?R"[!#-'*-\[\]-~]{0,16}\()|"((?:\\(?s:.)|[^"\\\n])*)"|(?-u:\b)[0-9][0-9A-Fa-fxX]*(?:'[0-9A-Fa-f]+)+|'((?:\\.|[^'\\\n]){1,4})'"#
            ),
            Self::Java => regex!(
                r#"(?<comment>//.*|/\*(?s:.*?)\*/)|"""((?s:.*?))"""|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n]){1,5})'"#
            ),
            Self::JavaScript => regex!(
                r#"(?<comment>//.*|/\*(?s:.*?)\*/)|`([^`]*)`|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'"#
            ),
            // A longer run between apostrophes is code between two lifetimes.
            Self::Rust => regex!(
                r##"(?<comment>//.*|/\*(?s:.*?)\*/)|(?<raw>(?-u:\b)b?r#*")|"((?:\\(?s:.)|[^"\\])*)"|'(\\.[0-9A-Fa-f{}]*|[^'\\\n])'"##
            ),
            Self::Python => regex!(
                r#"(?<comment>#.*)|"""((?:\\(?s:.)|[^\\])*?)"""|'''((?:\\(?s:.)|[^\\])*?)'''|"((?:\\(?s:.)|[^"\\\n])*)"|'((?:\\(?s:.)|[^'\\\n])*)'"#
            ),
            Self::Pascal => {
                regex!(r"(?<comment>//.*|\{[^}]*\}|\(\*(?s:.*?)\*\))|'((?:''|[^'\n])*)'")
            }
            Self::Haskell => regex!(
                r#"(?<comment>--.*|\{-(?s:.*?)-\})|"((?:\\(?s:.)|[^"\\\n])*)"|[A-Za-z0-9_]'+|'(\\.[0-9A-Z]*|[^'\\\n])'"#
            ),
        }
    }

    /// The comments and literals of `text`, in order.
    pub fn spans(self, text: &str) -> Vec<Span> {
        let (mut spans, mut next) = (Vec::new(), 0);
        while let Some(found) = self.pattern().captures_at(text, next) {
            let whole = found.get_match().range();
            let span = if found.name("comment").is_some() {
                Some(Span { whole: whole.clone(), inside: None })
            } else if found.name("raw").is_some() {
                Some(raw_string(text, whole.clone()))
            } else {
                let inside = found.iter().skip(1).flatten().next();
                inside.map(|inside| Span { whole: whole.clone(), inside: Some(inside.range()) })
            };
            next = span.as_ref().map_or(whole.end, |span| span.whole.end);
            spans.extend(span);
        }
        spans
    }

    /// `text` with blanks for its comments.
    pub fn without_comments(self, text: &str) -> String {
        let comments = self.spans(text).into_iter().filter(|span| span.inside.is_none());
        blanked(text, comments.map(|span| span.whole))
    }

    /// `text` with blanks for its comments and for the insides of its literals.
    pub fn only_code(self, text: &str) -> String {
        blanked(text, self.spans(text).into_iter().map(|span| span.inside.unwrap_or(span.whole)))
    }
}

/// The string that `R"tag(` or `r#"` opens. One that is never closed takes the rest of the text.
fn raw_string(text: &str, opening: Range<usize>) -> Span {
    let (prefix, tag) = text[opening.clone()].split_once('"').unwrap_or_default();
    let closing = match tag.strip_suffix('(') {
        Some(tag) => format!("){tag}\""),
        None => format!("\"{}", prefix.trim_start_matches(['b', 'r'])),
    };
    let end = text[opening.end..].find(&closing).map_or(text.len(), |at| opening.end + at);
    let whole = opening.start..text.len().min(end + closing.len());
    Span { whole, inside: Some(opening.end..end) }
}

fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Line `line` of `file`, counted from 1, made safe to show.
pub(crate) fn quote(file: &SourceFile, line: usize) -> Option<SourceLine> {
    Some(SourceLine { file: file.path.clone(), line, text: quoted_line(&file.text(), line)? })
}

pub(super) fn quoted_line(whole: &str, line: usize) -> Option<String> {
    let text = whole.lines().nth(line.checked_sub(1)?)?.trim_matches([' ', '\t']);
    Some(text::clip(text.replace('\t', " "), LINE_WIDTH))
}

/// What the compiler sees of a file: no comments, and no lines that the preprocessor drops.
pub(crate) struct Code<'a> {
    pub file: &'a SourceFile,
    text: String,
    /// The insides of string and character literals, in order.
    literals: Vec<Range<usize>>,
}

impl<'a> Code<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let (dialect, written) = (Dialect::of(file), file.text());
        let (literals, comments): (Vec<_>, Vec<_>) =
            dialect.spans(&written).into_iter().partition(|span| span.inside.is_some());
        let mut text = blanked(&written, comments.into_iter().map(|span| span.whole));
        if dialect == Dialect::C {
            text = blanked(&text, switched_off(&text));
        }
        Self { file, text, literals: literals.into_iter().filter_map(|it| it.inside).collect() }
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
        quote(self.file, Position::of_offset(self.text.as_bytes(), offset).line)
    }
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

    #[test]
    fn each_dialect_has_its_own_quotes() {
        for (path, text) in [
            ("a.cpp", "x1 R\"t(y1 )\" // y2)t\" 1'000 x2 '\"' // y3 \\\n y4"),
            ("a.rs", "x1 r#\"y1 \" y2\"# '\\'' x2 \"y3\ny4\""),
            ("A.java", "x1 \"\"\"\ny1 \" // y2\n\"\"\" x2"),
            ("a.js", "x1 'y1 // y2' `y3\ny4` x2"),
            ("a.py3", "x1 # open('y1')\n\"\"\"y2 \\\"\"\" y3\"\"\" x2"),
            ("a.pas", "x1 { y1 } (* y2 *) 'it''s y3' x2"),
            ("a.hs", "f' x1 g' {- y1 -} x2 -- y2"),
        ] {
            assert_eq!(words(path, text), "x1x2", "{path}");
        }
    }

    #[test]
    fn blanks_keep_lines_and_columns() {
        let text = "a /* é\n */ \"b\" // c";
        assert_eq!(Dialect::C.without_comments(text), "a      \n    \"b\"     ");
        assert_eq!(Dialect::C.only_code(text), "a      \n    \" \"     ");
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn offsets_are_kept(
            text in r#"([/*"'\\\n骑aRr(){}`-]|#if 0\n|#else|#endif){0,30}"#,
            path in r"a\.(c|py|rs|java|js|pas|hs)",
        ) {
            let file = SourceFile::new(path, &text);
            let code = Code::of(&file);
            prop_assert_eq!(code.text().len(), text.len());
            prop_assert!(code.literals().all(|(offset, _)| offset < text.len()));
        }
    }
}
