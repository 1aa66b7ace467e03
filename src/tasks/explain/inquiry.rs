//! Looking for failures, and keeping one finding for each distinct fault behind them.

use super::conclusion::{Conclusion, Sequel};
use super::counterexample::{self, Counterexample, Split};
use super::explanation::{Effort, Explanation};
use super::failure::{Failure, Symptom};
use super::mending::{self, Recorded, Repair};
use super::runner::Runner;
use super::{doubt, evidence, rules, theories};
use crate::base::{Cancel, Events, Finding, FindingKind, Result, Standing, TimeSpan};
use crate::code::lexical;
use crate::search::budget::Deadline;

/// The most failures that are followed up, whether or not they lead to a new fault.
const MOST_LEADS: usize = 8;
/// How many failures that look familiar are still examined for a fault that they might hide.
const SECOND_LOOKS: usize = 2;
/// Stale state can hide a fault in any input of several scenarios.
const SECOND_LOOKS_BEHIND_STALE_STATE: usize = 16;
/// Past the deadline no new step starts. A build or a run that is under way gets this much longer.
const GRACE: TimeSpan = TimeSpan::secs(3);

/// The examination of one candidate.
pub(super) struct Inquiry<'a> {
    events: Events,
    /// As the student wrote it.
    original: Runner<'a>,
    /// With those faults taken out that could be.
    program: Runner<'a>,
    recorded: Vec<Recorded>,
    /// Tells each recorded fault from others of its kind.
    identities: Vec<(FindingKind, String)>,
    /// What the faults that are still in `program` account for.
    explained: Vec<Symptom>,
    /// The failure that is being followed up, to report if time runs out.
    pending: Option<Finding>,
    /// `None` until a mend has been looked for.
    repair: Option<Option<Repair>>,
    /// Whether `program` still has stale state, so that only single scenarios can be trusted.
    is_stale: bool,
    /// Whether `program` takes time and memory that the original does not.
    has_overhead: bool,
    leads: usize,
    second_looks: usize,
    effort: Effort,
}

impl<'a> Inquiry<'a> {
    pub fn new(program: Runner<'a>, events: Events) -> Self {
        Self {
            events,
            original: program.beside(program.source.clone()),
            program,
            recorded: Vec::new(),
            identities: Vec::new(),
            explained: Vec::new(),
            pending: None,
            repair: None,
            is_stale: false,
            has_overhead: false,
            leads: MOST_LEADS,
            second_looks: SECOND_LOOKS,
            effort: Effort::default(),
        }
    }

    pub fn run(mut self) -> Result<Explanation> {
        let end = Deadline::after(TimeSpan(self.program.deadline.left().0 + GRACE.0));
        match Cancel::at(end.0).scope(|| self.examine()) {
            Err(error) if error.is_out_of_time() && end.is_past() => self.effort.cut_short = true,
            examined => examined?,
        }
        let mut findings = mending::weave(self.recorded, self.repair.flatten());
        if findings.iter().all(|finding| finding.standing == Standing::Harmless) {
            findings.splice(..0, self.pending);
        }
        findings.iter_mut().for_each(Finding::allow_for_inference);
        findings.extend(rules::findings(
            &self.original,
            findings.is_empty() && !self.effort.cut_short,
        )?);
        Ok(Explanation { findings, effort: self.effort })
    }

    fn examine(&mut self) -> Result<()> {
        self.review()?;
        if self.recorded.is_empty() {
            let mut found = doubt::find(&self.program, &self.events, &mut self.effort)?;
            while let Some(failure) = found.take() {
                let (mode, case) = (failure.mode, failure.case.clone());
                if self.consider(failure)? {
                    found = doubt::own_failure(&self.program, mode, &case)?;
                }
            }
        }
        self.confirm_cure()?;
        self.seek_mend()
    }

