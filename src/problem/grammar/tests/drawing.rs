//! Random and boundary inputs.

use super::{BOARDS, grammar};
use crate::base::{Cancel, Digest};
use crate::problem::grammar::{Recipe, Rng, Shape, Size, Values};

/// Grammars with conditions that chance alone would seldom meet.
const AWKWARD: [&str; 15] = [
    BOARDS,
    "INT(1, 200, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END ASSERT(UNIQUE(p))",
    "INT(2, 15, n) SPACE INT(1, 999, m) ASSERT(m <= n * (n - 1) / 2)
     REPI(i, m) NEWLINE INT(1, n - 1, u[i]) SPACE INT(1, n, v[i]) ASSERT(u[i] < v[i]) END
     ASSERT(UNIQUE(u, v))",
    "INT(1, 50, n) REPI(i, n) SPACE INT(1, 99, x) ASSERT(!INARRAY(x, a)) SET(a[i] = x) END
     NEWLINE INT(1, 10^9, q) ASSERT(INARRAY(q, a))",
    "SET(sum = 0) INT(1, 30, t) REP(t) NEWLINE INT(1, 200, n) SET(sum = sum + n)
     REP(n) SPACE INT(-9, 9) END END ASSERT(sum <= 200)",
    "SET(sum = 0) INT(1, 99, n) REP(n) SPACE INT(1, 10^9, a) SET(sum = sum + a) END
     ASSERT(sum <= 10^6)",
    r#"INT(1, 9999, h) SPACE INT(1, 9999, w) ASSERT(h * w <= 400)
     REP(h) NEWLINE REGEX("[.#]+", row) ASSERT(STRLEN(row) == w) END"#,
    r#"WHILEI(i, !ISEOF) REGEX("[a-h][1-8]") NEWLINE END ASSERT(i >= 2 && i <= 60)"#,
    r#"REP(20) IF(MATCH("+")) STRING("+ ") INT(1, 9) ELSE REGEX("pop|(ab)+c?") END NEWLINE END"#,
    "SET(n = 1) WHILE(n != 0) INT(0, 3, n) NEWLINE END",
    "FLOATP(-1, 1, 2, 4) SPACE FLOAT(0.001, 0.002) SPACE FLOATP(5, 10^9, 1, 3, x, SCIENTIFIC)",
    "INT(-10^30, 10^30, a) SPACE INT(0, 9, b) SPACE INT(-10^31, 10^31, c) ASSERT(a + b == c)",
    "INT(1, 99, n) SET(last = 0) REP(n) SPACE INT(last + 1, 150, x) SET(last = x) END",
    "INT(1, 99, n) SPACE INT(1, 99, k) ASSERT(n % 7 == 3 && k != n) REP(n) SPACE END",
    "INT(1, 99, n) REPI(i, n) SPACE INT(1, 10^9, a[i]) END REPI(i, n - 1) ASSERT(a[i] < a[i + 1]) END",
];

fn drawn(text: &str, seed: u64, recipe: impl Into<Recipe>) -> String {
    let input = grammar(text).draw(seed, recipe).unwrap_or_else(|error| panic!("{error}"));
    String::from_utf8(input).unwrap()
}

