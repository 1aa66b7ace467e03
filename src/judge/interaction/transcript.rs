//! The end of what a candidate and an interactor said to each other.

use std::collections::VecDeque;

use crate::base::text;

const LINES: usize = 20;
const COLUMNS: usize = 70;
/// More than fits in a line's columns.
const LINE_BYTES: usize = 8 * COLUMNS;

/// One of the two programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Candidate,
    Interactor,
}

/// The last lines, in the order of their arrival.
#[derive(Default)]
pub(super) struct Transcript {
    lines: VecDeque<(Side, Vec<u8>)>,
    is_cut: bool,
}

impl Transcript {
    pub fn add(&mut self, side: Side, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let goes_on = self
                .lines
                .back()
                .is_some_and(|(last, line)| *last == side && !line.ends_with(b"\n"));
            if !goes_on {
                self.lines.push_back((side, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                let room = LINE_BYTES.saturating_sub(line.len());
                line.extend(piece.iter().take(room));
                line.extend((piece.len() > room && piece.ends_with(b"\n")).then_some(b'\n'));
            }
            if self.lines.len() > LINES {
                self.lines.pop_front();
                self.is_cut = true;
            }
        }
    }

    /// As in a Kattis `.interaction` file, `>` marks what the candidate wrote and `<` what it got.
    pub fn text(&self) -> String {
        let shown = self.lines.iter().map(|(side, line)| {
            let mark = if *side == Side::Candidate { '>' } else { '<' };
            format!("{mark} {}", text::clip(line.strip_suffix(b"\n").unwrap_or(line), COLUMNS))
        });
        let lines: Vec<_> = self.is_cut.then(|| "…".to_owned()).into_iter().chain(shown).collect();
        if lines.is_empty() { "(nothing was said)".to_owned() } else { lines.join("\n") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_pieces_and_keeps_only_the_end() {
        let mut transcript = Transcript::default();
        transcript.add(Side::Candidate, b"? 1");
        transcript.add(Side::Candidate, b"2\n");
        transcript.add(Side::Interactor, b"no\x1b\n");
        assert_eq!(transcript.text(), format!("> ? 12\n< {}", text::visible("no\x1b")));

        transcript.add(Side::Candidate, format!("{}\n", "x".repeat(9999)).repeat(99).as_bytes());
        let text = transcript.text();
        assert!(text.starts_with("…\n> xxx") && text.lines().count() == LINES + 1, "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= COLUMNS + 2));
    }
}
