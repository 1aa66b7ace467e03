//! Wrong output from a program that otherwise behaves. This names no cause.

use crate::base::{Finding, FindingKind, Result, Standing};
use crate::tasks::explain::conclusion::Conclusion;
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;
use crate::tasks::explain::shape::{self, Shape};

pub(super) fn test<'a>(_: &Runner<'a>, small: &Counterexample) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    let Symptom::Output(shape) = failure.symptom else { return Ok(None) };
    let mut finding = Finding::new(failure.outward().kind, failure.describe());
    match shape {
        Shape::Layout | Shape::Case | Shape::Wording => {
            finding.guess("copy the form of the output from the statement, to the letter");
        }
        Shape::Numbering => {
            finding.guess("the number must start at 1 and go up with each scenario")
        }
        Shape::Decimals => {
            finding.guess("print the number of decimal places that the statement asks for")
        }
        Shape::Missing | Shape::Extra => {}
        Shape::Values => values(failure, &mut finding),
    }
    Ok(Some(Conclusion {
        identity: format!("{:?}", shape.is_format().then_some(shape)),
        ..Conclusion::new(Standing::Symptom, finding, small)
    }))
}

fn values(failure: &Failure, finding: &mut Finding) {
    let numbers = shape::first_numbers(&failure.expected, &failure.stdout);
    let gap = numbers.and_then(|(right, wrong)| right.checked_sub(wrong));
    if gap.is_some_and(|gap| gap != 0 && gap % (1 << 32) == 0) {
        finding.kind = FindingKind::IntegerOverflow;
        finding.observe(
            "the two numbers differ by a multiple of 2^32, as when an integer wraps round",
        );
        finding.guess(
            "use a 64-bit type for the result and for every step towards it, and print it as one",
        );
    } else if failure.stdout.contains("e+") && !failure.expected.contains("e+") {
        finding.guess(
            "a floating-point number is printed with an exponent. Use an integer type, or a fixed \
             format",
        );
    }
}
