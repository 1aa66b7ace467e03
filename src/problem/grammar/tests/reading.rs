//! Validation, unreached bounds, scenarios and rewriting.

use super::{BOARDS, grammar};
use crate::problem::grammar::Edit;

fn check(text: &str, valid: &[&str], invalid: &[&str]) {
    let grammar = grammar(text);
    for input in valid {
        let result = grammar.validate(input.as_bytes());
        assert!(result.is_ok(), "{text} refuses {input:?}: {result:?}");
    }
    for input in invalid {
        assert!(grammar.validate(input.as_bytes()).is_err(), "{text} accepts {input:?}");
    }
}

#[test]
fn numbers_have_one_spelling() {
    let huge = format!("1{}", "0".repeat(30));
    check("INT(-5, 10^30)", &["0", "-5", &huge], &["", "-", "-0", "01", "+1", "-6", "1.0", "1 "]);
    check("INT(0, 10^30 - 1)", &[], &[&huge]);
    let above = "1.00000000000000000000000001";
    let invalid = ["1.", ".5", "01.0", "1e", "1e-01", "1e-999999999", above];
    check("FLOAT(-1, 1)", &["1", "-0.25", "10E-1", "0e+0"], &invalid);
    check("FLOAT(0, 9, x, FIXED)", &["1.5"], &["1e0"]);
    check("FLOAT(0, 9, x, SCIENTIFIC)", &["15e-1"], &["1.5"]);
    check("FLOATP(0, 99, 1, 2)", &["0.5", "1.25e1"], &["1", "1.234", "12.5e0", "0.5e1"]);
}

