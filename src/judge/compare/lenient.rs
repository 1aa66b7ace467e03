//! A second look at output that differs from its answer, without what the problem ignores.

use std::io::{self, Cursor};

use super::encoding::recoded;
use super::rules::{Rules, is_space};
use super::strict::{Mismatch, by_rules};
use crate::base::{Comparison, Difference, Extract, Ignore, Leniency, Verdict, text};

/// An output or an answer, with the prompts of the program that printed it, the longest first.
#[derive(Clone, Copy)]
pub(crate) struct Printed<'a> {
    pub bytes: &'a [u8],
    pub prompts: &'a [String],
}

/// Like [`super::compare`], for texts in memory. The answer may be in a legacy encoding.
pub(crate) fn compare_leniently(
    comparison: &Comparison,
    leniency: &Leniency,
    expected: Printed,
    actual: Printed,
) -> io::Result<Option<Mismatch>> {
    let mut rules = Rules::of(comparison);
    let any_case = leniency.ignores(Ignore::Case);
    rules.ignore_case |= any_case;
    let compare = |expected: &[u8], actual: &[u8]| {
        by_rules(&rules, Cursor::new(expected), Cursor::new(actual))
    };
    let mut answer = expected.bytes.to_vec();
    let mut output = actual.bytes.to_vec();
    if let Some((recoded, encoding)) = recoded(&output, &answer) {
        if compare(&answer, &recoded)?.is_none() {
            return Ok(None);
        }
        // From here on both are UTF-8, which is also what a message can show.
        answer = encoding.decode_without_bom_handling(&answer).0.into_owned().into_bytes();
    }
    if any_case {
        (answer, output) = (folded(&answer), folded(&output));
    }
    let Some(whole) = compare(&answer, &output)? else { return Ok(None) };
    if leniency.ignores(Ignore::Prompts) {
        answer = without(&answer, expected.prompts, any_case);
        // A program may print the answer's very prompts, in a way that is not seen as prompting.
        let mut prompts = [actual.prompts, expected.prompts].concat();
        prompts.sort_by_key(|prompt| std::cmp::Reverse(prompt.len()));
        output = without(&output, &prompts, any_case);
    }
    let extract = leniency.extract.as_ref();
    // If the answer has no match, comparing only matches would let any output pass.
    let Some((pattern, wanted)) =
        extract.and_then(|it| Some((it, captures(it, any_case, &answer)?)))
    else {
        return compare(&answer, &output);
    };
    let shown = text::clip(pattern.to_string(), 60);
    let reworded = |difference: Difference, message| Difference { message, ..difference };
    Ok(match captures(pattern, any_case, &output) {
        Some(found) => compare(&wanted, &found)?.map(|(verdict, difference)| {
            let message = format!("in what `{shown}` finds, {}", difference.message);
            (verdict, reworded(difference, message))
        }),
        None => {
            let message = format!("nothing in the output matches `{shown}`");
            Some((Verdict::WrongAnswer, reworded(whole.1, message)))
        }
    })
}

/// Letters beyond ASCII in lower case. The comparison sees to the others, so that messages can quote
/// them as they were printed.
fn folded(bytes: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut text = String::new();
        for c in chunk.valid().chars() {
            match c {
                _ if c.is_ascii() => text.push(c),
                // Greek has one capital sigma for its two small ones.
                'ς' => text.push('σ'),
                _ => text.extend(c.to_lowercase()),
            }
        }
        folded.extend([text.as_bytes(), chunk.invalid()].concat());
    }
    folded
}

/// `bytes` with each of the `prompts` taken out.
pub(crate) fn without_prompts(bytes: &[u8], prompts: &[String]) -> Vec<u8> {
    without(bytes, prompts, false)
}

fn without(bytes: &[u8], prompts: &[String], fold: bool) -> Vec<u8> {
    let spelt =
        |prompt: &String| if fold { folded(prompt.as_bytes()) } else { prompt.clone().into() };
    let prompts: Vec<_> = prompts.iter().map(spelt).collect();
    let (mut kept, mut rest) = (Vec::with_capacity(bytes.len()), bytes);
    while let Some(&byte) = rest.first() {
        // A prompt with no letters, such as `> `, could be part of a result anywhere else.
        let is_line_start = kept.last().is_none_or(|&last| last == b'\n');
        let is_here = |prompt: &&Vec<u8>| {
            rest.starts_with(prompt)
                && (is_line_start
                    || prompt.iter().any(|b| b.is_ascii_alphabetic() || !b.is_ascii()))
        };
        match prompts.iter().find(is_here) {
            Some(prompt) => {
                rest = &rest[prompt.len()..];
                // `5` and `6` on either side of a prompt must not become `56`.
                let sides = [kept.last(), rest.first()];
                if sides.into_iter().all(|side| side.is_some_and(|&byte| !is_space(byte))) {
                    kept.push(b'\n');
                }
            }
            None => {
                kept.push(byte);
                rest = &rest[1..];
            }
        }
    }
    kept
}

