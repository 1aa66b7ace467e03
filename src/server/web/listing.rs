//! A source file as numbered, highlighted lines.
//!
//! This runs in the process that serves pages, so it uses the plain scanner and no C parser.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::base::{SourceFile, SourceLine, encoding};
use crate::code::lexical::Dialect;

/// A larger file is shown without colours, and cut to this many lines.
const LARGEST_COLOURED: usize = 64 << 10;
const MOST_LINES: usize = 5000;

/// The common keywords of all the languages. One language's is seldom another's variable.
const KEYWORDS: &str = "False|None|True|and|as|assert|auto|bool|boolean|break|case|catch|char|class|\
    const|constexpr|continue|def|default|del|delete|do|double|elif|else|enum|except|extends|false|\
    final|finally|float|fn|for|fun|func|function|global|goto|if|impl|implements|import|in|int|\
    interface|is|lambda|let|long|loop|match|mod|mut|namespace|new|not|null|nullptr|or|package|pass|\
    private|protected|pub|public|raise|return|self|short|signed|sizeof|static|struct|super|switch|\
    template|this|throw|throws|trait|true|try|typedef|typename|union|unsigned|use|using|var|virtual|\
    void|while|with|yield";

#[derive(Serialize)]
pub(super) struct Listing {
    path: String,
    lines: Vec<Line>,
    is_cut: bool,
}

#[derive(Default, Serialize)]
struct Line {
    is_marked: bool,
    tokens: Vec<(Option<Colour>, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Colour {
    Comment,
    Literal,
    Keyword,
    Number,
}

impl Listing {
    pub fn new(file: &SourceFile, marked: &[&SourceLine]) -> Self {
        let text = if encoding::is_binary(&file.bytes) { "(not text)".into() } else { file.text() };
        let text = text.trim_end_matches('\n');
        let mut lines = vec![Line::default()];
        for (colour, piece) in pieces(text, Dialect::of(file)) {
            for (position, part) in piece.split('\n').take(MOST_LINES + 1).enumerate() {
                lines.extend((position > 0).then(Line::default));
                if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                    line.tokens.push((colour, part.to_owned()));
                }
            }
        }
        for place in marked.iter().filter(|place| place.file == file.path) {
            let line = place.line.checked_sub(1).and_then(|index| lines.get_mut(index));
            line.into_iter().for_each(|line| line.is_marked = true);
        }
        let is_cut = lines.len() > MOST_LINES;
        lines.truncate(MOST_LINES);
        Self { path: file.path.clone(), lines, is_cut }
    }
}

/// The whole text, in order, cut where its colour changes.
fn pieces(text: &str, dialect: Dialect) -> Vec<(Option<Colour>, &str)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            format!(r"(?-u)(?<number>\b\d[\w.]*)|\b(?:{KEYWORDS})\b|#(?:include|define)\b");
        Regex::new(&pattern).expect("it is valid")
    });
    if text.len() > LARGEST_COLOURED {
        return vec![(None, text)];
    }
    let (mut pieces, mut done) = (Vec::new(), 0);
    let spans = dialect.spans(text).into_iter().map(|span| {
        (span.whole, if span.inside.is_some() { Colour::Literal } else { Colour::Comment })
    });
    for (range, colour) in spans.chain([(text.len()..text.len(), Colour::Comment)]) {
        let (code, mut at) = (&text[done..range.start], 0);
        for word in WORD.captures_iter(code) {
            let colour =
                if word.name("number").is_some() { Colour::Number } else { Colour::Keyword };
            let word = word.get_match();
            pieces.extend([(None, &code[at..word.start()]), (Some(colour), word.as_str())]);
            at = word.end();
        }
        done = range.end;
        pieces.extend([(None, &code[at..]), (Some(colour), &text[range])]);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_keyword_in_a_comment_or_a_name_is_none() {
        let pieces = pieces("int printf2 = 10; /* if */ \"for\"", Dialect::C);
        let coloured: Vec<_> = pieces
            .into_iter()
            .filter_map(|(c, text)| Some((c?, text)))
            .filter(|(_, text)| !text.is_empty())
            .collect();
        use Colour::*;
        assert_eq!(
            coloured,
            [(Keyword, "int"), (Number, "10"), (Comment, "/* if */"), (Literal, "\"for\"")]
        );
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn highlighting_loses_no_text(text in r#"(if|1|é|["'/*#\\ \nRr(){}])*"#) {
            for dialect in [Dialect::C, Dialect::Java, Dialect::Rust, Dialect::Python] {
                let joined: String = pieces(&text, dialect).into_iter().map(|(_, piece)| piece).collect();
                prop_assert_eq!(&joined, &text);
            }
        }
    }
}
