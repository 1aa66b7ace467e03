//! Saying why an input is not valid, and where, in both the input and the grammar.

use std::fmt;

use crate::base::{Position, text};
use crate::problem::grammar::Grammar;
use crate::problem::grammar::run::{Cause, Stop};
use crate::problem::grammar::syntax::Site;

#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    cause: Cause,
    /// Where in the input.
    position: Position,
    /// The command, with its place.
    command: String,
}

impl Rejection {
    pub(super) fn new(grammar: &Grammar, stop: &Stop, input: &[u8], offset: usize) -> Self {
        Self {
            cause: stop.cause.clone(),
            position: Position::of_offset(input, offset),
            command: grammar.cite(stop.site),
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position;
        write!(f, "line {line}, column {column}: {} ({})", self.cause, self.command)
    }
}

impl Grammar {
    /// A command and its place, such as `input.ctd:3:1: INT(4, 300, l)`.
    pub(super) fn cite(&self, site: Site) -> String {
        let span = self.program[site].span.clone();
        let file = self.path.file_name().unwrap_or_default().display();
        let position = Position::of_offset(self.text.as_bytes(), span.start);
        let words: Vec<_> = self.text[span].split_whitespace().collect();
        let command = if words.is_empty() { "EOF".into() } else { text::clip(words.join(" "), 40) };
        format!("{file}:{position}: {command}")
    }
}
