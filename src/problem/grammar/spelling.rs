//! Inputs that differ from what a grammar asks for only in how they are spaced.

use std::borrow::Cow;

use super::{Grammar, Rejection};
use crate::base::{Result, check_interrupt};

/// A way to respell an input. Each gives text that ends with a line break, unless it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    /// One space between the words of a line, and none around them.
    Tidy,
    /// The same, without blank lines.
    Dense,
    /// All the words on one line.
    OneLine,
    /// Source code, with one space after each comma that is not in a string.
    Code,
}

impl Spelling {
    const ALL: [Self; 4] = [Self::Tidy, Self::Dense, Self::OneLine, Self::Code];

    pub fn of(self, text: &str) -> String {
        let lines = text.trim_end().lines();
        let lines: Vec<_> = match self {
            Self::Tidy => lines.map(words).collect(),
            Self::Dense => lines.map(words).filter(|line| !line.is_empty()).collect(),
            Self::OneLine => vec![words(text)],
            Self::Code => lines.map(spaced_commas).collect(),
        };
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

fn words(line: &str) -> String {
    let is_zero = |word: &str| word.bytes().all(|byte| byte == b'0');
    let words = line.split_ascii_whitespace().map(|word| if is_zero(word) { "0" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

fn spaced_commas(line: &str) -> String {
    let (mut spaced, mut quote, mut escaped) = (String::new(), None, false);
    let mut characters = line.trim_end().chars().peekable();
    while let Some(character) = characters.next() {
        spaced.push(character);
        match (quote, character) {
            (Some(open), _) if character == open && !escaped => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, ',') => {
                while characters.next_if_eq(&' ').is_some() {}
                spaced.extend(characters.peek().filter(|&&next| next != ')').map(|_| ' '));
            }
            _ => {}
        }
        escaped = character == '\\' && !escaped;
    }
    spaced
}

impl Grammar {
    /// Why [`Self::admit`] refuses an input. It fails if it was interrupted before it could tell.
    pub fn rejection(&self, input: &[u8]) -> Result<Option<Rejection>> {
        let rejection = self.admit(input).err();
        check_interrupt().map(|()| rejection)
    }

    /// A spelling of `input` that is valid. Any grammar forgives a missing final line break. One
    /// that asks for loose spacing forgives all spacing, as suits cases that were typed by hand.
    pub fn admit<'a>(&self, input: &'a [u8]) -> Result<Cow<'a, [u8]>, Rejection> {
        let Err(rejection) = self.validate(input) else { return Ok(input.into()) };
        let ended = (!input.ends_with(b"\n")).then(|| [input, b"\n"].concat());
        let text = str::from_utf8(input).ok().filter(|_| self.has_loose_spacing);
        let respelt = text.into_iter().flat_map(|text| Spelling::ALL.map(|way| way.of(text)));
        let mut spellings = ended.into_iter().chain(respelt.map(String::into_bytes));
        spellings.find(|spelling| self.validate(spelling).is_ok()).map(Cow::Owned).ok_or(rejection)
    }
}
