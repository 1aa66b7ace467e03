//! The reference for Distance on Chessboard: each answer follows from how far apart the squares are.

use std::io;

fn answer(files: u8, ranks: u8) -> String {
    if files == 0 && ranks == 0 {
        return "0 0 0 0".to_owned();
    }
    let straight = files == 0 || ranks == 0;
    let diagonal = files == ranks;
    let king = files.max(ranks);
    let queen = if straight || diagonal { 1 } else { 2 };
    let rook = if straight { 1 } else { 2 };
    // A bishop never leaves its colour.
    let bishop = match (files % 2 == ranks % 2, diagonal) {
        (false, _) => "Inf",
        (true, true) => "1",
        (true, false) => "2",
    };
    format!("{king} {queen} {rook} {bishop}")
}

fn main() -> io::Result<()> {
    for query in io::read_to_string(io::stdin())?.lines().skip(1) {
        let query = query.as_bytes();
        println!("{}", answer(query[0].abs_diff(query[3]), query[1].abs_diff(query[4])));
    }
    Ok(())
}
