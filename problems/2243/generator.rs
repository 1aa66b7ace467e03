//! Prints one input for Knight Moves on a chessboard: `generator SEED KIND [COUNT]`.

use std::process::ExitCode;

const USAGE: &str = "usage: generator SEED KIND [COUNT]
  pairs         all 4,096 pairs of squares, in order
  random COUNT  random pairs";

/// SplitMix64, written out so that the bytes are the same everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

/// Each pair is a number below 4,096: its start times 64, plus its target.
fn pairs(arguments: &[&str]) -> Option<Vec<usize>> {
    match arguments {
        [_, "pairs"] => Some((0..4096).collect()),
        [seed, "random", count] => {
            let mut random = Random(seed.parse().ok()?);
            Some((0..count.parse().ok()?).map(|_: usize| random.below(4096)).collect())
        }
        _ => None,
    }
}

fn name(square: usize) -> String {
    format!("{}{}", char::from(b"abcdefgh"[square / 8]), square % 8 + 1)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(pairs) = pairs(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    for pair in pairs {
        println!("{} {}", name(pair / 64), name(pair % 64));
    }
    ExitCode::SUCCESS
}
