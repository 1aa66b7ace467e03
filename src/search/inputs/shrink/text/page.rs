//! An input seen as lines of tokens, with nothing known of its meaning.

use std::ops::Range;

pub(super) type Span = Range<usize>;

pub(super) struct Page {
    pub text: Vec<u8>,
    pub lines: Vec<Line>,
    /// Whether any line ends with a space.
    trailing_spaces: bool,
}

pub(super) struct Line {
    /// With its line break.
    pub span: Span,
    pub tokens: Vec<Span>,
}

impl Page {
    pub fn new(text: &[u8]) -> Self {
        let line = |span: Span| {
            let words =
                spans(span.start, text[span.clone()].split_inclusive(u8::is_ascii_whitespace));
            let trimmed =
                words.map(|word| word.start..word.start + text[word].trim_ascii_end().len());
            Line { tokens: trimmed.filter(|token| !token.is_empty()).collect(), span }
        };
        Self {
            text: text.into(),
            lines: spans(0, text.split_inclusive(|&byte| byte == b'\n')).map(line).collect(),
            trailing_spaces: memchr::memmem::find(text, b" \n").is_some(),
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Span> {
        self.lines.iter().flat_map(|line| &line.tokens)
    }

    pub fn number(&self, token: &Span) -> Option<i64> {
        str::from_utf8(&self.text[token.clone()]).ok()?.parse().ok()
    }

    pub fn count(&self, token: &Span) -> Option<usize> {
        self.number(token)?.try_into().ok()
    }

    /// The tokens that are numbers, with their values.
    pub fn numbers(&self) -> impl Iterator<Item = (Span, i64)> {
        self.tokens().filter_map(|token| Some((token.clone(), self.number(token)?)))
    }

    /// The text of some whole lines. There must be at least one.
    pub fn span_of(&self, lines: Range<usize>) -> Span {
        self.lines[lines.start].span.start..self.lines[lines.end - 1].span.end
    }

    /// A token and the space after it.
    pub fn padded(&self, token: &Span) -> Span {
        token.start..token.end + usize::from(self.text.get(token.end) == Some(&b' '))
    }

    /// The text with some spans removed and some numbers replaced. Removal wins an overlap.
    pub fn edited(
        &self,
        removed: impl Iterator<Item = Span>,
        numbers: impl Iterator<Item = (Span, i64)>,
    ) -> Vec<u8> {
        let mut edits: Vec<_> = removed.map(|span| (span, None)).collect();
        edits.extend(numbers.map(|(span, number)| (span, Some(number))));
        edits.sort_by_key(|(span, _)| span.start);
        let (mut text, mut reached) = (Vec::new(), 0);
        for (span, number) in edits {
            if span.start >= reached {
                text.extend(&self.text[reached..span.start]);
                text.extend(number.map(|number| number.to_string()).unwrap_or_default().bytes());
            }
            reached = reached.max(span.end);
            if self.text.get(reached) == Some(&b'\n') && !self.trailing_spaces {
                text.pop_if(|last| *last == b' ');
            }
        }
        text.extend(&self.text[reached..]);
        text
    }
}

/// Where each of some consecutive pieces lies, if the first is at `start`.
fn spans<'a>(start: usize, pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Span> {
    pieces.scan(start, |at, piece| {
        *at += piece.len();
        Some(*at - piece.len()..*at)
    })
}
