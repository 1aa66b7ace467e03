//! Judging a class's programs: each distinct one once, and none that the cache already knows.

use std::collections::{BTreeSet, HashMap};

use super::names::split_extension;
use crate::base::{CandidateResult, Digest, Error, Fault, Result, Source, SourceFile, text};
use crate::judge::{Judge, Options};

const RESULTS: &str = "results";
/// Part of every result's key. It is raised when stored results can no longer be trusted: those of
/// the first edition could be the doing of a killed compiler or a busy machine.
const EDITION: &str = "result, edition 2";
/// What a file is called while it is judged for several students who named it differently. They
/// then share one result, which holds nobody's name.
const STAND_IN: &str = "handed_in_file";

/// Judges programs on other machines.
pub(crate) trait Workers: Sync {
    /// One result for each of `sources`, in order. A program that was given up on gets `JE`.
    fn judge(&self, judge: &Judge<'_>, sources: &[&Source]) -> Result<Vec<CandidateResult>>;
}

/// Judges programs on one problem.
pub(super) struct Marker<'a> {
    pub judge: &'a Judge<'a>,
    pub workers: Option<&'a dyn Workers>,
    /// Whether to ignore cached results.
    pub fresh: bool,
}

#[derive(Clone)]
pub(super) struct Marked {
    pub result: CandidateResult,
    /// Whether the result is from an earlier run.
    pub cached: bool,
}

impl Marker<'_> {
    /// One result for each of `sources`, in order.
    pub fn mark(&self, sources: &[&Source]) -> Result<Vec<Marked>> {
        let stand_ins = self.stand_ins(sources);
        let judged = stand_ins.iter().zip(sources).map(|(one, &own)| one.as_ref().unwrap_or(own));
        let mut marked = self.distinct(&judged.collect::<Vec<_>>())?;
        let mut again = Vec::new();
        for (at, Marked { result, .. }) in marked.iter_mut().enumerate() {
            (result.candidate, result.source_digest) =
                (sources[at].name.clone(), sources[at].digest());
            // A compiler's message or a trace names the file, and must name the student's own.
            if stand_ins[at].is_some() && format!("{result:?}").contains(STAND_IN) {
                again.push(at);
            }
        }
        let named = self.distinct(&again.iter().map(|&at| sources[at]).collect::<Vec<_>>())?;
        again.into_iter().zip(named).for_each(|(at, own)| marked[at] = own);
        Ok(marked)
    }

    /// For each program that a classmate handed in under another name, the copy that they share.
    fn stand_ins(&self, sources: &[&Source]) -> Vec<Option<Source>> {
        // Files that the problem adds may refer to the student's by name.
        let may_rename = !self.judge.problem().depends_on_file_names();
        let copies: Vec<_> =
            sources.iter().map(|source| nameless(source).filter(|_| may_rename)).collect();
        let mut names = HashMap::<_, BTreeSet<_>>::new();
        for (copy, source) in copies.iter().zip(sources) {
            if let Some(copy) = copy {
                names.entry(copy.digest()).or_default().insert(source.digest());
            }
        }
        let is_shared = |copy: &Source| names[&copy.digest()].len() > 1;
        copies.into_iter().map(|copy| copy.filter(is_shared)).collect()
    }

    fn distinct(&self, sources: &[&Source]) -> Result<Vec<Marked>> {
        let (programs, index_of) = distinct(sources);
        let results = match self.workers {
            // Their compilers are not ours, so their results have no place in our cache.
            Some(workers) if !programs.is_empty() => {
                let count = text::count(programs.len(), "program");
                let stage = format!("judging {count} on {}", self.judge.problem().name);
                self.judge.engine().events().stage(stage, Some(programs.len()));
                let results = workers.judge(self.judge, &programs)?;
                results.into_iter().map(|result| Marked { result, cached: false }).collect()
            }
            _ => self.judge_here(&programs)?,
        };
        let result = |index: usize| results.get(index).cloned();
        let results: Option<_> = index_of.into_iter().map(result).collect();
        results.ok_or_else(|| Error::harness("the workers left a program without a result"))
    }

    fn judge_here(&self, programs: &[&Source]) -> Result<Vec<Marked>> {
        let (engine, problem) = (self.judge.engine(), &self.judge.problem().name);
        let mut jobs = Vec::new();
        for &source in programs {
            let key =
                Digest::keyed(EDITION).with(self.judge.fingerprint(source, &Options::EVERY_CASE)?);
            let key = key.finish();
            let cached = (!self.fresh).then(|| engine.cache().get(RESULTS, key)).flatten();
            jobs.push((source, key, cached.filter(is_a_mark)));
        }
        let pending: Vec<_> = jobs.iter().filter(|job| job.2.is_none()).map(|job| job.0).collect();
        if !pending.is_empty() {
            let (count, steps) = (text::count(pending.len(), "program"), Some(pending.len()));
            engine.events().stage(format!("compiling {count} for {problem}"), steps);
            // This only fills the cache. A failure comes up again below, with its own student.
            if let Err(error) = self.judge.build_all(&pending)
                && stops_everyone(&error)
            {
                return Err(error);
            }
            engine.events().stage(format!("judging {count} on {problem}"), steps);
        }
        engine.parallel(&jobs, |(source, key, cached)| match cached {
            Some(result) => Ok(Marked { result: result.clone(), cached: true }),
            None => Ok(Marked { result: self.judge_one(source, *key)?, cached: false }),
        })
    }

    /// Each result is cached as soon as it is known, so that a run that is killed loses nothing.
    fn judge_one(&self, source: &Source, key: Digest) -> Result<CandidateResult> {
        let result = match self.judge.candidate(source, &Options::EVERY_CASE) {
            Ok(result) => result,
            Err(error) if stops_everyone(&error) => return Err(error),
            Err(error) => self.judge.failed(source, &error),
        };
        if is_a_mark(&result) {
            self.judge.engine().cache().put(RESULTS, key, &result);
        }
        self.judge.engine().events().advance(1);
        Ok(result)
    }
}

fn is_a_mark(result: &CandidateResult) -> bool {
    result.score.is_some()
}

fn stops_everyone(error: &Error) -> bool {
    matches!(error.fault(), Fault::Interrupted | Fault::Problem)
}

/// The programs that differ, and the index among them of each of `sources`.
pub(super) fn distinct<'a>(sources: &[&'a Source]) -> (Vec<&'a Source>, Vec<usize>) {
    let (mut programs, mut known) = (Vec::new(), HashMap::new());
    let index = |&source: &&'a Source| {
        *known.entry(source.digest()).or_insert_with(|| {
            programs.push(source);
            programs.len() - 1
        })
    };
    let indexes = sources.iter().map(index).collect();
    (programs, indexes)
}

/// A program of one file under the stand-in name, unless its own name could matter to it, as it
/// does to a `random.py` that imports `random`.
fn nameless(source: &Source) -> Option<Source> {
    let [file] = &source.files[..] else { return None };
    let (stem, extension) = split_extension(file.file_name());
    let path = format!("{STAND_IN}{extension}");
    text::find_word(&file.text(), stem).is_none().then(|| Source {
        language: source.language.clone(),
        ..Source::new(&path, vec![SourceFile { path: path.clone(), ..file.clone() }])
    })
}
