//! Which candidates have snapshots, and the names that they are kept under.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, Source, Verdict};
use crate::problem::{Problem, Submission};

/// Whether a submission's verdicts are the same on every machine. On which cases a slow or a
/// greedy program passes its limit is not.
pub(crate) fn is_deterministic(submission: &Submission) -> bool {
    let is_measured =
        |verdict| matches!(verdict, &Verdict::TimeLimitExceeded | &Verdict::MemoryLimitExceeded);
    let expected = &submission.expectation.verdicts;
    !expected.iter().all(is_measured)
}

/// The submission at `path`, or the one that is called that, such as `accepted/bfs.cpp`.
pub(crate) fn submission_at<'a>(problem: &'a Problem, path: &Path) -> Option<&'a Submission> {
    let real = path.canonicalize().ok();
    problem.submissions.iter().find(|Submission { program, .. }| match &real {
        Some(real) => program.path.canonicalize().is_ok_and(|own| own == *real),
        None => Path::new(&program.name) == path,
    })
}

/// Gives each source, so far named by its path, the name of its snapshot: a submission's own name,
/// else its path below the folder that was given, else its file's name.
pub(crate) fn rename(problem: &Problem, given: &Path, sources: &mut [Source]) {
    for source in sources {
        let path = PathBuf::from(&source.name);
        let below = path.strip_prefix(given).ok().filter(|below| !below.as_os_str().is_empty());
        let short = below.map(Path::as_os_str).or(path.file_name()).unwrap_or_default();
        source.name = match submission_at(problem, &path) {
            Some(submission) => submission.program.name.clone(),
            None => short.to_string_lossy().into_owned(),
        };
    }
}

/// Drops a candidate that was named twice, and refuses two that would share a snapshot.
pub(super) fn distinct(sources: &[Source]) -> Result<Vec<&Source>> {
    let mut seen = HashMap::new();
    let mut kept = Vec::new();
    for source in sources {
        match seen.insert(&source.name, source) {
            None => kept.push(source),
            Some(earlier) if earlier == source => {}
            Some(_) => {
                let cause = format!("two candidates are called {}", source.name);
                return Err(Error::usage(format!("{cause}, and would share a snapshot"))
                    .fix("rename one, or name the folder that holds them both"));
            }
        }
    }
    Ok(kept)
}
