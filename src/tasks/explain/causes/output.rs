//! Wrong output from a program that otherwise behaves.

use super::Conclusion;
use crate::base::{FindingKind, SourceLine};
use crate::code::lexical::Code;
use crate::tasks::explain::Finding;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::Failure;
use crate::tasks::explain::shape::{self, Shape};
use crate::tasks::explain::subject::Subject;

pub(super) fn conclude<'a>(subject: &Subject, small: &Exhibit, shape: Shape) -> Conclusion<'a> {
    let failure = &small.failure;
    let kind = if shape.is_format() { FindingKind::OutputFormat } else { FindingKind::WrongAnswer };
    let mut finding = Finding::new(kind, failure.describe());
    match shape {
        Shape::Layout | Shape::Case | Shape::Wording => {
            finding.place = literal_of(subject, failure);
            finding.guess("copy the form of the output from the statement, to the letter");
        }
        Shape::Numbering => {
            finding.guess("the number must start at 1 and go up with each scenario")
        }
        Shape::Decimals => {
            finding.guess("print the number of decimal places that the statement asks for")
        }
        Shape::Missing => finding.guess("some path through the program ends without printing"),
        Shape::Extra => {
            finding.guess("a loop may run once too often, or debugging output is left in")
        }
        Shape::Values => values(small, &mut finding),
    }
    Conclusion {
        identity: format!("{:?}", shape.is_format().then_some(shape)),
        ..Conclusion::new(finding, small)
    }
}

fn values(small: &Exhibit, finding: &mut Finding) {
    let failure = &small.failure;
    let numbers = shape::first_numbers(&failure.expected, &failure.stdout);
    let gap = numbers.and_then(|(right, wrong)| right.checked_sub(wrong));
    let mut tokens = failure.stdout.split_whitespace();
    if gap.is_some_and(|gap| gap != 0 && gap % (1 << 32) == 0) {
        finding.kind = FindingKind::IntegerOverflow;
        finding.observe(
            "the two numbers differ by a multiple of 2^32, as when an integer wraps round",
        );
        finding.guess(
            "use a 64-bit type for the result and for every step towards it, and print it as one",
        );
    } else if tokens.any(|token| token.contains("e+") && !failure.expected.contains("e+")) {
        finding.guess("a floating-point number is printed with an exponent. Use an integer type, or a fixed format");
    } else if small.obstacle.is_none() {
        finding.guess(
            "no simpler input was found to fail. Work this one through by hand, and compare each \
             step with what the program does",
        );
    }
}

/// The one literal of the source that spells a word which is not in the answer.
fn literal_of(subject: &Subject, failure: &Failure) -> Option<SourceLine> {
    let mut pairs = failure.expected.split_whitespace().zip(failure.stdout.split_whitespace());
    let (_, word) = pairs.find(|(right, wrong)| right != wrong)?;
    let [file] = subject.source.files.as_slice() else { return None };
    let code = Code::of(file);
    let spelling = code.literals().filter(|(_, inside)| inside.contains(word));
    let offsets: Vec<_> = spelling.map(|(offset, _)| offset).collect();
    let &[offset] = offsets.as_slice() else { return None };
    code.place(offset).filter(|_| word.contains(char::is_alphabetic))
}
