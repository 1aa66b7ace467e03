//! Well-known slips, tested by mending them.

use super::{Conclusion, Sequel, report};
use crate::base::{FindingKind, Result};
use crate::code::symptoms::{self, Slip};
use crate::tasks::explain::Finding;
use crate::tasks::explain::exhibit::Exhibit;
use crate::tasks::explain::failure::Failure;
use crate::tasks::explain::subject::{Lens, Subject};

pub(super) fn conclude<'a>(
    subject: &Subject<'a>,
    first: &Exhibit,
) -> Result<Option<Conclusion<'a>>> {
    for slip in symptoms::slips(&subject.source, &first.failure.symptoms()) {
        if let Some(conclusion) = test(subject, first, slip)? {
            return Ok(Some(conclusion));
        }
    }
    Ok(None)
}

fn test<'a>(subject: &Subject<'a>, first: &Exhibit, slip: Slip) -> Result<Option<Conclusion<'a>>> {
    let shows = |failure: &Failure| {
        let slips = symptoms::slips(&subject.source, &failure.symptoms());
        failure.verdict == first.failure.verdict
            && slips.iter().any(|other| other.what == slip.what)
    };
    let small = first.clone().shrunk_while(subject, shows)?;
    let mended = slip.mended.map(|file| subject.variant(file, Lens::Judged)).transpose()?.flatten();
    let cured = match &mended {
        Some(mended) => mended.run(Lens::Judged, &small.failure.case)?.is_none(),
        None => false,
    };
    // The output itself proves these. Anything else has to be proved by its cure.
    let is_evident = matches!(slip.kind, FindingKind::FileIo | FindingKind::OutputFormat);
    if !(cured || is_evident) {
        return Ok(None);
    }
    let mut conclusion = match (&small.failure.crash, &slip.place) {
        (Some(crash), Some(place))
            if crash.kind == slip.kind && crash.place.is_some() && !is_evident =>
        {
            let mut conclusion = report::plain(&small, crash);
            let line = symptoms::line_name(&subject.source, place);
            conclusion.finding.observe(format!("it starts at {line}: {}", slip.what));
            conclusion
        }
        _ => Conclusion::new(Finding::new(slip.kind, &slip.what).at(slip.place), &small).public(),
    };
    conclusion.identity = slip.what;
    if cured {
        conclusion.finding.observe("with that mended, the program answers this input correctly");
    }
    conclusion.finding.guess(slip.fix);
    Ok(Some(conclusion.then(match mended {
        Some(mended) => Sequel::Mended { subject: Box::new(mended), burdened: false },
        None if slip.kind == FindingKind::FileIo => Sequel::End,
        None => Sequel::any_output(),
    })))
}