/// A line for each match: what its groups capture, or all of it if the pattern has no group.
fn captures(pattern: &Extract, any_case: bool, bytes: &[u8]) -> Option<Vec<u8>> {
    let regex = pattern.regex(any_case);
    let first_group = usize::from(regex.captures_len() > 1);
    let mut lines = Vec::new();
    for found in regex.captures_iter(bytes).filter(|found| !found.get_match().is_empty()) {
        let groups = found.iter().skip(first_group).flatten().map(|group| group.as_bytes());
        lines.extend(groups.collect::<Vec<_>>().join(&b' '));
        lines.push(b'\n');
    }
    (!lines.trim_ascii().is_empty()).then_some(lines)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TOKENS: Comparison = Comparison::Tokens { tolerance: None };

    /// The message, or nothing if the output is right. Each side is its prompt and its text.
    fn judged(leniency: &Leniency, answer: (&str, &[u8]), output: (&str, &[u8])) -> String {
        let prompts = [answer.0, output.0]
            .map(|prompt| Vec::from_iter((!prompt.is_empty()).then(|| prompt.to_owned())));
        let expected = Printed { bytes: answer.1, prompts: &prompts[0] };
        let actual = Printed { bytes: output.1, prompts: &prompts[1] };
        let found = compare_leniently(&TOKENS, leniency, expected, actual).unwrap();
        found.map(|(_, difference)| difference.message).unwrap_or_default()
    }

    fn ignoring(what: Ignore) -> Leniency {
        Leniency { ignore: vec![what], extract: None }
    }

    #[test]
    fn case_is_ignored_in_any_script() {
        let judged = |a: &str, b: &str| {
            judged(&ignoring(Ignore::Case), ("", a.as_bytes()), ("", b.as_bytes()))
        };
        assert_eq!(judged("Não Да οδός", "NÃO дА ΟΔΌΣ"), "");
        assert_eq!(judged("Yes", "NO"), "line 1: expected `Yes`, got `NO`");
    }

    #[test]
    fn prompts_may_differ_or_be_missing_and_nothing_else_may() {
        let judged = |prompt, output: &str| {
            judged(
                &ignoring(Ignore::Prompts),
                ("Enter n: ", b"Enter n: Sum: 56\n"),
                (prompt, output.as_bytes()),
            )
        };
        assert_eq!(judged("Entr n> ", "Entr n> Sum: 56"), "");
        assert_eq!(judged("", "Sum: 56"), "");
        for (prompt, wrong) in [("n? ", "n? 56"), ("n? ", "Sum: 5n? 6"), ("> ", "> Sum: > 56")] {
            assert_ne!(judged(prompt, wrong), "", "{wrong}");
        }
    }

    #[test]
    fn only_captures_are_compared_unless_the_answer_has_none() {
        let extract = Some(r"(-?\d+) is the median".to_owned().try_into().unwrap());
        let leniency = Leniency { extract, ..Leniency::default() };
        let judged = |a: &str, b: &str| judged(&leniency, ("", a.as_bytes()), ("", b.as_bytes()));
        let answer = "Enter 3 numbers > 2 is the median\n";
        assert_eq!(judged(answer, "Entr>2 is the median."), "");
        assert!(judged(answer, "-2 is the median").ends_with("expected `2`, got `-2`"));
        assert!(judged(answer, "2 is the median 3 is the median").contains("no more output"));
        assert!(judged(answer, "2").starts_with("nothing in the output matches"));
        assert_eq!(judged("none", "anything"), "line 1: expected `none`, got `anything`");
    }

    #[test]
    fn an_answer_in_a_legacy_encoding_matches_the_same_text() {
        let strict = &Leniency::default();
        for (encoding, text) in [
            (encoding_rs::GBK, "是"),
            (encoding_rs::GBK, "一"),
            (encoding_rs::BIG5, "錯誤"),
            (encoding_rs::SHIFT_JIS, "はい"),
            (encoding_rs::WINDOWS_1251, "Да"),
            (encoding_rs::WINDOWS_1252, "Não"),
        ] {
            let legacy = encoding.encode(text).0;
            assert_eq!(judged(strict, ("", &legacy), ("", text.as_bytes())), "", "{text}");
            let twice = [&legacy[..], b" ", &legacy].concat();
            let echoed = [text.as_bytes(), b" ", &legacy].concat();
            assert_eq!(judged(strict, ("", &twice), ("", &echoed)), "", "{text}");
        }
        let answer = encoding_rs::GBK.encode("和是 3").0;
        assert!(judged(strict, ("", &answer), ("", "和是 4".as_bytes())).ends_with("`3`, got `4`"));
        assert_ne!(judged(strict, ("", &answer), ("", "和不 3".as_bytes())), "");
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn ignoring_prompts_leaves_the_verdict_on_the_results(
            results in prop::array::uniform2(prop::collection::vec("-?[0-2]{1,2}", 0..3)),
            prompts in prop::array::uniform2("(Enter|n|x 1|-a)(: |\\?\n|>)"),
            ends in prop::array::uniform2("[ \n]?"),
        ) {
            let [answer, output] = [0, 1].map(|side| {
                let printed = |result| format!("{}{result}{}", prompts[side], ends[side]);
                results[side].iter().map(printed).collect::<String>()
            });
            let leniency = ignoring(Ignore::Prompts);
            let said = judged(&leniency, (&prompts[0], answer.as_bytes()), (&prompts[1], output.as_bytes()));
            prop_assert_eq!(said.is_empty(), results[0] == results[1], "{:?} {:?}", answer, output);
        }
    }
}