#[test]
fn regular_expressions_follow_posix() {
    check(r#"REGEX("a|ab") STRING("c")"#, &["ac", "abc"], &["abbc"]);
    check(r#"REGEX("a*") STRING("a")"#, &[], &["aa"]);
    check(r#"REGEX("[]\\&&[-]+")"#, &[r"]\&[-"], &["a"]);
    check(r#"REGEX("[[:upper:]][^ ] \(.\)")"#, &["Ab (\n)"], &["ab (x)", "A  (x)"]);
    check(r#"REGEX("[01]{2,1000000}", s) ASSERT(STRLEN(s) < 4)"#, &["101"], &["1", "1010"]);
    check(r#"SET(p = "é+") REGEX(p)"#, &["é"], &["e"]);
}

#[test]
fn loops_and_branches() {
    check("REPI(i, 3, SPACE) INT(i, i) END ASSERT(i == 3)", &["0 1 2"], &["0 1 2 ", "0 1"]);
    check("WHILEI(i, !ISEOF, NEWLINE) INT(0, 9) END ASSERT(i < 3)", &["", "1\n2"], &["1\n2\n3"]);
    check(r#"IF(MATCH("xy")) REGEX(".") ELSE INT(0, 9) END"#, &["y", "7"], &["z", ""]);
    check("REP(2^32 - 1) END", &[""], &["1"]);
}

#[test]
fn arrays() {
    let pairs = "REPI(i, 2) INT(0, 9, x[i]) SPACE INT(0, 9, y[i]) NEWLINE END ASSERT(UNIQUE(x, y))";
    check(pairs, &["1 2\n1 3\n"], &["1 2\n1 2\n"]);
    check("SET(x[0] = 1, y[1] = 2) ASSERT(UNIQUE(x, y))", &[], &[""]);
    check("SET(a[0, 1] = 4, a[0, 1] = 5) INT(0, 9, v) ASSERT(INARRAY(v, a))", &["5"], &["4"]);
    check("SET(a[0] = 4) UNSET(a) INT(0, 9, v) ASSERT(!INARRAY(v, a))", &["4"], &[]);
}

#[test]
fn a_rejection_has_a_place_in_the_input_and_in_the_grammar() {
    let boards = grammar(BOARDS);
    let too_large = format!("6\n{}", "300\n0 0\n".repeat(6));
    let inputs = ["1\n8\n0 8\n", "1\n8\n0 0 \n", "2\n8\n0 0\n", "1\n8\n0 0\nx", &too_large];
    let rejections = inputs.map(|input| boards.validate(input.as_bytes()).unwrap_err());
    insta::assert_snapshot!(rejections.each_ref().map(ToString::to_string).join("\n"), @r#"
    line 3, column 3: 8 is not between 0 and 7 (input.ctd:2:55: INT(0, l - 1))
    line 3, column 4: expected a line break, found a space (input.ctd:2:69: NEWLINE)
    line 4, column 1: expected an integer, found the end of the input (input.ctd:2:12: INT(4, 300, l))
    line 4, column 1: expected the end of the input, found "x" (input.ctd:3:58: EOF)
    line 14, column 1: the assertion fails: area = 540000 (input.ctd:3:32: ASSERT(area <= 500000))
    "#);
}

#[test]
fn reports_the_bounds_that_no_input_reaches() {
    let grammar = grammar(
        "INT(1, 9, n) SPACE INT(0, n)\nREGEX(\"[a-z]{1,3}\") REGEX(\"!+\")\nIF(n > 8) FLOAT(0, 1) END",
    );
    let mut bounds = grammar.bounds();
    bounds.add(b"1 1ab!");
    bounds.add(b"5 0abc!!");
    let unreached: Vec<_> = bounds.unreached().iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(unreached.join("\n"), @r#"
    input.ctd:1:1: INT(1, 9, n): no case reaches its upper bound; the greatest value is 5
    input.ctd:2:1: REGEX("[a-z]{1,3}"): no case reaches its lower bound; the least length is 2
    input.ctd:3:11: FLOAT(0, 1): no case gets to it
    "#);
}

#[test]
fn scenarios_split_and_join_in_every_form() {
    let list = "REP(n, SPACE) INT(0, 9) END NEWLINE";
    for (text, input, second_then_first) in [
        (BOARDS.into(), "3\n4\n0 1\n5\n2 3\n6\n4 5\n", "2\n5\n2 3\n4\n0 1\n"),
        ("WHILE(!ISEOF, NEWLINE) INT(0, 9) NEWLINE END".into(), "1\n\n2\n\n3\n", "2\n\n1\n"),
        (r#"WHILE(!MATCH("0")) INT(1, 9) NEWLINE END INT(0, 0)"#.into(), "1\n2\n3\n0", "2\n1\n0"),
        (
            format!("SET(n = 1) WHILE(n != 0) INT(0, 9, n) NEWLINE IF(n > 0) {list} END END"),
            "1\n7\n2\n8 9\n1\n5\n0\n",
            "2\n8 9\n1\n7\n0\n",
        ),
        (
            format!("INT(0, 9, n) NEWLINE WHILE(n != 0) {list} INT(0, 9, n) NEWLINE END"),
            "1\n7\n2\n8 9\n1\n5\n0\n",
            "2\n8 9\n1\n7\n0\n",
        ),
    ] {
        let scenarios = grammar(&text).scenarios(input.as_bytes()).expect(&text);
        assert_eq!(scenarios.count(), 3, "{text}");
        assert_eq!(scenarios.join(&[1, 0]).unwrap(), second_then_first.as_bytes(), "{text}");
    }
}

#[test]
fn edges_and_rows_are_not_scenarios() {
    let graph = grammar("INT(1, 9, n) SPACE INT(0, 9, m) REP(m) NEWLINE INT(1, n) END");
    assert!(graph.scenarios(b"3 2\n1\n2").is_none());
    let table = grammar("INT(1, 9, n) REP(n) NEWLINE REP(n, SPACE) INT(0, 1) END END");
    assert!(table.scenarios(b"2\n0 1\n1 0").is_none());
}

#[test]
fn rewriting_mends_what_an_edit_breaks() {
    let boards = grammar(BOARDS);
    let tree = boards.tree(b"2\n9\n1 8\n5\n2 3\n").unwrap();
    let (count, first_round, first_side) = (0, 2, 3);
    let rewritten = |change: &dyn Fn(&mut Edit)| {
        let mut edit = Edit::default();
        change(&mut edit);
        String::from_utf8(boards.rewrite(&tree, &edit).unwrap()).unwrap()
    };
    assert_eq!(rewritten(&|_| {}).as_bytes(), tree.text());
    assert_eq!(rewritten(&|edit| edit.set(count, 1)), "1\n9\n1 8\n");
    assert_eq!(rewritten(&|edit| edit.set(first_side, 0)), "2\n4\n1 3\n5\n2 3\n");
    assert_eq!(rewritten(&|edit| edit.remove(first_round)), "2\n5\n2 3\n4\n0 0\n");
}
