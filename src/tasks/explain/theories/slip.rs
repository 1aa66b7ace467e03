//! Well-known slips, tested by mending them.

use super::crash;
use crate::base::{Finding, FindingKind, Result, Standing};
use crate::code::symptoms::{self, Slip};
use crate::tasks::explain::conclusion::{Conclusion, Sequel};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let slips = |failure: &Failure| symptoms::slips(&program.source, &failure.symptoms());
    for slip in slips(&small.first) {
        let shows = |failure: &Failure| {
            failure.verdict == small.first.verdict
                && slips(failure).iter().any(|other| other.what == slip.what)
        };
        // Shrinking by the symptom alone may have lost what bears the slip out.
        let shown_by = match shows(&small.failure) && !small.is_only_slow {
            true => small.clone(),
            false => Counterexample::of(small.first.clone()).shrunk_while(program, shows)?,
        };
        if let Some(conclusion) = try_mending(program, &shown_by, slip)? {
            return Ok(Some(conclusion));
        }
    }
    Ok(None)
}

fn try_mending<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
    slip: Slip,
) -> Result<Option<Conclusion<'a>>> {
    let mended =
        slip.mended.map(|file| program.copy(file, program.judged())).transpose()?.flatten();
    let after = mended.as_ref().map(|it| it.run(it.judged(), &small.failure.case)).transpose()?;
    let is_cured = matches!(after, Some(None));
    let stops_dying = small.failure.symptom == Symptom::Death
        && after.flatten().is_some_and(|after| matches!(after.symptom, Symptom::Output(_)));
    // The output itself proves these. Anything else has to be proved by its cure.
    let is_evident = matches!(slip.kind, FindingKind::FileIo | FindingKind::OutputFormat);
    if !(is_cured || stops_dying || is_evident) {
        return Ok(None);
    }
    let mut finding = match (&small.failure.crash, &slip.place) {
        (Some(crash), Some(place))
            if crash.kind == slip.kind && crash.place.is_some() && !is_evident =>
        {
            let mut finding = crash::as_reported(small, crash).finding;
            let line = symptoms::line_name(&program.source, place);
            finding.observe(format!("it starts at {line}: {}", slip.what));
            finding
        }
        _ => Finding::new(slip.kind, &slip.what).at(slip.place),
    };
    if is_cured {
        finding.observe("with that mended, the program answers this input correctly");
    }
    finding.advise(slip.fix);
    finding.mistake = Some(slip.name.to_owned());
    let sequel = match mended {
        Some(mended) => Sequel::without(mended),
        None if slip.kind == FindingKind::FileIo => Sequel::End,
        None => Sequel::any_output(),
    };
    let conclusion = Conclusion::new(Standing::Cause, finding, small).then(sequel);
    Ok(Some(Conclusion { identity: slip.what, is_cured, ..conclusion }))
}
