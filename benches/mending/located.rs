//! Whether a line is where a program's author changed it.

use regex::regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Within one line of a change, comments and spacing aside. An inserted line counts as the next.
pub fn is_near_fix(line: usize, wrong: &str, fixed: &str, is_python: bool) -> bool {
    let ((numbers, old), (_, new)) = (code_lines(wrong, is_python), code_lines(fixed, is_python));
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes =
        steps.iter().filter(|step| step.tag() != DiffTag::Equal).map(|step| step.old_range());
    let mut changed = changes.flat_map(|range| range.start..range.end.max(range.start + 1));
    let past_end = numbers.last().map_or(1, |last| last + 1);
    changed.any(|index| numbers.get(index).unwrap_or(&past_end).abs_diff(line) <= 1)
}

/// The numbers of the lines that hold code, and that code.
fn code_lines(text: &str, is_python: bool) -> (Vec<usize>, Vec<String>) {
    let tokens = match is_python {
        true => regex!(r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?m:^[ \t]+))|#.*|[ \t\r]"#),
        false => regex!(r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|//.*|(?s:/\*.*?\*/)|[ \t\r]"#),
    };
    let bare = tokens.replace_all(text, |found: &regex::Captures| match found.get(1) {
        Some(kept) => kept.as_str().to_owned(),
        None => "\n".repeat(found[0].matches('\n').count()),
    });
    (1..).zip(bare.lines().map(str::to_owned)).filter(|(_, line)| !line.trim().is_empty()).unzip()
}