fn largest(text: &str, shape: Shape, values: Values) -> Vec<i64> {
    let input = drawn(text, 1, Recipe { reach: Recipe::LARGEST, shape, values });
    input.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

/// Committed cases are drawn from these bytes. If this fails, undo the change.
#[test]
fn a_seed_gives_the_same_bytes_for_ever() {
    let mut rng = Rng::new(1);
    insta::assert_snapshot!(format!("{} {}", rng.bits(), rng.up_to(999)), @"7037237572835827407 318");
    let inputs = AWKWARD
        .map(|text| [Size::Small, Size::Medium, Size::Large].map(|size| drawn(text, 7, size)));
    let digest = Digest::of(inputs.as_flattened().concat());
    insta::assert_snapshot!(format!("{digest:.16}"), @"61b8a2a97aac1e9c");
}

#[test]
fn every_recipe_copes_with_awkward_grammars() {
    use Values::{Edges, Equal, Falling, Few, Maximum, Minimum, Random, Rising};
    let shapes = [Shape::Random, Shape::Full, Shape::OneHuge, Shape::Many].into_iter().cycle();
    let recipes =
        [Random, Few, Edges, Maximum, Minimum, Equal, Rising, Falling].into_iter().zip(shapes);
    for (seed, (values, shape)) in (0..).zip(recipes) {
        for (text, reach) in AWKWARD.into_iter().flat_map(|text| [(text, 0), (text, 30)]) {
            let input = drawn(text, seed, Recipe { reach, shape, values });
            assert!(grammar(text).validate(input.as_bytes()).is_ok(), "{text}");
        }
    }
}

#[test]
fn the_largest_inputs_reach_the_bounds() {
    let array = "INT(1, 500, n) REP(n) SPACE INT(-7, 10^9) END";
    assert_eq!(largest(array, Shape::Full, Values::Maximum)[1..], [1_000_000_000; 500]);
    assert_eq!(largest(array, Shape::Full, Values::Minimum)[1..], [-7; 500]);
    let equal = largest(array, Shape::Full, Values::Equal);
    assert_eq!(equal[1..], [equal[1]; 500]);
    assert!(largest(array, Shape::Full, Values::Rising)[1..].is_sorted_by(|a, b| a < b));

    assert_eq!(largest(BOARDS, Shape::OneHuge, Values::Maximum), [1, 300, 299, 299]);
    assert_eq!(largest(BOARDS, Shape::Many, Values::Random)[0], 500);
    assert_eq!(largest(AWKWARD[1], Shape::Full, Values::Random)[0], 200);
    assert_eq!(largest(AWKWARD[2], Shape::Full, Values::Random)[..2], [15, 105]);
}

#[test]
fn a_list_that_must_be_sorted_is_long_and_spread_out() {
    let sorted = largest(AWKWARD[14], Shape::Full, Values::Random);
    assert_eq!(sorted[0], 99);
    assert!((300_000_000..700_000_000).contains(&sorted[50]), "{sorted:?}");
    assert_eq!(largest(AWKWARD[14], Shape::Full, Values::Maximum)[99], 1_000_000_000);
}

#[test]
fn a_limit_on_a_sum_is_approached() {
    let boards = largest(BOARDS, Shape::Full, Values::Random);
    let area: i64 = boards[1..].iter().step_by(3).map(|side| side * side).sum();
    assert!((450_000..=500_000).contains(&area), "{area}");
    assert_eq!(largest(AWKWARD[5], Shape::Full, Values::Random)[0], 99, "values give way first");
}

#[test]
fn an_impossible_grammar_names_the_command_that_fails() {
    let error = grammar("INT(1, 9, n)\nASSERT(n * n == 2)").draw(1, Size::Small).unwrap_err();
    assert!(error.headline().starts_with("input.ctd:2:1: cannot draw a valid input"), "{error}");
}

#[test]
fn the_short_cut_for_a_permutation_changes_no_byte() {
    let list = |after: &str| {
        format!("INT(1, 900, n) REPI(i, n) SPACE INT(1, n, p[i]) {after} END ASSERT(UNIQUE(p))")
    };
    for seed in 0..3 {
        assert_eq!(
            drawn(&list(""), seed, Size::Large),
            drawn(&list("SET(x = 0)"), seed, Size::Large)
        );
    }
}

#[test]
fn an_interrupt_stops_drawing_and_validating() {
    let (long, cancel) = (grammar("REP(10^6) INT(0, 9) END"), Cancel::default());
    cancel.cancel();
    assert!(cancel.scope(|| long.draw(1, Size::Large)).unwrap_err().is_interrupt());
    assert!(cancel.scope(|| long.rejection(b"")).unwrap_err().is_interrupt());
}
