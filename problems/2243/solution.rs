//! The reference for Knight Moves on a chessboard: a breadth-first search, one level at a time.

use std::io::{self, BufWriter, Write};

/// A file and a rank, each from 0 to 7.
type Square = (u8, u8);

const MOVES: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn square(name: &str) -> Square {
    (name.as_bytes()[0] - b'a', name.as_bytes()[1] - b'1')
}

fn bit((file, rank): Square) -> u64 {
    1 << (file * 8 + rank)
}

fn fewest_moves(start: Square, target: Square) -> u32 {
    let mut seen = bit(start);
    let mut level = vec![start];
    let mut moves = 0;
    while seen & bit(target) == 0 {
        for (file, rank) in std::mem::take(&mut level) {
            for (files, ranks) in MOVES {
                let next = (file.wrapping_add_signed(files), rank.wrapping_add_signed(ranks));
                if next.0 < 8 && next.1 < 8 && seen & bit(next) == 0 {
                    seen |= bit(next);
                    level.push(next);
                }
            }
        }
        moves += 1;
    }
    moves
}

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    for line in io::read_to_string(io::stdin())?.lines() {
        let (from, to) = line.split_once(' ').expect("two squares");
        let moves = fewest_moves(square(from), square(to));
        writeln!(out, "To get from {from} to {to} takes {moves} knight moves.")?;
    }
    out.flush()
}
