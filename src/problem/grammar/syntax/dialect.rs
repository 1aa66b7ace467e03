//! The places where DOMjudge's `checktestdata` would read a grammar differently.

use super::lexer::{self, Token};
use crate::problem::grammar::value::Value;

/// Each with its offset in `text`, which is a valid grammar.
pub(crate) fn differences(text: &str) -> Vec<(usize, &'static str)> {
    let tokens = lexer::tokens(text).unwrap_or_default();
    let mut found = Vec::new();
    // For each open bracket, the operators since it or since its last comma.
    let mut operators: Vec<Vec<&str>> = vec![Vec::new()];
    for (nth, token) in tokens.iter().enumerate() {
        let Some(earlier) = operators.last_mut() else { break };
        let difference = match token.text {
            "&&" | "||" if earlier.contains(&"!") => Some(
                "here `!` applies to the next test alone, but checktestdata applies it to all that \
                 follows; add brackets",
            ),
            "&&" if earlier.contains(&"||") => Some(
                "here `&&` binds tighter than `||`, but checktestdata takes them from left to \
                 right; add brackets",
            ),
            "REGEX" if tokens.get(nth + 2).is_some_and(has_letter_escape) => Some(
                r"an escape such as `\d` is not POSIX, so checktestdata may not read it as a class; write `[0-9]` and the like",
            ),
            _ => None,
        };
        found.extend(difference.map(|difference| (token.offset, difference)));
        match token.text {
            "(" => operators.push(Vec::new()),
            ")" => drop(operators.pop()),
            "," => earlier.clear(),
            operator @ ("!" | "||") => earlier.push(operator),
            _ => {}
        }
    }
    found
}

fn has_letter_escape(token: &Token) -> bool {
    let Some(Value::Text(pattern)) = &token.constant else { return false };
    let mut bytes = pattern.iter();
    while bytes.any(|&byte| byte == b'\\') {
        if bytes.next().is_some_and(u8::is_ascii_alphabetic) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::differences;

    #[test]
    fn only_what_would_be_read_differently_is_named() {
        let differs = |text: &str| !differences(text).is_empty();
        assert!(differs("ASSERT(a == 1 || a == 2 && b == 3)"));
        assert!(differs("WHILE(!ISEOF && a == 1) END"));
        assert!(differs(r#"REGEX("\d+")"#));
        assert!(!differs(
            "ASSERT(a == 1 && b == 3 || a != 2) ASSERT(a == 1 || (a == 2 && b == 3))"
        ));
        assert!(!differs(r#"WHILE(a == 1 && !ISEOF) REGEX("\\\\d\.\n") END"#));
    }
}
