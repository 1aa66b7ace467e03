//! The reference for Knight Moves: a breadth-first search, one level at a time.

use std::io;

type Square = (usize, usize);

const MOVES: [(isize, isize); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn fewest_moves(side: usize, start: Square, target: Square) -> usize {
    let mut seen = vec![vec![false; side]; side];
    seen[start.0][start.1] = true;
    let mut level = vec![start];
    let mut moves = 0;
    while !seen[target.0][target.1] {
        assert!(!level.is_empty(), "a knight reaches every square of a board of side 4 or more");
        for (x, y) in std::mem::take(&mut level) {
            for (dx, dy) in MOVES {
                let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                if x < side && y < side && !seen[x][y] {
                    seen[x][y] = true;
                    level.push((x, y));
                }
            }
        }
        moves += 1;
    }
    moves
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut numbers = input.split_whitespace().map(|token| token.parse().expect("a number"));
    let mut next = || -> usize { numbers.next().expect("another number") };
    for _ in 0..next() {
        let (side, start, target) = (next(), (next(), next()), (next(), next()));
        println!("{}", fewest_moves(side, start, target));
    }
}
