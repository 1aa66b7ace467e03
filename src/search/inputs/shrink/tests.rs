//! Shrinking must reach the smallest input, in few tries. The faults are plain predicates.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::{Trials, Verdict};
use crate::problem::grammar::{Grammar, Recipe, Shape, Size, Values};
use crate::search::budget::{Budget, Deadline};

const ARRAY: &str = "INT(1, 100000, n) NEWLINE REP(n, SPACE) INT(0, 10^9) END NEWLINE";
const GRAPH: &str = "INT(1, 1000, n) SPACE INT(0, 2000, m) NEWLINE
    REP(m) INT(1, n, u) SPACE INT(1, n, v) ASSERT(u != v) NEWLINE END";
const WORDS: &str = r#"INT(1, 20, n) NEWLINE REP(n) REGEX("[a-z]{1,50}") NEWLINE END"#;
const BOARDS: &str = "INT(1, 500, t) NEWLINE REP(t) INT(4, 300, l) NEWLINE
    REP(2) INT(0, l - 1) SPACE INT(0, l - 1) NEWLINE END END";
const LISTS: &str = "INT(1, 50, t) NEWLINE
    REP(t) INT(1, 50, n) NEWLINE REP(n) INT(1, 99) SPACE INT(1, 99) NEWLINE END END";
const TABLE: &str = r#"INT(1, 50, h) SPACE INT(1, 50, w) NEWLINE
    REP(h) REGEX("[#.]+", row) ASSERT(STRLEN(row) == w) NEWLINE END"#;

/// Whether the shrinker has the grammar, or only a validator that says yes or no.
#[derive(Clone, Copy, PartialEq)]
enum With {
    Grammar,
    Validator,
}

fn parsed(grammar: &str) -> Grammar {
    Grammar::parse(grammar, "input.ctd".as_ref()).unwrap()
}

/// The result, which must take at most so many `tries`.
fn shrunk(
    with: With,
    grammar: &str,
    input: &str,
    tries: usize,
    fails: impl Fn(&str) -> bool,
) -> String {
    let grammar = parsed(grammar);
    assert!(grammar.validate(input.as_bytes()).is_ok() && fails(input));
    let mut used = 0;
    let mut judge = |input: &[u8]| {
        if grammar.validate(input).is_err() {
            assert!(with == With::Validator, "the tree gave an invalid input");
            return Ok(Verdict::Invalid);
        }
        used += 1;
        Ok(if fails(str::from_utf8(input).unwrap()) { Verdict::Fails } else { Verdict::Passes })
    };
    let budget =
        Budget { tries: 1_000, deadline: Deadline(Instant::now() + Duration::from_hours(1)) };
    let mut trials = Trials::new(input.as_bytes(), budget, &mut judge);
    super::run((with == With::Grammar).then_some(&grammar), &mut trials).unwrap();
    let smallest = String::from_utf8(trials.best().into()).unwrap();
    assert!(used <= tries, "{used} tries for {smallest}");
    smallest
}

/// Checks that both ways of shrinking reach `smallest`.
fn assert_shrinks(grammar: &str, input: &str, smallest: &str, fails: impl Fn(&str) -> bool) {
    assert_eq!(shrunk(With::Grammar, grammar, input, 120, &fails), smallest);
    assert_eq!(shrunk(With::Validator, grammar, input, 200, &fails), smallest);
}

fn drawn(grammar: &str, seed: u64, recipe: impl Into<Recipe>) -> String {
    String::from_utf8(parsed(grammar).draw(seed, recipe).unwrap()).unwrap()
}

fn full(reach: usize) -> Recipe {
    Recipe { reach, shape: Shape::Full, values: Values::Random }
}

