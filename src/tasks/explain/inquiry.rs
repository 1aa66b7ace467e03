//! Looking for failures, and keeping one finding for each distinct fault behind them.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::causes::{self, Conclusion, Sequel};
use super::exhibit::{self, Exhibit, Split};
use super::failure::{Failure, Symptom};
use super::finding::{Effort, Explanation, Finding};
use super::subject::{Lens, Subject};
use super::{Explainer, Secrecy};
use crate::base::{Digest, Events, FindingKind, Result, Source};
use crate::code::lexical;
use crate::problem::Case;
use crate::search::budget::{Budget, Deadline};
use crate::search::inputs::Order;

/// The most failures that are followed up, whether or not they lead to a new fault.
const MOST_LEADS: usize = 8;
/// How many failures that look familiar are still examined for a fault that they might hide.
const SECOND_LOOKS: usize = 2;
/// Stale state can hide a fault in any input of several scenarios.
const SECOND_LOOKS_BEHIND_STALE_STATE: usize = 16;
/// The search stops at this count if time allows, so that a seed gives the same result each time.
const INPUTS_PER_SECOND: f64 = 100.0;
/// How many inputs are tried before a secret case, in the hope of an example that can be shown.
const INPUTS_BEFORE_SECRETS: usize = 200;

/// The examination of one candidate.
pub(super) struct Inquiry<'a> {
    explainer: &'a Explainer<'a>,
    events: Events,
    /// As the student wrote it. `subject` has the faults mended that could be.
    source: Source,
    subject: Subject<'a>,
    findings: Vec<Finding>,
    /// Tells each finding's fault from others of its kind.
    identities: Vec<(FindingKind, String)>,
    /// What the faults that are still in `subject` account for.
    explained: Vec<Symptom>,
    /// Whether `subject` still has stale state, so that only single scenarios can be trusted.
    is_stale: bool,
    /// Whether a mend costs time and memory, which must not be held against the student.
    is_burdened: bool,
    leads: usize,
    second_looks: usize,
    /// The made-up inputs so far. The searches have some in common.
    tried: Mutex<HashSet<Digest>>,
    effort: Effort,
}

impl<'a> Inquiry<'a> {
    pub fn new(subject: Subject<'a>, events: Events) -> Self {
        Self {
            explainer: subject.explainer,
            events,
            source: subject.source.clone(),
            subject,
            findings: Vec::new(),
            identities: Vec::new(),
            explained: Vec::new(),
            is_stale: false,
            is_burdened: false,
            leads: MOST_LEADS,
            second_looks: SECOND_LOOKS,
            tried: Mutex::default(),
            effort: Effort::default(),
        }
    }

    pub fn run(mut self) -> Result<Explanation> {
        let mut cases: Vec<_> = self.explainer.problem.cases.iter().collect();
        cases.sort_by_cached_key(|case| (!case.sample, case.input.size()));
        let (samples, secrets) = cases.split_at(cases.partition_point(|case| case.sample));
        self.review(samples)?;
        let options = self.explainer.options;
        if options.secrecy == Secrecy::Keep {
            let deadline = Instant::now() + options.budget.0;
            let budget = Budget { tries: INPUTS_BEFORE_SECRETS, deadline: Deadline(deadline) };
            self.search(Lens::Judged, Order::SmallFirst, budget)?;
        }
        self.review(secrets)?;
        if self.findings.is_empty() {
            self.doubt(&cases)?;
        }
        self.effort.inputs = self.tried.into_inner().unwrap_or_else(PoisonError::into_inner).len();
        Ok(Explanation { findings: self.findings, effort: self.effort })
    }

