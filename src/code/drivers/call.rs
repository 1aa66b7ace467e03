//! A call in a compiled language: some statements, and perhaps an expression whose value is shown.

use std::fmt::Write;

use regex::regex;

use crate::code::lexical::Dialect;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub statements: String,
    pub expression: Option<String>,
}

impl Call {
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let text = dialect.without_comments(text);
        let text = text.trim();
        let code = dialect.only_code(text);
        let mut start = outermost(&code, ';').last().map_or(0, |end| end + 1);
        let block = regex!(r"^\s*(\{|(for|while|if|else|do|try|catch|finally|switch|loop)\b)");
        while block.is_match(&text[start..]) {
            let rest = &code[start..];
            start += outermost(rest, '}').next().map_or(rest.len(), |end| end + 1);
        }
        let printing =
            regex!(r"^\s*((std::)?(printf|fprintf|puts|putchar|cout)\b|System\.out\b|print(ln)?!)");
        match text.split_at(start) {
            (statements, last) if !last.trim().is_empty() && !printing.is_match(last) => {
                Self { statements: statements.into(), expression: Some(last.trim().into()) }
            }
            _ if text.ends_with(';') => Self { statements: text.into(), expression: None },
            _ => Self { statements: format!("{text};"), expression: None },
        }
    }
}

/// The text that `write` gives for each call and its place, joined.
pub(super) fn each(
    calls: &[String],
    dialect: Dialect,
    write: impl Fn(usize, Call) -> String,
) -> String {
    calls.iter().enumerate().fold(String::new(), |mut all, (place, call)| {
        let _ = writeln!(all, "{}", write(place, Call::parse(call, dialect)));
        all
    })
}

/// Where `wanted` stands outside all brackets. A closing bracket is outside its pair.
fn outermost(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, character)| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        (depth == 0 && character == wanted).then_some(at)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_last_expression_is_told_from_statements() {
        for (text, statements, expression) in [
            ("fib(10)\n", "", Some("fib(10)")),
            ("greet(\"a;b\");", "greet(\"a;b\");", None),
            (
                "Queue q; q.push(';'); q.pop() // last; really",
                "Queue q; q.push(';');",
                Some("q.pop()"),
            ),
            ("sum(vector<int>{1, 2})", "", Some("sum(vector<int>{1, 2})")),
            ("for (;;) { f(); } g()", "for (;;) { f(); }", Some("g()")),
            ("if (a) { f(); } else { g(); }", "if (a) { f(); } else { g(); };", None),
            ("for (i = 0; i < 3; i++) f(i)", "for (i = 0; i < 3; i++) f(i);", None),
            ("printf(\"%d\", f(1))", "printf(\"%d\", f(1));", None),
        ] {
            let expected =
                Call { statements: statements.into(), expression: expression.map(String::from) };
            assert_eq!(Call::parse(text, Dialect::C), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn nothing_but_white_space_is_lost(text in "(for|if|é|[ ;(){}'\"\\\\a]){0,12}") {
            let Call { statements, expression } = Call::parse(&text, Dialect::C);
            let bare = |text: &str| text.replace(' ', "").trim_end_matches(';').to_owned();
            prop_assert_eq!(bare(&(statements + &expression.unwrap_or_default())), bare(&text));
        }
    }
}