fn numbers(input: &str) -> Vec<i64> {
    input.split_ascii_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn boards(input: &str) -> Vec<[i64; 5]> {
    numbers(input)[1..].as_chunks().0.to_vec()
}

fn overflows(input: &str) -> bool {
    numbers(input)[1..].iter().sum::<i64>() > i32::MAX.into()
}

#[test]
fn an_overflow_in_100_000_numbers_shrinks_to_three() {
    let input = drawn(ARRAY, 1, Size::Large);
    let smallest = numbers(&shrunk(With::Grammar, ARRAY, &input, 150, overflows));
    assert_eq!((smallest[0], smallest[1..].iter().sum::<i64>()), (3, 1 << 31));
}

#[test]
fn an_overflow_of_many_small_numbers_shrinks_to_three_large_ones() {
    let input = format!("3000\n{}\n", ["1000000"; 3000].join(" "));
    assert_eq!(numbers(&shrunk(With::Grammar, ARRAY, &input, 150, overflows))[0], 3);
}

#[test]
fn a_fault_of_size_shrinks_to_that_size() {
    let smallest = format!("1001\n{}\n", ["0"; 1001].join(" "));
    assert_shrinks(ARRAY, &drawn(ARRAY, 1, full(2500)), &smallest, |input| {
        numbers(input)[0] > 1000
    });
}

#[test]
fn equal_and_ordered_numbers_fall_together() {
    let repeats = |input: &str| numbers(input)[1..].windows(2).any(|pair| pair[0] == pair[1]);
    assert_shrinks(ARRAY, "5\n7 900 900 12 3\n", "2\n0 0\n", repeats);
    let peaks = |input: &str| numbers(input)[1..].windows(3).any(|w| w[0] < w[1] && w[1] > w[2]);
    assert_shrinks(ARRAY, &drawn(ARRAY, 2, full(200)), "3\n0 1 0\n", peaks);
}

#[test]
fn stale_state_shrinks_to_two_scenarios_however_far_apart() {
    let mut scenarios = vec!["9\n1 2\n3 4\n"; 500];
    scenarios[31] = "200\n150 7\n20 20\n";
    scenarios[444] = "180\n5 5\n150 7\n";
    let revisits = |input: &str| {
        let all = boards(input);
        let moving: Vec<_> = all.iter().filter(|board| board[1..] != [1, 2, 3, 4]).collect();
        moving
            .iter()
            .enumerate()
            .any(|(nth, a)| moving[nth + 1..].iter().any(|b| a[1..3] == b[3..]))
    };
    let input = format!("500\n{}", scenarios.concat());
    assert_eq!(
        shrunk(With::Grammar, BOARDS, &input, 120, revisits),
        "2\n4\n0 0\n0 0\n4\n0 0\n0 0\n"
    );
    assert_eq!(boards(&shrunk(With::Validator, BOARDS, &input, 200, revisits)).len(), 2);
}

/// How many squares a knight's search queues before it takes the target off.
fn queued([side, x, y, to_x, to_y]: [i64; 5]) -> usize {
    let mut seen = vec![false; (side * side) as usize];
    let (mut queue, mut next) = (vec![(x, y)], 0);
    seen[(x * side + y) as usize] = true;
    while queue[next] != (to_x, to_y) && queue.len() <= 1_000 {
        for (dx, dy) in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)] {
            let (x, y) = (queue[next].0 + dx, queue[next].1 + dy);
            let inside = (0..side).contains(&x) && (0..side).contains(&y);
            if inside && !std::mem::replace(&mut seen[(x * side + y) as usize], true) {
                queue.push((x, y));
            }
        }
        next += 1;
    }
    queue.len()
}

#[test]
fn a_short_queue_shrinks_to_one_small_board() {
    let overruns = |input: &str| boards(input).into_iter().any(|board| queued(board) > 1_000);
    let chosen =
        ["2\n8\n0 0\n7 0\n100\n0 0\n30 50\n", "1\n300\n150 150\n170 160\n"].map(String::from);
    let random =
        (0..8).map(|seed| drawn(BOARDS, seed, Size::Medium)).filter(|input| overruns(input));
    for input in chosen.into_iter().chain(random) {
        let smallest = boards(&shrunk(With::Grammar, BOARDS, &input, 150, overruns));
        assert!(matches!(smallest[..], [[32..=40, ..]]), "{smallest:?}");
    }
}

#[test]
fn a_corner_exception_shrinks_to_the_smallest_board() {
    let leaves_a_corner = |input: &str| {
        boards(input).into_iter().any(|[side, x, y, to_x, to_y]| {
            [x, y].iter().all(|&at| at == 0 || at == side - 1)
                && (x.abs_diff(to_x), y.abs_diff(to_y)) == (1, 1)
        })
    };
    let input = "2\n9\n1 2\n3 4\n120\n0 119\n1 118\n";
    let smallest = boards(&shrunk(With::Grammar, BOARDS, input, 60, leaves_a_corner));
    assert!(matches!(smallest[..], [[4, ..]]), "{smallest:?}");
}

