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
        let (moved, from, to) =
            if new.is_empty() { (old, first, second) } else { (new, second, first) };
        if words(&[&**old, later_old].concat()) == words(moved)
            && words(&[&**new, later_new].concat()) == words(moved)
        {
            return format!("Move {} from line {from} to before line {to}.", quoted(moved));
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
    let before = &first[head.saturating_sub(AROUND)..head];
    // With nothing after the shared start, the context is all that there is to quote.
    let before = if head < first.len() { same_clause(before) } else { before };
    let start = length(&first[..head - before.len()]);
    let cut = length(&first[first.len() - tail.saturating_sub(AROUND)..]);
    (&old[start..old.len() - cut], &new[start..new.len() - cut])
}

/// The last of some tokens, after any `;` and after any bracket that closes without opening.
fn same_clause<'a, 'b>(tokens: &'b [&'a str]) -> &'b [&'a str] {
    let ends_clause = |&at: &usize| match tokens[at].trim_end() {
        ";" => true,
        ")" => !tokens[..at].iter().any(|token| token.starts_with('(')),
        _ => false,
    };
    (0..tokens.len()).rfind(ends_clause).map_or(tokens, |at| &tokens[at + 1..])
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
        assert_eq!(told("a\nb\nc\nd\n", "b\nc\na\nd\n"), "Move `a` from line 1 to before line 4.");
        assert_eq!(told("a\nb\nc\n}\n", "a\n}\nb\nc\n"), "Move `}` from line 4 to before line 2.");
        let long =
            |sign| format!("for (candidate = 2; candidate {sign} limit / 2; candidate++) {{\n");
        assert_eq!(
            told(&long("<"), &long("<=")),
            "Change `candidate < limit / 2` to `candidate <= limit / 2`."
        );
    }

    #[test]
    fn a_quotation_does_not_start_inside_the_clause_before() {
        let looped = |body| format!("for (int row = 1; row <= height; row++) {body}\n");
        assert_eq!(
            told(&looped("show(row);"), &looped("{ show(row); gap(); }")),
            "Change `show(row);` to `{ show(row); gap(); }`."
        );
        assert_eq!(told(&looped("a;"), &looped("a; b;")), "Change `a;` to `a; b;`.");
    }
}
