//! Which input a search tries at each step. It depends on the seed and on nothing that is run.

use crate::problem::grammar::{Grammar, Recipe, Rng, Shape, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    SmallFirst,
    /// Only small inputs, of many kinds.
    Small,
    /// The largest and most extreme inputs take turns with the small ones from the start.
    BothEnds,
}

/// Each reach, with how many inputs are drawn at it. After the last, it all starts again.
const LADDER: [(usize, usize); 12] = [
    (0, 2),
    (1, 10),
    (2, 16),
    (3, 16),
    (5, 16),
    (8, 16),
    (16, 12),
    (40, 12),
    (100, 8),
    (300, 4),
    (3_000, 2),
    (Recipe::LARGEST, 6),
];

const SMALL_REACHES: [usize; 7] = [1, 2, 3, 5, 8, 4, 24];

/// The largest inputs, the most telling first.
const EXTREMES: [(Shape, Values); 12] = [
    (Shape::Full, Values::Maximum),
    (Shape::Full, Values::Random),
    (Shape::Full, Values::Edges),
    (Shape::Many, Values::Random),
    (Shape::OneHuge, Values::Minimum),
    (Shape::OneHuge, Values::Rising),
    (Shape::OneHuge, Values::Few),
    (Shape::Many, Values::Edges),
    (Shape::OneHuge, Values::Falling),
    (Shape::Full, Values::Equal),
    (Shape::Random, Values::Random),
    (Shape::OneHuge, Values::Edges),
];

/// Smaller inputs take these in turn. The two lengths have no common factor, so all pairs come up.
const SHAPES: [Shape; 5] = [Shape::Random, Shape::Full, Shape::Random, Shape::Many, Shape::OneHuge];
const VALUES: [Values; 13] = {
    use Values::{Edges, Equal, Falling, Few, Maximum, Minimum, Random, Rising};
    [Minimum, Random, Edges, Few, Maximum, Random, Edges, Few, Equal, Random, Rising, Few, Falling]
};

/// The generator's inputs are often large, so it waits for so many steps, then has every fourth.
const GENERATOR_DELAY: usize = 20;

pub(super) struct Stream<'a> {
    grammar: Option<&'a Grammar>,
    /// The generator's argument lists.
    args: Vec<&'a [String]>,
    seed: u64,
}

/// How to make one input.
pub(super) enum Plan<'a> {
    Draw { grammar: &'a Grammar, recipe: Recipe, seed: u64 },
    Generate { args: &'a [String], seed: u64 },
}

impl<'a> Stream<'a> {
    pub fn new(grammar: Option<&'a Grammar>, args: &'a [Vec<String>], seed: u64) -> Self {
        let mut args: Vec<_> = args.iter().map(Vec::as_slice).collect();
        // Numbers among the arguments are usually sizes.
        args.sort_by_key(|args| args.iter().filter_map(|arg| arg.parse::<u64>().ok()).max());
        Self { grammar, args, seed }
    }

    pub fn draws(&self) -> bool {
        self.grammar.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.grammar.is_none() && self.args.is_empty()
    }

    pub fn plan(&self, order: Order, step: usize) -> Option<Plan<'a>> {
        // A generator may read its seed as a signed number.
        let seed = Rng::stream(self.seed, step as u64).bits() >> 1;
        let Some(grammar) = self.grammar else { return self.generated(order, step, seed) };
        let turn = step.checked_sub(GENERATOR_DELAY).filter(|since| since % 4 == 3);
        let generated = turn.and_then(|since| self.generated(order, since / 4, seed));
        generated.or_else(|| Some(Plan::Draw { grammar, recipe: recipe(order, step), seed }))
    }

    fn generated(&self, order: Order, turn: usize, seed: u64) -> Option<Plan<'a>> {
        let turn = turn.checked_rem(self.args.len())?;
        let nth = match order {
            Order::SmallFirst | Order::Small => turn,
            Order::BothEnds if turn.is_multiple_of(2) => self.args.len() - 1 - turn / 2,
            Order::BothEnds => turn / 2,
        };
        Some(Plan::Generate { args: self.args[nth], seed })
    }
}

fn recipe(order: Order, step: usize) -> Recipe {
    let opening = 2 * EXTREMES.len();
    match order {
        Order::SmallFirst => rung(step),
        Order::Small => {
            let reach = SMALL_REACHES[step % SMALL_REACHES.len()];
            Recipe {
                reach,
                shape: SHAPES[step % SHAPES.len()],
                values: VALUES[step % VALUES.len()],
            }
        }
        Order::BothEnds if step < opening && step.is_multiple_of(2) => extreme(step / 2),
        // Strides up the ladder, so that the opening sees middling sizes too.
        Order::BothEnds if step < opening => rung(step / 2 * 9),
        Order::BothEnds => rung(step - opening),
    }
}

fn extreme(nth: usize) -> Recipe {
    let (shape, values) = EXTREMES[nth % EXTREMES.len()];
    Recipe { reach: Recipe::LARGEST, shape, values }
}

fn rung(step: usize) -> Recipe {
    let height: usize = LADDER.iter().map(|(_, inputs)| inputs).sum();
    let (lap, mut left) = (step / height, step % height);
    for (reach, inputs) in LADDER {
        if left >= inputs {
            left -= inputs;
        } else if reach != Recipe::LARGEST {
            let (shape, values) = (SHAPES[step % SHAPES.len()], VALUES[step % VALUES.len()]);
            return Recipe { reach, shape, values };
        } else {
            left += lap * inputs;
            break;
        }
    }
    extreme(left)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipes(order: Order, steps: usize) -> Vec<Recipe> {
        (0..steps).map(|step| recipe(order, step)).collect()
    }

    #[test]
    fn small_first_climbs_to_the_largest_and_starts_again() {
        let reaches: Vec<_> = recipes(Order::SmallFirst, 121).iter().map(|r| r.reach).collect();
        assert!(reaches[..120].is_sorted());
        assert_eq!(reaches[119..], [Recipe::LARGEST, 0]);
    }

    #[test]
    fn both_ends_opens_with_every_extreme_and_the_smallest_input() {
        let opening = recipes(Order::BothEnds, 24);
        assert!((0..EXTREMES.len()).all(|nth| opening.contains(&extreme(nth))));
        assert_eq!((opening[1].reach, opening[1].values), (0, Values::Minimum));
    }

    #[test]
    fn a_generator_alone_gets_each_argument_list_with_new_seeds() {
        let args = [["far", "300"], ["far", "8"]].map(|args| args.map(String::from).to_vec());
        let stream = Stream::new(None, &args, 1);
        let plans = [0, 1, 2].map(|step| match stream.plan(Order::SmallFirst, step) {
            Some(Plan::Generate { args, seed }) => (args[1].as_str(), seed),
            _ => panic!("step {step} does not use the generator"),
        });
        assert_eq!(plans.map(|(size, _)| size), ["8", "300", "8"]);
        assert_ne!(plans[0].1, plans[2].1);
    }
}
