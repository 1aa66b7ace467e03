//! How far an output is from the answer, so that a change which mends one of two faults is noticed.

use regex::regex;

/// How much of each text is compared, after what they share at both ends.
const MOST_TOKENS: usize = 120;

/// From 0 for a case that is passed, to a little over 1 for a crash.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Distance(pub f32);

impl Distance {
    pub const PASSED: Self = Self(0.0);
    /// Worse than any wrong output, so that getting to the end counts as progress.
    pub const STOPPED: Self = Self(1.1);
    /// An error that the program's own runtime reports.
    pub const FAILED: Self = Self(1.05);
    /// What any failure costs.
    const LEAST: f32 = 0.15;
    /// The most that wrong wording and layout can add to that.
    const LAYOUT: f32 = 0.3;

    /// Of an output that is known to be wrong. Values count for more than how they are laid out.
    pub fn between(expected: &str, actual: &str) -> Self {
        let (expected, actual) = (tokens(expected), tokens(actual));
        // The values are the numbers if the answer has any, else the words, else all that shows.
        let kinds: [fn(&Token) -> bool; 2] = [|it| it.is_number(), |it| it.is_word()];
        let is_value = kinds
            .into_iter()
            .find(|kind| expected.iter().any(kind))
            .unwrap_or(|it| it.is_visible());
        let values = |tokens: &[Token<'_>]| -> Vec<_> {
            tokens.iter().filter(|it| is_value(it)).map(Value::of).collect()
        };
        let shapes = |tokens: &[Token<'_>]| -> Vec<_> { tokens.iter().map(Token::shape).collect() };
        let values = apart(&values(&expected), &values(&actual));
        let layout = apart(&shapes(&expected), &shapes(&actual));
        // Any wrong value is worse than every fault of layout.
        let values = if values > 0.0 { Self::LAYOUT + 0.25 * values } else { 0.0 };
        Self(Self::LEAST + Self::LAYOUT * layout + values)
    }

    pub fn is_passed(self) -> bool {
        self == Self::PASSED
    }

    /// Whether the values are right, and only the text round them is not.
    pub fn is_layout(self) -> bool {
        self.0 <= Self::LEAST + Self::LAYOUT
    }
}

/// A number, a word, or one other character.
struct Token<'a>(&'a str);

fn tokens(text: &str) -> Vec<Token<'_>> {
    let found = regex!(r"(?s)-?[0-9]+(?:\.[0-9]+)?|\p{Alphabetic}+|.").find_iter(text);
    found.map(|token| Token(token.as_str())).collect()
}

impl Token<'_> {
    fn is_number(&self) -> bool {
        self.0.ends_with(|c: char| c.is_ascii_digit())
    }

    fn is_word(&self) -> bool {
        self.0.starts_with(char::is_alphabetic)
    }

    fn is_visible(&self) -> bool {
        !self.0.trim().is_empty()
    }

    fn decimals(&self) -> usize {
        self.0.split_once('.').map_or(0, |(_, fraction)| fraction.len())
    }

    /// A number without its digits: only its decimals and its padding are a matter of layout.
    fn shape(&self) -> Shape {
        match self.is_number() {
            true => Shape::Number {
                decimals: self.decimals(),
                is_padded: regex!("^0[0-9]").is_match(self.0),
            },
            false => Shape::Text(self.0.to_owned()),
        }
    }
}

#[derive(PartialEq)]
enum Shape {
    Number { decimals: usize, is_padded: bool },
    Text(String),
}

/// A token without its layout.
struct Value {
    text: String,
    number: Option<f64>,
    decimals: usize,
}

impl Value {
    fn of(token: &Token) -> Self {
        let number = token.0.parse().ok().filter(|_| token.is_number());
        Self { text: token.0.to_lowercase(), number, decimals: token.decimals() }
    }
}

impl PartialEq for Value {
    /// Two numbers are the same value if one is the other with fewer decimals.
    fn eq(&self, other: &Self) -> bool {
        match (self.number, other.number, self.decimals.min(other.decimals)) {
            (Some(own), Some(other), 0) => own == other,
            (Some(own), Some(other), places) => {
                (own - other).abs() < 0.51 / 10_f64.powi(places.min(99) as i32)
            }
            _ => self.text == other.text,
        }
    }
}

/// The share of two lists that has to be edited, from 0 to 1. Its root, so that the last few
/// differences in a long output still count for something.
fn apart<T: PartialEq>(first: &[T], second: &[T]) -> f32 {
    let longest = first.len().max(second.len()).max(1);
    let head = first.iter().zip(second).take_while(|(a, b)| a == b).count();
    let (first, second) = (&first[head..], &second[head..]);
    let tail = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a == b).count();
    let [first, second] = [first, second].map(|list| &list[..list.len() - tail]);
    let unread = first.len().max(second.len()).saturating_sub(MOST_TOKENS);
    let [first, second] = [first, second].map(|list| Vec::from_iter(list.iter().take(MOST_TOKENS)));
    ((strsim::generic_levenshtein(&first, &second) + unread) as f32 / longest as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn right_values_in_any_layout_are_nearer_than_one_wrong_value() {
        let distance = |actual| Distance::between("min: 1.50, max: 7.00\n", actual);
        let outputs =
            ["min: 1.50, max: 7.00", "Give me two: 1.500000 7", "min: 1.50, max: 8.00\n", ""];
        assert!(outputs.map(distance).is_sorted_by(|nearer, farther| nearer < farther));
        assert_eq!(outputs.map(|it| distance(it).is_layout()), [true, true, false, false]);
    }

    #[test]
    fn a_number_with_more_of_the_right_digits_is_no_nearer() {
        assert_eq!(Distance::between("1234\n", "1235\n"), Distance::between("1234\n", "9\n"));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_wrong_output_lies_between_passing_and_crashing(expected in "[-0-2.aé \n]{0,300}", actual in "[-0-2.aé \n]{0,300}") {
            let distance = Distance::between(&expected, &actual);
            prop_assert!(Distance::PASSED < distance && distance < Distance::STOPPED);
        }
    }
}
