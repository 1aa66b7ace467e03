//! A patch in words: "Change `i < n` to `i <= n`."

use regex::regex;

use super::patch::Hunk;
use crate::base::{SourceFile, text};
use crate::code::lexical::Dialect;

/// A line of code up to this long is quoted whole.
const WHOLE: usize = 44;
/// Of a longer one, this many tokens are quoted on each side of what changes.
const AROUND: usize = 3;

pub(super) fn of(file: &SourceFile, hunks: &[&Hunk]) -> String {
    let text = file.text();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let code = |text: String| Dialect::of(file).without_comments(&text);
    let sides = |hunk: &Hunk| (code(lines[hunk.old.clone()].concat()), code(hunk.new.concat()));
    let sides: Vec<_> = hunks.iter().map(|hunk| (hunk.old.start + 1, sides(hunk))).collect();
    if let [(first, (old, new)), (second, (later_old, later_new))] = &sides[..] {
        let (moved, to) = if new.is_empty() { (old, second) } else { (new, first) };
        if words(&[&**old, later_old].concat()) == words(moved)
            && words(&[&**new, later_new].concat()) == words(moved)
        {
            return format!("Move {} to before line {to}.", quoted(moved));
        }
    }
    let sentence = |(line, (old, new)): &(usize, (String, String))| {
        let place = if hunks.len() > 1 { format!(" on line {line}") } else { String::new() };
        match (words(old), words(new)) {
            (old, new) if old.is_empty() => format!("Add {} before line {line}.", quoted(&new)),
            (old, new) if new.is_empty() => format!("Remove {}{place}.", quoted(&old)),
            (same, other) if same == other => {
                let indent = |text: &str| text.len() - text.trim_start().len();
                let way = if indent(new) > indent(old) { "more" } else { "less" };
                format!("Indent {} one level {way}.", quoted(&same))
            }
            (old, new) => {
                let (old, new) = narrowed(&old, &new);
                format!("Change {} to {}{place}.", quoted(old), quoted(new))
            }
        }
    };
    sides.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// Lines as one, without their indentation.
fn words(code: &str) -> String {
    code.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn quoted(code: &str) -> String {
    format!("`{}`", text::clip(words(code), 100))
}

/// Both without most of what they share at their ends.
fn narrowed<'a>(old: &'a str, new: &'a str) -> (&'a str, &'a str) {
    if old.len().max(new.len()) <= WHOLE {
        return (old, new);
    }
    let tokens = |code: &'a str| -> Vec<&str> {
        regex!(r"(?-u:[\\%]?[\w.]+|[<>=!&|+-]+)\s*|.\s*")
            .find_iter(code)
            .map(|it| it.as_str())
            .collect()
    };
    let (first, second) = (tokens(old), tokens(new));
    let head = first.iter().zip(&second).take_while(|(a, b)| a == b).count();
    let rests = first[head..].iter().rev().zip(second[head..].iter().rev());
    let tail = rests.take_while(|(a, b)| a == b).count();
    let length = |tokens: &[&str]| tokens.iter().map(|token| token.len()).sum::<usize>();
    let start = length(&first[..head.saturating_sub(AROUND)]);
    let cut = length(&first[first.len() - tail.saturating_sub(AROUND)..]);
    (&old[start..old.len() - cut], &new[start..new.len() - cut])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;
    use crate::search::mend::patch::hunks;

    fn told(old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|text| Source::new("", vec![SourceFile::new("a", text)]));
        of(&old.files[0], &hunks(&old, &new).iter().collect::<Vec<_>>())
    }

    #[test]
    fn each_kind_of_patch_has_its_sentence() {
        assert_eq!(told("a\n  b\n", "a\n"), "Remove `b`.");
        assert_eq!(told("a\nb\n", "a\n  x\nb\n"), "Add `x` before line 2.");
        assert_eq!(told("a\n  b\n", "a\nb\n"), "Indent `b` one level less.");
        assert_eq!(told("a\nb\nc\nd\n", "b\nc\na\nd\n"), "Move `a` to before line 4.");
        let long =
            |sign| format!("for (candidate = 2; candidate {sign} limit / 2; candidate++) {{\n");
        assert_eq!(
            told(&long("<"), &long("<=")),
            "Change `2; candidate < limit / 2` to `2; candidate <= limit / 2`."
        );
    }
}