    /// Judges the cases, following up each failure that is news.
    fn review(&mut self, cases: &[&Case]) -> Result<()> {
        let mut deadline = None;
        let mut next = 0;
        while let Some(rest) = cases.get(next..).filter(|rest| !rest.is_empty() && self.leads > 0) {
            if !self.findings.is_empty()
                && Instant::now() > *deadline.get_or_insert_with(|| self.explainer.deadline())
            {
                break;
            }
            self.events.stage("running the cases", None);
            let batch = &rest[..rest.len().min(self.explainer.engine.jobs())];
            let outcomes =
                self.explainer.engine.parallel(batch, |case| self.subject.judge(case))?;
            // One at a time, so that the findings do not depend on the number of jobs.
            for outcome in outcomes {
                if let Some(failure) = outcome
                    && self.consider(failure)?
                {
                    break;
                }
                next += 1;
            }
        }
        self.effort.cases += next;
        Ok(())
    }

    /// Follows a failure up if it is news. True if the subject was mended, so that the same input
    /// is worth another run.
    fn consider(&mut self, failure: Failure) -> Result<bool> {
        // Larger inputs would only reach the same limit again, at the same cost.
        let is_in_vain =
            failure.symptom.is_limit() && (self.is_burdened || !self.is_news(&failure));
        if self.leads == 0 || is_in_vain {
            self.leads = 0;
            return Ok(false);
        }
        if self.is_news(&failure) && !self.is_stale && self.follow(Exhibit::of(failure.clone()))? {
            return Ok(true);
        }
        if self.leads == 0 || self.second_looks == 0 || self.findings.is_empty() {
            return Ok(false);
        }
        self.second_looks -= 1;
        match self.hidden_behind(&failure)? {
            Some(hidden) => self.follow(Exhibit::of(failure).showing(hidden)),
            None => Ok(false),
        }
    }

    fn is_news(&self, failure: &Failure) -> bool {
        !self.explained.iter().any(|explained| explained.covers(failure.symptom))
    }

