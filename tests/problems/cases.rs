//! The committed cases cover what they claim to.

use std::collections::{BTreeSet, VecDeque};
use std::fs;

use walkdir::WalkDir;

use crate::support::repository;
use crate::{Square, apart, pairs};

fn inputs(problem: &str) -> Vec<String> {
    let files = WalkDir::new(repository("cases").join(problem)).into_iter().flatten();
    let inputs = files.filter(|file| file.path().extension().is_some_and(|end| end == "in"));
    inputs.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
}

/// A board's side, a start and a target.
type Scenario = (usize, Square, Square);

/// The scenarios of each case of 1915.
fn scenarios() -> Vec<Vec<Scenario>> {
    let parse = |input: &String| {
        let numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
        numbers[1..].chunks(5).map(|n| (n[0], (n[1], n[2]), (n[3], n[4]))).collect()
    };
    inputs("1915").iter().map(parse).collect()
}

/// The queries of each case of a problem on the 8 x 8 board.
fn queries(problem: &str) -> Vec<Vec<(Square, Square)>> {
    let square = |name: &[u8]| (usize::from(name[0] - b'a'), usize::from(name[1] - b'1'));
    let parse = |input: &String| {
        let names = input.lines().filter_map(|line| line.split_once(' '));
        names.map(|(from, to)| (square(from.as_bytes()), square(to.as_bytes()))).collect()
    };
    inputs(problem).iter().map(parse).collect()
}

/// How many squares a plain search queues in all, and the most that wait at once.
fn queue_use((side, start, target): Scenario) -> (usize, usize) {
    let mut queued = vec![vec![false; side]; side];
    queued[start.0][start.1] = true;
    let mut queue = VecDeque::from([start]);
    let (mut total, mut peak) = (1, 1);
    while let Some(now) = queue.pop_front().filter(|&now| now != target) {
        let near = |at: usize| at.saturating_sub(2)..side.min(at + 3);
        for (x, y) in near(now.0).flat_map(|x| near(now.1).map(move |y| (x, y))) {
            if matches!(apart(now, (x, y)), (1, 2) | (2, 1)) && !queued[x][y] {
                queued[x][y] = true;
                queue.push_back((x, y));
                total += 1;
            }
        }
        peak = peak.max(queue.len());
    }
    (total, peak)
}

#[test]
fn the_1915_cases_have_every_pair_on_the_smallest_boards() {
    let present: BTreeSet<_> = scenarios().into_iter().flatten().collect();
    for side in 4..=6 {
        assert!(pairs(side).all(|(start, target)| present.contains(&(side, start, target))));
    }
}

#[test]
fn the_1915_cases_fill_a_queue_and_a_ring() {
    let all = scenarios().concat();
    let from = |square| {
        all.iter().copied().filter(move |&(side, start, _)| (side, start) == (300, square))
    };
    assert!(from((0, 0)).map(queue_use).any(|(total, _)| total == 90_000));
    assert!(from((150, 150)).map(queue_use).any(|(_, peak)| peak > 2_050));
}

#[test]
fn a_1915_case_goes_from_the_smallest_board_to_the_largest_and_back() {
    let grows_and_shrinks = |case: &Vec<Scenario>| {
        let mut sides = case.iter().map(|&(side, ..)| side);
        [4, 300, 4].iter().all(|&wanted| sides.any(|side| side == wanted))
    };
    assert!(scenarios().iter().any(grows_and_shrinks));
}

#[test]
fn the_2243_cases_have_all_pairs() {
    assert_eq!(BTreeSet::from_iter(queries("2243").concat()), pairs(8).collect());
}

#[test]
fn the_1657_cases_have_every_displacement_start_and_target() {
    let cases = queries("1657");
    let distinct = |key: fn(Square, Square) -> Square| {
        let keys = cases.iter().flatten().map(|&(start, target)| key(start, target));
        keys.collect::<BTreeSet<_>>().len()
    };
    assert_eq!(distinct(|start, target| (7 + target.0 - start.0, 7 + target.1 - start.1)), 225);
    assert_eq!(distinct(|start, _| start), 64);
    assert_eq!(distinct(|_, target| target), 64);
    let lengths: BTreeSet<_> = cases.iter().map(Vec::len).collect();
    assert_eq!((lengths.first(), lengths.last()), (Some(&0), Some(&20)));
}

#[test]
fn the_cases_stay_under_2_mb() {
    let files = WalkDir::new(repository("cases")).into_iter().flatten();
    let bytes: u64 = files.map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 2_000_000, "{bytes}");
}
