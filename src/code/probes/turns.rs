//! Finding the loop that a program is stuck in, by making every loop announce its turns.

use crate::base::SourceFile;
use crate::code::syntax::{Language, Loop, Tree};

const MARK: &str = "@turn ";

/// The file with each loop printing its number at each turn.
pub(crate) fn announcing(tree: &Tree) -> SourceFile {
    let announce = |number: usize| match tree.language() {
        Language::C | Language::Cpp => format!(r#"__builtin_printf("{MARK}{number}\n");"#),
        Language::Rust => format!(r#"println!("{MARK}{number}");"#),
        Language::Java => format!(r#"System.out.println("{MARK}{number}");"#),
        Language::Python => format!("print('{MARK}{number}')"),
    };
    let loops = tree.loops().into_iter().enumerate();
    let edits = loops.flat_map(|(number, place)| tree.at_each_turn(place, &announce(number)));
    tree.rewritten(&edits.collect::<Vec<_>>())
}

/// The outermost loop that was still turning in the second half of `stdout`. Loops round it had
/// stopped turning, and those inside it kept ending.
pub(crate) fn stuck<'t>(tree: &'t Tree, stdout: &[u8]) -> Option<Loop<'t>> {
    let loops = tree.loops();
    let mut turns = vec![0_usize; loops.len()];
    let late = String::from_utf8_lossy(&stdout[stdout.len() / 2..]);
    let numbers = late.split(MARK).skip(1).filter_map(|rest| rest.split_once('\n')?.0.parse().ok());
    for number in numbers {
        if let Some(count) = turns.get_mut::<usize>(number) {
            *count += 1;
        }
    }
    let turning = loops.iter().zip(turns).filter(|&(_, turns)| turns > 1);
    let turning: Vec<_> = turning.map(|(&place, _)| place).collect();
    tree.outermost(&turning).first().copied()
}
