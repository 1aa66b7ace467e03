//! Finding the smallest change that makes a wrong program right, by trying thousands of them.
//!
//! [`climb`] keeps each change that brings the outputs nearer to the answers, by the measure of
//! [`distance`], and goes on from it. [`screen`] runs the changes, many to a build. What passes
//! there is believed only once an ordinary build has passed too, and [`account`] then puts it into
//! words and [`patch`]es.

mod account;
mod climb;
mod distance;
mod draft;
mod heats;
mod instruction;
mod merit;
mod patch;
mod probe;
mod proof;
mod screen;
mod unified;

use crate::base::{self, FindingKind, Result, Source, SourceFile, SourceLine};
use crate::judge::Judge;
use crate::problem::Case;
use crate::search::budget::Deadline;
use crate::search::variant::Variant;

/// A wrong program, and all that the search may know of the right one.
pub(crate) struct Request<'a> {
    pub judge: &'a Judge<'a>,
    pub source: &'a Source,
    /// The reference and accepted programs, which lend tests, formulas and texts.
    pub models: &'a [Source],
    /// The problem's cases that the search may see.
    pub cases: &'a [Case],
    /// Made-up cases, which keep a mend from fitting the others alone.
    pub inputs: &'a [Case],
    /// The failing case that the reader is shown.
    pub shown: &'a Case,
    /// The search also stops after a fixed amount of work, so that its result repeats.
    pub deadline: Deadline,
}

/// Changes that make a program right, or at least make it pass more cases and break none.
pub(crate) struct Mend {
    /// The most important first. Their patches apply one after another, in any order.
    pub steps: Vec<Step>,
    pub source: Source,
    /// Whether an ordinary build passed every case and every made-up input.
    pub is_whole: bool,
    /// How many of the request's cases and inputs it passes.
    pub cases: usize,
    pub inputs: usize,
    /// How many of the cases the program passed as it was.
    pub cases_before: usize,
}

/// One mistake, and the change that mends it.
pub(crate) struct Step {
    pub place: SourceLine,
    pub kind: FindingKind,
    /// What the line does on a small input, and what it should do. It holds no new code.
    pub observation: Option<String>,
    /// One sentence, with no new code.
    pub cause: String,
    /// A sentence or two, such as "Change `i < n` to `i <= n`."
    pub change: String,
    /// A few words that are the same for everyone who makes this mistake.
    pub mistake: String,
    /// A unified diff against the file as it was handed in.
    pub patch: String,
}

/// `None` if no change within reach helps.
pub(crate) fn find(request: &Request) -> Result<Option<Mend>> {
    let Some(found) = climb::run(request)? else { return Ok(None) };
    let steps = account::steps(request, &found)?;
    let climb::Found { source, proof, cases_before, .. } = found;
    let mend = Mend {
        steps,
        source,
        is_whole: proof.failed.is_empty(),
        cases: proof.cases,
        inputs: proof.inputs,
        cases_before,
    };
    Ok(Some(mend).filter(|mend| !mend.steps.is_empty()))
}

/// The proof and the patch for a program that was mended in some other way, if it is right.
pub(crate) fn confirm(request: &Request, mended: &Variant) -> Result<Option<base::Mend>> {
    let proof = proof::attempt(request, mended, proof::Extent::FirstFailure)?;
    let Some(proof) = proof.filter(|proof| proof.failed.is_empty()) else { return Ok(None) };
    let all = patch::hunks(request.source, &mended.source);
    let of_file = |file: &SourceFile| {
        let own: Vec<_> = all.iter().filter(|it| it.path == file.path).collect();
        (!own.is_empty()).then(|| unified::diff(file, &own, &all))
    };
    let patch = request.source.files.iter().filter_map(of_file).collect();
    Ok(Some(base::Mend { patch, cases: proof.cases, inputs: proof.inputs }))
}
