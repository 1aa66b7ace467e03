//! What is known of the right program, from which mends take their ingredients.

use regex::regex;

use crate::code::outline::Outline;

/// One case as the wrong program met it.
pub(crate) struct Sighting {
    pub input: String,
    pub expected: String,
    pub actual: String,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Clues<'a> {
    /// Cases that it fails, the smallest first.
    pub failures: &'a [Sighting],
    /// The reference and other right programs, in any language.
    pub models: &'a [Outline<'a>],
}

impl Clues<'_> {
    /// Whether a program may spell out `text`. A number, or a word of the input, has to be worked
    /// out: printing it as it stands would only fit the test.
    pub(super) fn is_fixed_text(&self, text: &str) -> bool {
        let is_in_model = |word: &str| {
            let mut literals = self.models.iter().flat_map(|model| &model.literals);
            literals.any(|literal| literal.node.text().contains(word))
        };
        let is_data = |word: &str| {
            let is_echo = |it: &Sighting| it.input.contains(word) && word.len() > 1;
            word.starts_with(char::is_numeric) || self.failures.iter().any(is_echo)
        };
        words(text).all(|word| is_in_model(word) || (self.models.is_empty() && !is_data(word)))
    }

    /// How many digits follow the point in the answers' numbers, each count once.
    pub(super) fn precisions(&self) -> Vec<usize> {
        let fractions = |it: &Sighting| -> Vec<usize> {
            regex!(r"[0-9]\.[0-9]+").find_iter(&it.expected).map(|found| found.len() - 2).collect()
        };
        let mut counts: Vec<_> = self.failures.iter().flat_map(fractions).collect();
        counts.sort_unstable();
        counts.dedup();
        counts.truncate(3);
        counts
    }

    /// The width of the answers' numbers, if some are padded with zeros.
    pub(super) fn padded_width(&self) -> Option<usize> {
        let padded = regex!(r"(?:^|[^0-9.])(0[0-9]+)");
        self.failures.iter().find_map(|it| Some(padded.captures(&it.expected)?.get(1)?.len()))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