    /// Judges the cases, following up each failure that is news.
    fn review(&mut self) -> Result<()> {
        let cases = &self.program.setting.cases;
        // Once there is something to report, time is kept for mending it.
        let mut deadline = None;
        while let Some(rest) = cases.get(self.effort.cases..).filter(|rest| !rest.is_empty()) {
            let is_late = !self.recorded.is_empty()
                && deadline.get_or_insert_with(|| self.program.deadline.share(0.5)).is_past();
            if is_late || self.leads == 0 {
                break;
            }
            self.events.stage("running the cases", None);
            let engine = self.program.engine();
            let batch = &rest[..rest.len().min(engine.jobs())];
            // Outcomes are taken in order, so that the findings do not depend on the number of jobs.
            for outcome in engine.parallel(batch, |case| self.program.judge_case(case))? {
                if let Some(failure) = outcome
                    && self.consider(failure)?
                {
                    break;
                }
                self.effort.cases += 1;
                if self.leads == 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Follows a failure up if it is news. True if the fault was taken out, so that the same input
    /// is worth another run.
    fn consider(&mut self, failure: Failure) -> Result<bool> {
        // Larger inputs would only reach the same limit again, at the same cost.
        let is_in_vain =
            failure.symptom.is_limit() && (self.has_overhead || !self.is_news(&failure));
        if self.leads == 0 || is_in_vain {
            self.leads = 0;
            return Ok(false);
        }
        if self.is_news(&failure)
            && !self.is_stale
            && self.follow(Counterexample::of(failure.clone()))?
        {
            return Ok(true);
        }
        if self.leads == 0 || self.second_looks == 0 || self.recorded.is_empty() {
            return Ok(false);
        }
        self.second_looks -= 1;
        match self.hidden_behind(&failure)? {
            Some(hidden) => self.follow(Counterexample::of(failure).showing(hidden)),
            None => Ok(false),
        }
    }

    fn is_news(&self, failure: &Failure) -> bool {
        !self.explained.iter().any(|explained| explained.covers(failure.symptom))
    }

    /// Another fault in an input whose failure is accounted for.
    fn hidden_behind(&self, failure: &Failure) -> Result<Option<Failure>> {
        let program = &self.program;
        let (alone, passing) = match counterexample::split(program, failure)? {
            Some(Split { mut failures, passing, .. }) => {
                // Scenarios run alone get little time, so running out of it means nothing yet.
                failures.retain(|alone| alone.symptom != Symptom::Timeout);
                (failures, passing)
            }
            None => (vec![failure.clone()], None),
        };
        if let Some(news) = alone.iter().find(|it| self.is_news(it)) {
            return Ok(Some(news.clone()));
        }
        if let Some(case) = passing.filter(|_| !self.is_stale)
            && let Some(together) = program.run(failure.mode, &case)?
        {
            return Ok(Some(together));
        }
        let suspect = if self.is_stale { alone.first() } else { Some(failure) };
        let report = suspect.map(|suspect| program.under_sanitizers(suspect)).transpose()?;
        Ok(report.flatten().filter(|report| self.is_news(report)))
    }

    /// Finds the cause of a failure and records it. True if the fault was taken out.
    fn follow(&mut self, first: Counterexample) -> Result<bool> {
        self.events.stage("shrinking and looking for the cause", None);
        self.leads -= 1;
        let symptom = first.failure.symptom;
        self.keep_pending(&first)?;
        let small = first.minimised(&self.program)?;
        if !small.is_only_slow {
            self.keep_pending(&small)?;
        }
        let (failure, original, repair) = (&small.failure, &self.original, &mut self.repair);
        let conclusion = theories::conclude(&self.program, &small, || {
            let is_plain = matches!(failure.symptom, Symptom::Output(_))
                && failure.mode == original.judged()
                && small.scenarios.is_none();
            if is_plain && repair.is_none() && self.recorded.is_empty() {
                self.events.stage("looking for a mend", None);
                *repair = Some(mending::search(original, failure)?);
            }
            Ok(is_plain && repair.iter().flatten().any(Repair::says_it_all))
        })?;
        self.pending = self.pending.take().filter(|_| conclusion.is_some());
        let Some(conclusion) = conclusion else { return Ok(false) };
        self.record(&conclusion)?;
        match conclusion.sequel {
            Sequel::Without { copy, has_overhead } => {
                self.program = *copy;
                self.has_overhead |= has_overhead;
                return Ok(true);
            }
            Sequel::Stale if !self.is_stale => {
                self.is_stale = true;
                self.second_looks = SECOND_LOOKS_BEHIND_STALE_STATE;
            }
            Sequel::Stale => {}
            Sequel::Explains(more) => {
                self.explained.extend([symptom, conclusion.shown_by.failure.symptom]);
                self.explained.extend(more);
            }
            Sequel::End => self.leads = 0,
        }
        Ok(false)
    }

    fn keep_pending(&mut self, shown_by: &Counterexample) -> Result<()> {
        let outward = shown_by.failure.outward();
        let mut finding = Finding::new(outward.kind, &outward.message);
        finding.observe("the budget ran out before the cause was found");
        self.pending = Some(self.completed(finding, shown_by)?);
        Ok(())
    }

    fn record(&mut self, conclusion: &Conclusion) -> Result<()> {
        let Conclusion { finding, shown_by, identity, is_cured, .. } = conclusion;
        let identity = (finding.kind, identity.clone());
        if self.identities.contains(&identity) {
            return Ok(());
        }
        self.identities.push(identity);
        let finding = self.completed(finding.clone(), shown_by)?;
        let is_bare = finding.standing == Standing::Symptom
            && matches!(shown_by.failure.symptom, Symptom::Output(_));
        self.recorded.push(Recorded { finding, shown_by: shown_by.clone(), is_cured: *is_cured });
        if !is_bare {
            return Ok(());
        }
        self.seek_mend()?;
        if self.is_mended() {
            // It accounts for every failure that the other cases could show.
            self.leads = 0;
        } else if let Some(Recorded { finding, .. }) = self.recorded.last_mut() {
            self.events.stage("tracing the failure", None);
            evidence::add(&self.program, &shown_by.failure, finding)?;
            let place = finding.place.take();
            finding.place =
                place.and_then(|at| lexical::quote(self.original.source.file(&at.file)?, at.line));
        }
        Ok(())
    }

    /// The finding with its example, and with its line as it was written.
    fn completed(&self, finding: Finding, shown_by: &Counterexample) -> Result<Finding> {
        let written = &self.original.source;
        Ok(Finding {
            place: finding.place.and_then(|at| lexical::quote(written.file(&at.file)?, at.line)),
            example: Some(shown_by.example(&self.program)?),
            outward: Some(shown_by.failure.outward()),
            ..finding
        })
    }

    fn is_mended(&self) -> bool {
        self.repair.iter().flatten().any(Repair::is_proved)
    }

    /// Where a theory took out the only fault, its copy may be a mend as it stands.
    fn confirm_cure(&mut self) -> Result<()> {
        let is_natural = !self.has_overhead && self.program.source != self.original.source;
        if let [only] = self.recorded.as_slice()
            && is_natural
            && !self.is_mended()
            && let Some(repair) = mending::confirm(&self.original, &self.program, only)?
        {
            self.repair = Some(Some(repair));
        }
        Ok(())
    }

    fn seek_mend(&mut self) -> Result<()> {
        if self.repair.is_none()
            && !self.recorded.iter().any(Recorded::is_beyond_mending)
            && let Some(shown) =
                self.recorded.iter().find_map(|it| it.to_mend(self.original.judged()))
        {
            self.events.stage("looking for a mend", None);
            self.repair = Some(mending::search(&self.original, shown)?);
        }
        Ok(())
    }
}
