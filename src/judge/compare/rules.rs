//! What each mode of comparison asks of tokens and of the space between them.

use crate::base::{Comparison, Tolerance, Verdict};

/// How much of the white space has to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    Any,
    /// All but that at the end of a line or of the text.
    Lines,
    Exact,
}

pub(super) struct Rules {
    pub spacing: Spacing,
    /// The verdict when the tokens are right and the spacing is not.
    pub layout_verdict: Verdict,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    /// In binary, 1.1 - 1.0 exceeds 0.1. Kattis rejects that, so only our own modes forgive it.
    forgive_rounding: bool,
}

impl Rules {
    pub fn of(comparison: &Comparison) -> Self {
        let own = |spacing, tolerance| Self {
            spacing,
            layout_verdict: Verdict::PresentationError,
            ignore_case: false,
            tolerance,
            forgive_rounding: true,
        };
        match *comparison {
            Comparison::Exact => own(Spacing::Exact, None),
            Comparison::Lines { tolerance } => own(Spacing::Lines, tolerance),
            Comparison::Tokens { tolerance } => own(Spacing::Any, tolerance),
            Comparison::Kattis { case_sensitive, space_sensitive, tolerance } => Self {
                spacing: if space_sensitive { Spacing::Exact } else { Spacing::Any },
                layout_verdict: Verdict::WrongAnswer,
                ignore_case: !case_sensitive,
                tolerance,
                forgive_rounding: false,
            },
        }
    }

    pub fn is_close(&self, expected: f64, actual: f64) -> bool {
        let Tolerance { absolute, relative } = self.tolerance.unwrap_or_default();
        let error = (expected - actual).abs();
        let rounding = f64::EPSILON * expected.abs().max(actual.abs());
        let bounds = [absolute, relative.map(|share| share * expected.abs())];
        bounds.into_iter().flatten().any(|bound| {
            let slack = if self.forgive_rounding { rounding.min(bound / 1000.0) } else { 0.0 };
            error <= bound + slack
        })
    }
}

/// The value of a finite number in decimal or scientific notation.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// C's `isspace`. Unlike Rust's, it includes the vertical tab.
#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// White space within a line.
#[inline]
pub(super) fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}
