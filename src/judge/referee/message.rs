//! A checker's words, fit for one line of a report.

use crate::base::text;

const LINES: usize = 5;
const COLUMNS: usize = 600;

/// A long message is often a log, with the reason at its end.
pub(super) fn one_line(message: &str) -> String {
    let mut lines: Vec<_> =
        message.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() > LINES {
        lines.splice(1..=lines.len() - LINES, ["…"]);
    }
    let columns = COLUMNS / lines.len().max(1);
    lines.iter().map(|line| text::clip(line, columns)).collect::<Vec<_>>().join(" | ")
}

/// The number in `text`, if it lies in a range of scores.
pub(super) fn score(text: &str, least: f64, most: f64) -> Result<f64, String> {
    // A case's worth is often a fraction, such as 100 / 3, that a checker has to round.
    let fits = |number: &f64| (least..=most + 0.005).contains(number);
    text.trim().parse().ok().filter(fits).map(|number| number.min(most)).ok_or_else(|| {
        format!("`{}` is not a score that this case allows", text::clip(text.trim(), 40))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_message_keeps_its_start_and_its_end() {
        assert_eq!(super::one_line("1\n\n2\n3\n4\n5\n6\n7\n"), "1 | … | 4 | 5 | 6 | 7");
    }
}
