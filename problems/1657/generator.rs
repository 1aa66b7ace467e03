//! Prints one input for Distance on Chessboard: `generator SEED KIND NUMBER`.

use std::collections::BTreeSet;
use std::process::ExitCode;

const USAGE: &str = "usage: generator SEED KIND NUMBER
  cover PART    one of 12 parts that have every displacement, start and target between them
  random COUNT  random pairs";

const MAX_QUERIES: usize = 20;
const PARTS: usize = 12;

/// A start and a target. Each is its file times 8, plus its rank.
type Query = (usize, usize);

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

fn displacement((start, target): Query) -> (usize, usize) {
    (7 + target / 8 - start / 8, 7 + target % 8 - start % 8)
}

/// Again and again, takes the pair that brings most that is new: a displacement above all, then
/// a start and a target. Every part must cut up the same list, so the case's seed plays no role.
fn cover() -> Vec<Query> {
    let mut random = Random(0);
    let mut unused: Vec<Query> = (0..4096).map(|pair| (pair / 64, pair % 64)).collect();
    for last in (1..unused.len()).rev() {
        unused.swap(last, random.below(last + 1));
    }
    let mut displacements = BTreeSet::new();
    let (mut starts, mut targets) = ([false; 64], [false; 64]);
    let mut queries = Vec::new();
    while queries.len() < PARTS * MAX_QUERIES {
        let novelty = |&index: &usize| {
            let (start, target) = unused[index];
            let squares = u8::from(!starts[start]) + u8::from(!targets[target]);
            (!displacements.contains(&displacement((start, target))), squares)
        };
        let best = (0..unused.len()).max_by_key(novelty).expect("4,096 pairs are plenty");
        let (start, target) = unused.swap_remove(best);
        displacements.insert(displacement((start, target)));
        (starts[start], targets[target]) = (true, true);
        queries.push((start, target));
    }
    queries
}

fn queries(arguments: &[String]) -> Option<Vec<Query>> {
    let [seed, kind, number] = arguments else { return None };
    let mut random = Random(seed.parse().ok()?);
    match (kind.as_str(), number.parse().ok()?) {
        ("cover", part @ 1..=PARTS) => cover().chunks(MAX_QUERIES).nth(part - 1).map(Vec::from),
        ("random", count) => {
            Some((0..count).map(|_| (random.below(64), random.below(64))).collect())
        }
        _ => None,
    }
}

fn name(square: usize) -> String {
    format!("{}{}", char::from(b"abcdefgh"[square / 8]), square % 8 + 1)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(queries) = queries(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    println!("{}", queries.len());
    for (start, target) in queries {
        println!("{} {}", name(start), name(target));
    }
    ExitCode::SUCCESS
}