    /// Another fault in an input whose failure is accounted for.
    fn hidden_behind(&self, failure: &Failure) -> Result<Option<Failure>> {
        let subject = &self.subject;
        let (alone, passing) = match exhibit::split(subject, failure)? {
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
            && let Some(together) = subject.run(failure.lens, &case)?
        {
            return Ok(Some(together));
        }
        let suspect = if self.is_stale { alone.first() } else { Some(failure) };
        let closer = suspect.map(|suspect| subject.closer_look(suspect)).transpose()?;
        Ok(closer.flatten().filter(|closer| self.is_news(closer)))
    }

    /// Finds the cause of a failure and records it. True if the subject was mended.
    fn follow(&mut self, exhibit: Exhibit) -> Result<bool> {
        self.events.stage("shrinking and looking for the cause", None);
        self.leads -= 1;
        let first = exhibit.failure.symptom;
        let Some(conclusion) = causes::conclude(&self.subject, exhibit)? else { return Ok(false) };
        self.record(&conclusion)?;
        match conclusion.sequel {
            Sequel::Mended { subject, burdened } => {
                self.subject = *subject;
                self.is_burdened |= burdened;
                return Ok(true);
            }
            Sequel::Stale if !self.is_stale => {
                self.is_stale = true;
                self.second_looks = SECOND_LOOKS_BEHIND_STALE_STATE;
            }
            Sequel::Stale => {}
            Sequel::Explains(more) => {
                self.explained.extend([first, conclusion.exhibit.failure.symptom]);
                self.explained.extend(more);
            }
            Sequel::End => self.leads = 0,
        }
        Ok(false)
    }

    fn record(&mut self, conclusion: &Conclusion) -> Result<()> {
        let Conclusion { finding, exhibit, identity, .. } = conclusion;
        let identity = (finding.kind, identity.clone());
        if self.identities.contains(&identity) {
            return Ok(());
        }
        self.identities.push(identity);
        let mut finding = finding.clone();
        // The line is quoted as it was written, not as it may have been mended.
        finding.place = (finding.place)
            .and_then(|place| lexical::quote(self.source.file(&place.file)?, place.line));
        finding.example = Some(exhibit.example(&self.subject)?);
        if self.explainer.options.secrecy == Secrecy::Keep && self.is_secret(exhibit)? {
            finding.withhold(conclusion.summary.as_deref());
        }
        self.findings.push(finding);
        Ok(())
    }

    /// Whether an exhibit comes from a secret case, or is one that the generator made again.
    fn is_secret(&self, exhibit: &Exhibit) -> Result<bool> {
        let cases = &self.explainer.problem.cases;
        if let Some(source) = cases.iter().find(|case| case.name == exhibit.original.name) {
            return Ok(!source.sample);
        }
        let shown = exhibit.failure.case.input.digest()?;
        for case in cases.iter().filter(|case| !case.sample) {
            if case.input.digest()? == shown {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes on trying a program that has passed every case, with other builds and other inputs.
    fn doubt(&mut self, cases: &[&Case]) -> Result<()> {
        self.events.stage("trying other builds", None);
        self.subject.prepare(&[Lens::Sanitized, Lens::Unoptimised])?;
        self.effort.sanitized = self.subject.has(Lens::Sanitized)?;
        let deadline = self.explainer.deadline();
        for batch in cases.chunks(self.explainer.engine.jobs()) {
            let outcomes = self.explainer.engine.parallel(batch, |case| {
                let sanitized = self.probe(Lens::Sanitized, case)?;
                sanitized.map_or_else(|| self.probe(Lens::Unoptimised, case), |it| Ok(Some(it)))
            })?;
            if let Some(failure) = outcomes.into_iter().flatten().next() {
                return self.follow(Exhibit::of(failure)).map(drop);
            }
            if Instant::now() > deadline {
                break;
            }
        }
        self.effort.obstacle = self.explainer.hunt.obstacle()?.map(str::to_owned);
        // The second search reaches the largest inputs even if the program is slow to start.
        let second = if self.effort.sanitized { Lens::Sanitized } else { Lens::Judged };
        let share = self.explainer.options.budget.0 / 2;
        for (lens, order) in [(Lens::Judged, Order::SmallFirst), (second, Order::BothEnds)] {
            let rate =
                if lens == Lens::Judged { INPUTS_PER_SECOND } else { INPUTS_PER_SECOND / 4.0 };
            let tries = (share.as_secs_f64() * rate).ceil() as usize;
            if self.findings.is_empty() {
                self.search(
                    lens,
                    order,
                    Budget { tries, deadline: Deadline(Instant::now() + share) },
                )?;
            }
        }
        Ok(())
    }

    /// Makes up inputs until one fails in a new way, and follows that up.
    fn search(&mut self, lens: Lens, order: Order, budget: Budget) -> Result<()> {
        if self.leads == 0 || self.is_stale {
            return Ok(());
        }
        self.events.stage("searching for an input that fails", None);
        let search = self.explainer.hunt.search(order, budget, |case| {
            let digest = case.input.digest()?;
            self.tried.lock().unwrap_or_else(PoisonError::into_inner).insert(digest);
            Ok(self.probe(lens, case)?.filter(|failure| self.is_news(failure)))
        })?;
        let mut found = search.found.map(|(_, failure)| failure);
        while let Some(failure) = found.take() {
            let case = failure.case.clone();
            if self.consider(failure)? {
                found = self.probe(lens, &case)?;
            }
        }
        Ok(())
    }

    /// A failure that is the program's own, and not down to the overhead of a build.
    fn probe(&self, lens: Lens, case: &Case) -> Result<Option<Failure>> {
        if lens == Lens::Judged {
            return self.subject.judge(case);
        }
        Ok(self.subject.run(lens, case)?.filter(|failure| match failure.symptom {
            Symptom::Report(kind, _) => {
                !matches!(kind, FindingKind::StackOverflow | FindingKind::Memory)
            }
            symptom => matches!(symptom, Symptom::Output(_)),
        }))
    }
}
