//! Recording how candidates behave, and noticing when that changes. See `docs/regressions.md`.

mod candidates;
mod diff;
mod escape;
mod format;
mod record;
mod store;
mod take;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use serde::Serialize;

pub(crate) use candidates::{is_deterministic, rename, submission_at};
pub(crate) use diff::diff;
#[cfg(fuzzing)]
pub(crate) use format::parse;
pub(crate) use record::Snapshot;
pub(crate) use store::{Store, Stored};
pub(crate) use take::take;

use crate::base::{Result, Source, Verdict};
use crate::judge::Judge;
use crate::run::engine::Build;

/// How a candidate stands to its snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum State {
    Same,
    Missing,
    Different,
    Damaged,
    /// Two runs of it differed.
    Unstable,
    JudgeError,
    Skipped,
}

/// What was found for one candidate. It serialises as an entry of `snapshot --json`.
#[derive(Debug, Serialize)]
pub(crate) struct Review {
    pub candidate: String,
    pub file: PathBuf,
    pub status: State,
    pub written: bool,
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    /// From the snapshot to this run; for an unstable candidate, from one run to the next.
    pub diff: Vec<String>,
}

impl Review {
    fn new(store: &Store, name: &str, status: State, message: Option<String>) -> Self {
        let (candidate, file) = (name.to_owned(), store.path(name));
        Self { candidate, file, status, written: false, verdict: None, message, diff: Vec::new() }
    }

    /// Whether `--accept` would write it.
    pub fn is_pending(&self) -> bool {
        !self.written && matches!(self.status, State::Missing | State::Different | State::Damaged)
    }
}

/// Holds candidates against the snapshots of one store.
pub(crate) struct Reviewer<'a> {
    pub judge: &'a Judge<'a>,
    pub store: &'a Store,
    /// Whether to write the snapshots that are missing, different or damaged.
    pub accept: bool,
}

/// A behaviour that is not on record, and has been seen only once.
struct Unconfirmed<'a> {
    source: &'a Source,
    build: &'a Build,
    snapshot: Snapshot,
    finished: SystemTime,
}

impl Reviewer<'_> {
    /// Reviews the problem's own submissions. One that cannot run here is skipped, and so is one
    /// that is not deterministic, unless it has a snapshot already.
    pub fn submissions(&self) -> Result<Vec<Review>> {
        let (mut sources, mut skipped) = (Vec::new(), Vec::new());
        for submission in &self.judge.problem().submissions {
            let source = submission.program.read()?;
            let reason = if !is_deterministic(submission) && !self.store.path(&source.name).exists()
            {
                "the cases on which it passes a limit depend on the machine".to_owned()
            } else if let Err(missing) = self.judge.engine().installed_for(&source) {
                missing.headline()
            } else {
                sources.push(source);
                continue;
            };
            skipped.push(Review::new(self.store, &source.name, State::Skipped, Some(reason)));
        }
        Ok(self.candidates(&sources)?.into_iter().chain(skipped).collect())
    }

    /// Reviews candidates that bear the names of their snapshots.
    pub fn candidates(&self, sources: &[Source]) -> Result<Vec<Review>> {
        let engine = self.judge.engine();
        let sources = candidates::distinct(sources)?;
        let cases = self.judge.problem().cases.len();
        engine.events().stage("compiling", Some(sources.len()));
        let built: Vec<_> = sources.iter().zip(self.judge.build_all(&sources)?).collect();

        engine.events().stage("judging", Some(built.len() * cases));
        let looked = engine.parallel(&built, |(source, build)| self.first_look(source, build))?;
        let (mut reviews, news): (Vec<_>, Vec<_>) = looked.into_iter().unzip();

        engine.events().stage("judging again", Some(news.iter().flatten().count() * cases));
        let again =
            engine.parallel(&news, |new| new.as_ref().map(|new| self.rerun(new)).transpose())?;
        for ((review, new), again) in reviews.iter_mut().zip(&news).zip(again) {
            if let (Some(new), Some(again)) = (new, again) {
                self.settle(review, &new.snapshot, again)?;
            }
        }
        Ok(reviews)
    }

    fn first_look<'s>(
        &self,
        source: &'s Source,
        build: &'s Build,
    ) -> Result<(Review, Option<Unconfirmed<'s>>)> {
        let stored = self.store.read(&source.name)?;
        let review = |status, message| Review::new(self.store, &source.name, status, message);
        let (result, snapshot) = take(self.judge, source, build)?;
        if let Some(message) = result.judge_error() {
            return Ok((review(State::JudgeError, Some(message)), None));
        }
        let mut review = match stored {
            Stored::Missing => {
                Review { diff: diff(None, &snapshot), ..review(State::Missing, None) }
            }
            Stored::Damaged(error) => review(State::Damaged, Some(error.headline())),
            Stored::Found(old) => match diff(Some(&old), &snapshot) {
                diff if diff.is_empty() => review(State::Same, None),
                diff => Review { diff, ..review(State::Different, None) },
            },
        };
        review.verdict = Some(result.verdict);
        let unconfirmed = Unconfirmed { source, build, snapshot, finished: SystemTime::now() };
        let unconfirmed = review.is_pending().then_some(unconfirmed);
        Ok((review, unconfirmed))
    }

    /// The second snapshot, or the judge's error in words.
    fn rerun(&self, new: &Unconfirmed) -> Result<Result<Snapshot, String>> {
        await_new_second(new.finished);
        let (result, snapshot) = take(self.judge, new.source, new.build)?;
        Ok(result.judge_error().map_or(Ok(snapshot), Err))
    }

    fn settle(
        &self,
        review: &mut Review,
        first: &Snapshot,
        second: Result<Snapshot, String>,
    ) -> Result<()> {
        match second {
            Err(message) => (review.status, review.message) = (State::JudgeError, Some(message)),
            Ok(second) if second != *first => {
                (review.status, review.diff) = (State::Unstable, diff(Some(first), &second));
                review.message = Some("two runs of it differ, so it is not recorded".to_owned());
            }
            Ok(_) if self.accept => {
                self.store.write(&review.candidate, first)?;
                review.written = true;
            }
            Ok(_) => {}
        }
        Ok(())
    }
}

/// A program that calls `srand(time(0))` repeats itself within one second of the clock.
fn await_new_second(since: SystemTime) {
    // `time` reads a coarse clock, which can lag by a tick.
    const LAG: Duration = Duration::from_millis(20);
    let into_second =
        since.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    let pause = Duration::from_secs(1) + LAG - Duration::from_nanos(into_second.into());
    thread::sleep(pause.saturating_sub(since.elapsed().unwrap_or_default()));
}