#[test]
fn a_graph_loses_edges_and_renumbers_its_vertices() {
    let has_triangle = |input: &str| {
        let numbers = numbers(input);
        let edges: &[[i64; 2]] = numbers[2..].as_chunks().0;
        edges.iter().any(|&[a, b]| edges.iter().any(|&[u, c]| u == b && edges.contains(&[c, a])))
    };
    let input = "900 6\n70 800\n5 6\n800 431\n6 70\n431 70\n900 1\n";
    for with in [With::Grammar, With::Validator] {
        assert_eq!(numbers(&shrunk(with, GRAPH, input, 120, has_triangle))[..2], [3, 3]);
    }
}

#[test]
fn a_permutation_stays_one() {
    let grammar = "INT(1, 99, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END ASSERT(UNIQUE(p))";
    let falls_twice =
        |input: &str| numbers(input)[1..].windows(3).any(|w| w[0] > w[1] && w[1] > w[2]);
    let input = drawn(grammar, 1, Size::Large);
    assert_eq!(shrunk(With::Grammar, grammar, &input, 60, falls_twice), "3\n3 2 1");
}

#[test]
fn parallel_lists_lose_the_same_items() {
    let grammar = "INT(1, 99, n) NEWLINE REP(2) REP(n, SPACE) INT(0, 99) END NEWLINE END";
    let fails = |input: &str| {
        let numbers = numbers(input);
        let (a, b) = numbers[1..].split_at(numbers[0] as usize);
        a.iter().zip(b).any(|pair| pair == (&17, &42))
    };
    assert_shrinks(grammar, "5\n1 2 3 17 5\n6 7 8 42 9\n", "1\n17\n42\n", fails);
}

#[test]
fn scenarios_of_any_length_are_dropped_whole() {
    let input = "3\n2\n1 2\n3 4\n3\n5 6\n77 8\n9 9\n1\n2 2\n";
    assert_shrinks(LISTS, input, "1\n1\n77 1\n", |input| input.contains("\n77 "));
}

#[test]
fn a_table_loses_rows_and_columns() {
    let input = "4 5\n.....\n..#..\n..#.#\n.....\n";
    let has_wall = |input: &str| {
        let rows: Vec<_> = input.lines().skip(1).collect();
        rows.windows(2).any(|pair| pair[0].chars().zip(pair[1].chars()).any(|c| c == ('#', '#')))
    };
    assert_shrinks(TABLE, input, "2 1\n#\n#\n", has_wall);
}

#[test]
fn without_a_grammar_a_tree_loses_vertices_and_its_queries() {
    let grammar = "INT(1, 99, n) SPACE INT(1, 99, q) NEWLINE REP(n, SPACE) INT(0, 999) END NEWLINE
        REPI(i, n - 1) INT(1, n, u) SPACE INT(1, n, v[i]) ASSERT(v[i] < u || u == 1) NEWLINE END
        REP(q) INT(1, n) NEWLINE END";
    let input = "7 5\n5 6 7 8 777 9 4\n7 3\n2 1\n5 4\n4 2\n3 1\n6 3\n1\n7\n5\n2\n2\n";
    let asks_for_777 = |input: &str| {
        let all = numbers(input);
        all[all.len() - all[1] as usize..].iter().any(|&at| all[1 + at as usize] == 777)
    };
    let smallest = shrunk(With::Validator, grammar, input, 200, asks_for_777);
    assert_eq!(numbers(&smallest)[..2], [2, 1], "{smallest}");
}

#[test]
fn strings_get_shorter_and_plainer() {
    let is_palindrome = |word: &str| word.len() > 3 && word.chars().rev().eq(word.chars());
    let has_palindrome = |input: &str| input.lines().any(is_palindrome);
    let input = "3\nknight\nxyzzqwwqzzyx\nrook\n";
    assert_eq!(shrunk(With::Grammar, WORDS, input, 120, has_palindrome), "1\naaaa\n");
    assert_shrinks(WORDS, input, "1\nqw\n", |input| input.contains("qw"));
}

#[test]
fn inputs_that_end_with_the_file_or_a_mark_shrink() {
    let lines = r#"WHILE(!ISEOF) REGEX("[a-h][1-8]") SPACE FLOATP(0, 99, 1, 6) NEWLINE END"#;
    let is_far = |input: &str| input.lines().any(|line| line[3..].parse::<f64>().unwrap() >= 50.0);
    let input = "e2 1.5\nh7 73.250981\nc3 0.25\n";
    assert_eq!(shrunk(With::Grammar, lines, input, 60, is_far), "a1 50.0\n");

    let marked = "INT(0, 9, n) WHILE(n != 0) REP(n) SPACE INT(1, 99) END NEWLINE INT(0, 9, n) END";
    let input = "2 5 6\n3 1 42 3\n1 8\n0";
    assert_eq!(shrunk(With::Grammar, marked, input, 60, |input| input.contains("42")), "1 42\n0");
}

