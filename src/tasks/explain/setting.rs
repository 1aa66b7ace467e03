//! What every inquiry into one problem shares: the judge, and the inputs that it may use.

use crate::base::{Result, Source, TimeSpan};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::Case;
use crate::search::inputs::{Evidence, Inputs};
use crate::search::variant::Variant;

/// The most accepted programs that a mend may borrow from.
const MOST_MODELS: usize = 6;

/// How far to go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// The time for one program.
    pub budget: TimeSpan,
    pub seed: u64,
    pub secrecy: Secrecy,
    /// Whether to ignore the findings in the cache.
    pub fresh: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { budget: TimeSpan::secs(40), seed: 0, secrecy: Secrecy::Reveal, fresh: false }
    }
}

/// Whether findings may depend on secret cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Reveal,
    /// Only samples and made-up inputs are used. The secret cases say yes or no to a finished mend.
    Keep,
}

pub(super) struct Setting<'a> {
    pub judge: &'a Judge<'a>,
    pub inputs: Inputs<'a>,
    pub options: Options,
    /// The cases that experiments may use: samples first, and then by size.
    pub cases: Vec<Case>,
    /// The others. They are private, so that [`Self::passes_withheld`] is all that they can tell.
    withheld: Vec<Case>,
    jury: &'a Jury<'a>,
}

impl<'a> Setting<'a> {
    pub fn new(judge: &'a Judge<'a>, jury: &'a Jury<'a>, options: Options) -> Self {
        let problem = judge.problem();
        let evidence = match options.secrecy {
            Secrecy::Reveal => Evidence::AllCases,
            Secrecy::Keep => Evidence::Samples,
        };
        // An interactor's files never reach the program.
        let is_public =
            |case: &Case| case.is_shown_whole() || case.sample && problem.is_interactive();
        let mut all = problem.cases.clone();
        all.sort_by_cached_key(|case| (!case.sample, case.input.size()));
        let (cases, withheld) =
            all.into_iter().partition(|case| is_public(case) || options.secrecy == Secrecy::Reveal);
        let inputs = Inputs::new(judge.engine(), jury, options.seed, evidence);
        Self { judge, inputs, options, cases, withheld, jury }
    }

    /// The problem's own case of this name, if experiments may use it.
    pub fn case(&self, name: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.name == name)
    }

    pub fn keeps_secrets(&self) -> bool {
        self.options.secrecy == Secrecy::Keep
    }

    /// Whether a case is one of the problem's own, and not shrunk or made up.
    pub fn is_a_case(&self, case: &Case) -> Result<bool> {
        let Some(own) = self.case(&case.name) else { return Ok(false) };
        Ok(self.inputs.text_of(own)? == self.inputs.text_of(case)?)
    }

    /// The program that answers made-up inputs.
    pub fn reference(&self) -> Result<Option<Source>> {
        self.jury.reference()?.map(|file| file.read()).transpose()
    }

    /// The reference, and then other accepted programs.
    pub fn models(&self) -> Vec<Source> {
        self.jury.solutions().into_iter().take(MOST_MODELS).collect()
    }

    /// Whether a mended program passes the cases that the search did not see.
    pub fn passes_withheld(&self, mended: &Variant) -> Result<bool> {
        for batch in self.withheld.chunks(self.judge.engine().jobs()) {
            let passes =
                |case| Ok(mended.trial(case)?.is_some_and(|it| it.result.verdict.is_accepted()));
            if self.judge.engine().parallel(batch, passes)?.contains(&false) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
