//! Prints one input for Knight Moves: `generator SEED KIND NUMBERS...`.

use std::process::ExitCode;

const USAGE: &str = "usage: generator SEED KIND NUMBERS...
  pairs SIDE PART          every pair of squares, 500 to a part, counted from 1
  beside-corners SIDE...   each corner to its diagonal neighbour, and back
  farthest SIDE            from a corner to the squares round the opposite one
  centre SIDE              from the centre to each corner
  sides SIDE...            a random pair on each board, in this order
  random COUNT LEAST MOST  random pairs on boards of random sides";

const MAX_SCENARIOS: usize = 500;

type Square = (usize, usize);

struct Scenario {
    side: usize,
    start: Square,
    target: Square,
}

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

    fn scenario(&mut self, side: usize) -> Scenario {
        let mut square = || (self.below(side), self.below(side));
        Scenario { side, start: square(), target: square() }
    }
}

fn pairs(side: usize, part: usize) -> Vec<Scenario> {
    let squares = move || (0..side * side).map(move |index| (index / side, index % side));
    squares()
        .flat_map(|start| squares().map(move |target| Scenario { side, start, target }))
        .skip((part - 1) * MAX_SCENARIOS)
        .take(MAX_SCENARIOS)
        .collect()
}

fn corners(side: usize) -> [Square; 4] {
    [(0, 0), (0, side - 1), (side - 1, 0), (side - 1, side - 1)]
}

fn beside_corners(side: usize) -> Vec<Scenario> {
    let mut scenarios = Vec::new();
    for corner in corners(side) {
        let neighbour = (corner.0.clamp(1, side - 2), corner.1.clamp(1, side - 2));
        scenarios.push(Scenario { side, start: corner, target: neighbour });
        scenarios.push(Scenario { side, start: neighbour, target: corner });
    }
    scenarios
}

fn farthest(side: usize) -> Vec<Scenario> {
    let last = side - 1;
    let targets = [(last, last), (last - 1, last - 1), (last - 2, last), (last, last - 2)];
    targets.map(|target| Scenario { side, start: (0, 0), target }).into()
}

fn centre(side: usize) -> Vec<Scenario> {
    corners(side).map(|target| Scenario { side, start: (side / 2, side / 2), target }).into()
}

fn scenarios(arguments: &[String]) -> Option<Vec<Scenario>> {
    let [seed, kind, numbers @ ..] = arguments else { return None };
    let mut random = Random(seed.parse().ok()?);
    let numbers: Vec<usize> =
        numbers.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?;
    Some(match (kind.as_str(), numbers.as_slice()) {
        ("pairs", &[side, part]) if part > 0 => pairs(side, part),
        ("beside-corners", sides) => sides.iter().copied().flat_map(beside_corners).collect(),
        ("farthest", &[side]) => farthest(side),
        ("centre", &[side]) => centre(side),
        ("sides", sides) => sides.iter().map(|&side| random.scenario(side)).collect(),
        ("random", &[count, least, most]) if least <= most => (0..count)
            .map(|_| {
                let side = least + random.below(most - least + 1);
                random.scenario(side)
            })
            .collect(),
        _ => return None,
    })
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(scenarios) = scenarios(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    println!("{}", scenarios.len());
    for Scenario { side, start, target } in scenarios {
        println!("{side}\n{} {}\n{} {}", start.0, start.1, target.0, target.1);
    }
    ExitCode::SUCCESS
}
