//! What a grammar may say, what it means, and the limits on it.

use proptest::prelude::*;

use super::grammar;
use crate::problem::grammar::{Grammar, Recipe, Size};

fn mistake(text: &str) -> String {
    let error = Grammar::parse(text, "input.ctd".as_ref()).unwrap_err();
    format!("{} | {}", error.headline(), error.fix_text().unwrap())
}

#[test]
fn mistakes_have_a_place_and_a_fix() {
    let mistakes = [
        "INT(1, 9)\nNEWLIN",
        "int(1, 9)",
        "INT(1 9)",
        "INT(1, 9, size) REP(sise) END",
        "INT(1, 9, max_n)",
        "SPACE\n  REP(3) SPACE",
        "REP(3) ELSE END",
        "END",
        "REP(2, REP(2)) END",
        "STRING(\"abc)",
        r#"STRING("\777")"#,
        r#"REGEX("[a-z")"#,
        r#"REGEX("(a")"#,
        "INT(1, 9, n) ASSERT(n = 3)",
        "FLOAT(0, 1e999999)",
    ];
    insta::assert_snapshot!(mistakes.map(mistake).join("\n"), @r#"
    input.ctd:2:1: `NEWLIN` is not a command | did you mean NEWLINE?
    input.ctd:1:1: `int` is not a command | did you mean INT?
    input.ctd:1:7: expected `,`, found `9` | write it as INT(min, max [, variable])
    input.ctd:1:21: nothing gives `sise` a value | did you mean `size`?
    input.ctd:1:14: unexpected `_` | use only lower-case letters and digits in a variable's name
    input.ctd:2:3: this REP has no END | add END after its block
    input.ctd:1:8: this ELSE has no IF of its own | give each IF at most one ELSE, and END the loops before it
    input.ctd:1:1: this END closes nothing | remove it, or add the command that it belongs to
    input.ctd:1:8: expected a single command such as SPACE, found `REP` | write it as REP(count [, separator]) ... END
    input.ctd:1:8: this string never ends | close it with `"`
    input.ctd:1:9: this octal escape is not a byte | use \0 to \377
    input.ctd:1:7: this regular expression is wrong: a `[` is never closed | write a POSIX extended regular expression
    input.ctd:1:7: this regular expression is wrong: unclosed group | write a POSIX extended regular expression
    input.ctd:1:23: expected a comparison, found `=` | write it as ASSERT(test), such as ASSERT(a < b && b != 0)
    input.ctd:1:10: a number may have at most 300,000 digits | use a smaller number
    "#);
}

#[test]
fn arithmetic_is_exact_and_binds_as_usual() {
    for truth in [
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 10 - 3 - 2 == 5",
        "-2^2 == -4 && 2^3^2 == 64 && 0^0 == 1 && (-1)^(10^18 + 1) == -1",
        "-7 / 2 == -3 && -7 % 2 == -1 && 7 / 2. == 3.5",
        "2^63 - 1 + 1 == 9223372036854775808 && -(2^63) / -1 == 2^63 && -(2^63) - 1 < -(2^63)",
        "10^40 / 10^39 == 10 && 10^40 % 7 == 4",
        "0.1 + 0.2 == 0.3 && 1 / 3.0 * 3 == 1 && 1e-400 > 0 && 1.5^2 == 225E-2 && 1 / -0.5 == -2",
        r#""abc" < "b" && STRLEN("a\n\101\q") == 5"#,
        "1 == 1 || 1 == 2 && 1 == 2",
        "!(1 == 2) && ((1) + 1 == 2) && (!1 == 1 || ISEOF)",
        "1 == 1 || 1 / 0 == 0",
    ] {
        let result = grammar(&format!("ASSERT({truth})")).validate(b"");
        assert!(result.is_ok(), "{truth}: {result:?}");
    }
}

#[test]
fn what_cannot_be_evaluated_is_refused() {
    for (text, cause) in [
        ("SET(x = 1 / 0)", "division by zero"),
        ("INT(1, 1e5)", "write 10^5"),
        ("SET(x = 2^-1)", "is negative"),
        ("SET(x = 1.5 % 2)", "an integer is needed here, not the float 1.5"),
        (r#"ASSERT("a" < 1)"#, "a number is needed"),
        ("SET(x[1] = 1, y = x[2])", "`x[2]` has no value"),
        ("REP(-1) END", "cannot repeat -1 times"),
        ("REP(2^32) END", "cannot repeat"),
        ("SET(x = 10^(10^10))", "at most 300,000 digits"),
        ("SET(x = 2) REP(99) SET(x = x * x) END", "at most 300,000 digits"),
        ("WHILE(1 == 1) END", "never ends"),
        ("SET(x = 2^900000) WHILE(x > 0) SET(y = x) END", "too many steps"),
    ] {
        let rejection = grammar(text).validate(b"").unwrap_err().to_string();
        assert!(rejection.contains(cause), "{text}: {rejection}");
    }
}

#[test]
fn size_and_nesting_are_limited() {
    for (text, limit) in [
        (format!("SET(x = {}1)", "(".repeat(50_000)), "64 deep"),
        (format!("SET(x = {}1)", "-".repeat(50_000)), "64 deep"),
        (format!("ASSERT({}ISEOF)", "!".repeat(50_000)), "64 deep"),
        ("REP(1) ".repeat(100), "64 deep"),
        ("SPACE ".repeat(6_000), "5,000 commands"),
        ("#".repeat(300_000), "256"),
        (r#"REGEX("((ab){9999}c){9999}")"#.into(), "too large"),
    ] {
        assert!(mistake(&text).contains(limit), "{limit}");
    }
    let long_sum = format!("SET(x = 1) ASSERT({}x == 20001)", "x+".repeat(20_000));
    assert!(grammar(&long_sum).validate(b"").is_ok());
}

#[test]
fn a_grammar_may_be_saved_by_a_windows_editor() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.ctd");
    let text = "\u{feff}# größe\r\nINT(1,\u{a0}9) STRING(\"\r\n\")\r\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        std::fs::write(&path, bytes).unwrap();
        let text = crate::base::files::read_text(&path).unwrap();
        assert!(grammar(&text).validate(b"7\n").is_ok());
    }
}

/// Commands in any order, which seldom make sense together.
fn jumble() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(vec![
        "SPACE",
        "NEWLINE",
        "EOF",
        "INT(-2, 3, n)",
        "INT(n, 10^20, a[n])",
        "FLOATP(-1, n, 0, 2)",
        "FLOAT(0.5, 7, n, SCIENTIFIC)",
        "REGEX(\"a*|(b[0-9]?){2}\", s)",
        "STRING(s)",
        "SET(n = 6 / n)",
        "UNSET(a)",
        "ASSERT(STRLEN(s) == n)",
        "ASSERT(UNIQUE(a) && !INARRAY(n, a))",
    ]);
    let headers = vec!["REP(n)", "REPI(n, 2, SPACE)", "IF(MATCH(\"1a\"))", "IF(n > 0) SPACE ELSE"];
    let commands = simple.prop_map(String::from).prop_recursive(3, 10, 4, move |inner| {
        (prop::sample::select(headers.clone()), prop::collection::vec(inner, 0..4))
            .prop_map(|(header, body)| format!("{header} {} END", body.join(" ")))
    });
    prop::collection::vec(commands, 1..4)
        .prop_map(|all| format!("SET(n = 1, s = \"a\", a[0] = 0) {}", all.join(" ")))
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 32, ..crate::base::testing::seeded() })]

    #[test]
    fn any_grammar_draws_valid_inputs_or_says_that_it_cannot(text in jumble(), seed: u64) {
        let grammar = grammar(&text);
        match grammar.draw(seed, Recipe { reach: 2, ..Size::Small.into() }) {
            Ok(input) => prop_assert!(grammar.validate(&input).is_ok()),
            Err(error) => prop_assert!(error.headline().contains("cannot draw")),
        }
    }

    #[test]
    fn a_damaged_grammar_parses_or_names_a_place(text in jumble(), at: usize, junk in "\\PC{0,3}") {
        let damaged = format!("{}{junk}", &text[..at % text.len()]);
        if let Err(error) = Grammar::parse(&damaged, "g".as_ref()) {
            prop_assert!(error.headline().starts_with("g:1:"));
        }
    }
}
