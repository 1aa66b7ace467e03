//! Each reference is judged against answers that were worked out by another method.

use std::fmt::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::support::{Folder, json, repository};
use crate::{Square, apart, pairs};

/// The fewest moves between every two squares, by Floyd and Warshall's method.
struct Table {
    side: usize,
    moves: Vec<Vec<usize>>,
}

impl Table {
    const NEVER: usize = 1000;

    fn new(side: usize, is_move: impl Fn(usize, usize) -> bool) -> Self {
        let direct = pairs(side).map(|(start, target)| match apart(start, target) {
            (0, 0) => 0,
            (dx, dy) if is_move(dx, dy) => 1,
            _ => Self::NEVER,
        });
        let count = side * side;
        let mut moves: Vec<_> = direct.collect::<Vec<_>>().chunks(count).map(Vec::from).collect();
        for via in 0..count {
            let onwards = moves[via].clone();
            for row in &mut moves {
                let there = row[via];
                for (best, rest) in row.iter_mut().zip(&onwards) {
                    *best = (*best).min(there + rest);
                }
            }
        }
        Self { side, moves }
    }

    fn knight(side: usize) -> Self {
        Self::new(side, |dx, dy| dx * dy == 2)
    }

    fn get(&self, start: Square, target: Square) -> String {
        match self.moves[start.0 * self.side + start.1][target.0 * self.side + target.1] {
            Self::NEVER => "Inf".to_owned(),
            moves => moves.to_string(),
        }
    }
}

/// The closed formula for a knight, on boards of side 5 or more.
fn formula(side: usize, start: Square, target: Square) -> usize {
    let is_corner = |(x, y): Square| x % (side - 1) == 0 && y % (side - 1) == 0;
    match apart(start, target) {
        (1, 1) if is_corner(start) || is_corner(target) => 4,
        (0, 1) | (1, 0) => 3,
        (2, 2) => 4,
        (dx, dy) => {
            let least = dx.max(dy).div_ceil(2).max((dx + dy).div_ceil(3));
            least + (least + dx + dy) % 2
        }
    }
}

fn name((file, rank): Square) -> String {
    format!("{}{}", char::from(b"abcdefgh"[file]), rank + 1)
}

/// One large case, built a query at a time.
#[derive(Default)]
struct Sheet {
    queries: usize,
    input: String,
    answer: String,
}

impl Sheet {
    fn add(&mut self, query: &str, answer: &str) {
        self.queries += 1;
        writeln!(self.input, "{query}").unwrap();
        writeln!(self.answer, "{answer}").unwrap();
    }

    fn add_scenario(&mut self, side: usize, start: Square, target: Square, answer: &str) {
        self.add(&format!("{side}\n{} {}\n{} {}", start.0, start.1, target.0, target.1), answer);
    }

    fn counted(mut self) -> Self {
        self.input.insert_str(0, &format!("{}\n", self.queries));
        self
    }

    fn assert_reference_agrees(&self, problem: &str) {
        let folder = Folder::new();
        folder.write("cases/1.in", &self.input).write("cases/1.ans", &self.answer);
        let reference = repository(&format!("problems/{problem}/solution.rs"));
        let judged = folder.kibitzer().args(["judge", "--json", "cases"]).arg(reference).assert();
        let result = &json(&judged)["results"][0];
        assert_eq!(result["verdict"], "AC", "{}", result["message"]);
    }
}

#[test]
fn the_1915_reference_agrees_on_all_pairs_of_small_boards_and_a_sample_of_large_ones() {
    let mut sheet = Sheet::default();
    for side in 4..=10 {
        let table = Table::knight(side);
        for (start, target) in pairs(side) {
            sheet.add_scenario(side, start, target, &table.get(start, target));
        }
    }
    let mut random = ChaCha8Rng::seed_from_u64(1915);
    for side in 11..=300 {
        let mut square = || (random.next_u32() as usize % side, random.next_u32() as usize % side);
        let (start, target) = (square(), square());
        sheet.add_scenario(side, start, target, &formula(side, start, target).to_string());
    }
    assert_eq!(sheet.queries, 25_235 + 290);
    sheet.counted().assert_reference_agrees("1915");
}

#[test]
fn the_2243_reference_agrees_on_all_pairs() {
    let knight = Table::knight(8);
    let mut sheet = Sheet::default();
    for (start, target) in pairs(8) {
        let (from, to, moves) = (name(start), name(target), knight.get(start, target));
        let answer = format!("To get from {from} to {to} takes {moves} knight moves.");
        sheet.add(&format!("{from} {to}"), &answer);
    }
    assert_eq!(sheet.queries, 4096);
    sheet.assert_reference_agrees("2243");
}

#[test]
fn the_1657_reference_agrees_on_all_pairs() {
    let king = Table::new(8, |dx, dy| dx.max(dy) == 1);
    let queen = Table::new(8, |dx, dy| dx == dy || dx * dy == 0);
    let rook = Table::new(8, |dx, dy| dx * dy == 0);
    let bishop = Table::new(8, |dx, dy| dx == dy);
    let mut sheet = Sheet::default();
    for (start, target) in pairs(8) {
        let moves = [&king, &queen, &rook, &bishop].map(|piece| piece.get(start, target));
        sheet.add(&format!("{} {}", name(start), name(target)), &moves.join(" "));
    }
    assert_eq!(sheet.queries, 4096);
    sheet.counted().assert_reference_agrees("1657");
}