#[test]
fn the_budget_limits_the_tries() {
    let mut tries = 0;
    let mut judge = |_: &[u8]| {
        tries += 1;
        Ok(Verdict::Passes)
    };
    let input = drawn(ARRAY, 1, full(40));
    let budget = Budget { tries: 5, deadline: Deadline(Instant::now() + Duration::from_hours(1)) };
    let mut trials = Trials::new(input.as_bytes(), budget, &mut judge);
    super::run(Some(&parsed(ARRAY)), &mut trials).unwrap();
    assert_eq!(trials.best(), input.as_bytes());
    assert_eq!(tries, 5);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::base::testing::seeded() })]

    #[test]
    fn one_bad_number_is_all_that_is_left(seed: u64, limit in 1..500_000_000_i64) {
        let input = drawn(ARRAY, seed, full(60));
        let exceeds = |input: &str| numbers(input)[1..].iter().any(|&number| number >= limit);
        assert_shrinks(ARRAY, &input, &format!("1\n{limit}\n"), exceeds);
    }
}

/// Whether every vertex can be reached, and by how many edges the last is from the first.
fn connection(input: &str) -> Option<usize> {
    let numbers = numbers(input);
    let mut distances = vec![None; numbers[0] as usize + 1];
    distances[1] = Some(0);
    for distance in 0.. {
        let ends = numbers[2..].chunks(2).flat_map(|it| [[it[0], it[1]], [it[1], it[0]]]);
        let reached = ends.filter(|&[a, b]| {
            distances[a as usize] == Some(distance) && distances[b as usize].is_none()
        });
        let reached: Vec<_> = reached.collect();
        if reached.is_empty() {
            break;
        }
        reached.into_iter().for_each(|[_, b]| distances[b as usize] = Some(distance + 1));
    }
    distances[1..].iter().copied().collect::<Option<Vec<_>>>()?.pop()
}

#[test]
fn a_graph_that_must_stay_connected_loses_vertices() {
    let grammar = "INT(2, 1000, n) SPACE INT(n - 1, 2000, m) NEWLINE
        REPI(i, m) INT(1, n, u[i]) SPACE INT(1, n, v[i]) NEWLINE ASSERT(u[i] < v[i]) END
        ASSERT(UNIQUE(u, v))";
    let edges = (2..=300)
        .flat_map(|v| [(v * 7 / 10, v), (v / 3, v)])
        .filter(|&(u, v)| u > 0 && v > 2 * (v % 2));
    let edges: Vec<_> = edges
        .filter(|&(u, v)| v > 4 || u == v * 7 / 10)
        .map(|(u, v)| format!("{u} {v}\n"))
        .collect();
    let input = format!("300 {}\n{}", edges.len(), edges.concat());
    for with in [With::Grammar, With::Validator] {
        let smallest =
            shrunk(with, grammar, &input, 250, |it| connection(it).is_some_and(|far| far >= 3));
        assert!(smallest.starts_with("4 3\n"), "{smallest}");
    }
}

#[test]
fn long_strings_keep_only_the_letters_that_matter() {
    let mut text = "ab".repeat(10_000);
    for (nth, letter) in "cdefghijkl".char_indices() {
        text.replace_range(1999 * nth + 7..=1999 * nth + 7, &letter.to_string());
    }
    let has_all = |input: &str| ('c'..='l').all(|letter| input.contains(letter));
    for with in [With::Grammar, With::Validator] {
        let grammar = r#"REGEX("[a-z]{1,100000}") NEWLINE"#;
        assert_eq!(shrunk(with, grammar, &format!("{text}\n"), 600, has_all), "cdefghijkl\n");
    }
}

#[test]
fn strings_of_one_length_lose_the_same_places() {
    let grammar =
        r#"REGEX("[a-z]+", s) NEWLINE REGEX("[a-z]+", t) ASSERT(STRLEN(t) == STRLEN(s)) NEWLINE"#;
    let input = format!("{0}x{0}\n{0}y{0}\n", "a".repeat(5000));
    let differs = |input: &str| {
        let (s, t) = input.split_once('\n').unwrap();
        s.chars().zip(t.chars()).any(|pair| pair == ('x', 'y'))
    };
    assert_shrinks(grammar, &input, "x\ny\n", differs);
}
