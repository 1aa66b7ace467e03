use proptest::prelude::*;

use super::*;
use crate::base::testing;
use crate::problem::grammar::Size;

/// Checks that the grammar for `cases` admits them and `allowed`, refuses `refused`, and can be drawn.
#[track_caller]
fn check(content: Content, cases: &[&str], allowed: &[&str], refused: &[&str]) {
    let grammar =
        grammar(cases, content, r#"if (!strcmp(op, "add") || !strcmp(op, "sub"))"#).unwrap();
    let text = grammar.text();
    assert!(grammar.is_inferred());
    for input in cases.iter().chain(allowed) {
        assert!(grammar.admit(input.as_bytes()).is_ok(), "{input:?} is refused by\n{text}");
    }
    for input in refused {
        assert!(grammar.admit(input.as_bytes()).is_err(), "{input:?} is admitted by\n{text}");
    }
    for seed in 0..4 {
        assert!(grammar.draw(seed, Size::Small).is_ok(), "nothing can be drawn from\n{text}");
    }
}

#[track_caller]
fn lines(cases: &[&str], allowed: &[&str], refused: &[&str]) {
    check(Content::Input, cases, allowed, refused);
}

#[test]
fn fields_keep_their_ranges_order_and_parity() {
    lines(&["3 9", "1  20 ", "15 15\n"], &["2 9"], &["0 9", "3 21", "12 10", "3", "3 9 9"]);
    lines(&["2", "20", "8", "14", "4"], &["6"], &["7", "22"]);
    lines(&["1 -2", "6 4", "3 5"], &["2 1"], &["3 3", "1 0"]);
    lines(&["1.5\n7", "-2\n000", "0.25\n3"], &["-0.75\n5"], &["0.125\n5", "1\n2.5"]);
}

#[test]
fn a_count_governs_its_list_however_the_lines_are_broken() {
    lines(&["3\n5 1 5", "0", "4\n2\t9 4 4\n"], &["2\n1 9"], &["2\n1 9 3", "5\n1 1 1 1 1"]);
    lines(&["2 7 7", "3\n1\n9 1", "1\n4"], &["2 9 1"], &["2 9"]);
    lines(&["2\n5\n5\n6", "3\n9\n1\n9\n2", "1\n4\n9"], &["1\n9\n2"], &["2\n9\n2"]);
    lines(&["5\nab cd", "3\nxyz", "8\nx y abcd"], &["4\nza b"], &["5\nza b"]);
}

#[test]
fn one_miscounted_case_does_not_loosen_the_count() {
    let cases = ["1\n4", "2\n5 5", "3\n9 1 9", "4\n2 9 4 4", "2\n1 2 3"];
    let grammar = grammar(&cases, Content::Input, "").unwrap();
    assert!(grammar.admit(b"2\n9 4").is_ok() && grammar.admit(b"2\n9 4 4").is_err());
}

#[test]
fn lists_stay_sorted_or_distinct() {
    lines(&["3\n1 1 9", "4\n2 3 5 8"], &["3\n4 4 4"], &["3\n4 3 5"]);
    lines(&["3\n9 1 5", "4\n2 8 3 7"], &["3\n4 3 5"], &["3\n4 3 4"]);
    lines(&["3\n9 1 9\n1", "4\n2 8 3 7\n7", "2\n5 4\n5"], &["2\n6 3\n3"], &["2\n6 3\n4"]);
    lines(&["ace", "bd", "abcdef"], &["cdf"], &["ca", "aab"]);
}

#[test]
fn lists_may_end_with_a_mark_or_with_the_input() {
    lines(&["4 2 4 0", "7 0", "1 9 3 3 2 0"], &["5 5 0"], &["5 5", "5 0 5 0"]);
    lines(&["4\n2\n4\n-1", "7\n-1", "1\n9\n-1"], &["5\n5\n-1"], &["5\n5"]);
    lines(&["8 + 1", "9 - 3 + 2 - 3", "12 + 7 + 7"], &["9 - 2 - 2"], &["9 -", "9 2 2"]);
}

#[test]
fn scenarios_have_counts_of_their_own() {
    let cases = ["1\n2\n7 7", "2\n1\n4\n3\n9 1 9", "3\n1\n5\n2\n3 8\n1\n2"];
    lines(&cases, &["2\n2\n4 4\n1\n9"], &["2\n2\n4 4", "1\n2\n4"]);
}

#[test]
fn commands_keep_their_arguments() {
    let cases = ["3\npush 5\npop\npush 1", "2\npush 9\nsize", "4\npush 2\npop\nsize\npop"];
    lines(&cases, &["2\npop\npush 3"], &["2\npop 3\npop", "2\npush\npop", "2\npup\npop"]);
}

#[test]
fn words_that_the_reference_names_are_not_varied() {
    lines(&["add 1", "sub 5", "mul 3"], &["mul 4"], &["dub 4"]);
    lines(&["12:30", "07:45", "23:00"], &["07:00"], &["27:45"]);
    lines(&["101", "1100", "11"], &["110"], &["102", "011"]);
    lines(&["Ann", "Bob", "Carla"], &["Aro"], &["aro", "ABC"]);
}

#[test]
fn columns_that_share_words_share_a_vocabulary() {
    let cases = ["3 red blue red\nred", "3 blue blue red\ngreen", "3 red red blue\nblue"];
    lines(&cases, &["3 green red red\ngreen"], &["3 red red red\nreel"]);
}

#[test]
fn graphs_stay_simple_connected_and_symmetric() {
    let trees = ["2\n2 1", "4\n1 2\n3 1\n1 4", "5\n5 4\n2 4\n4 3\n1 5"];
    lines(&trees, &["3\n3 1\n2 3"], &["3\n1 2\n2 1", "3\n1 1\n2 3", "3\n1 4\n2 3"]);
    let tables = ["2\n0 4\n4 0", "3\n0 1 9\n1 0 1\n9 1 0"];
    lines(&tables, &["2\n0 7\n7 0"], &["2\n0 7\n6 0", "2\n1 7\n7 0"]);
}

#[test]
fn calls_keep_the_shapes_of_their_arguments() {
    let cases = ["rank(4, [])", "rank(-2, [1,3,3])", "rank(9, (0, 5, 8))", "rank(1, ())"];
    let refused = ["rank(1, [3, 1])", "rank(1, (5))", "rank(0)", "rank(10, [])"];
    check(Content::Call, &cases, &["rank(1, [2, 3])", "rank(3, (5, 6))"], &refused);
    let cases = [r#"has("ab", {"b": 1})"#, r#"has("c", None)"#, r#"len({"cab": 5, "a": 2})"#];
    check(Content::Call, &cases, &[r#"has("ba", None)"#], &[r#"len("ba", None)"#]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..testing::seeded() })]

    #[test]
    fn a_guess_admits_most_of_its_cases_and_all_that_it_draws(
        cases in prop::collection::vec(r#"([0-3]|[a-c(),"é.\[\]^-]{1,3}| |\n){0,8}"#, 1..5),
        content in prop_oneof![Just(Content::Input), Just(Content::Call)],
    ) {
        if let Some(grammar) = grammar(&borrowed(&cases), content, "") {
            let admitted = cases.iter().filter(|case| grammar.admit(case.as_bytes()).is_ok());
            prop_assert!(3 * admitted.count() >= 2 * cases.len());
            if let Ok(drawn) = grammar.draw(1, Size::Small) {
                prop_assert!(grammar.validate(&drawn).is_ok());
            }
        }
    }
}
