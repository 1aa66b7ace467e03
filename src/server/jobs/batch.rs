//! `grade --queue`: a class's programs, judged by the queue's workers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

use super::bundle::{Bundle, Contents};
use super::dispatch::{Dispatcher, News, Request, Ticket};
use super::fair::Priority;
use super::message::{Job, Outcome, ProblemRef, Task};
use super::nats::{self, QueueAddress};
use crate::base::{CandidateResult, Events, Result, Source, check_interrupt};
use crate::judge::Judge;
use crate::server::{sync, token};
use crate::tasks::grade::Workers;

const POLL: Duration = Duration::from_millis(200);
/// Workers say that they are there every second, so a silence this long is worth a warning.
const SILENCE: Duration = Duration::from_secs(4);

/// The workers behind a queue.
pub(crate) struct QueueWorkers {
    dispatcher: Arc<Dispatcher>,
    workspace: Option<PathBuf>,
    _runtime: Runtime,
}

impl QueueWorkers {
    /// `workspace` is the one whose languages.toml applies.
    pub fn connect(
        address: &QueueAddress,
        workspace: Option<PathBuf>,
        events: Events,
    ) -> Result<Self> {
        let dispatcher = Arc::new(Dispatcher::new(token::random_hex(16)?));
        let runtime = sync::runtime()?;
        runtime.block_on(nats::start(Arc::clone(&dispatcher), address, events))?;
        Ok(Self { dispatcher, workspace, _runtime: runtime })
    }
}

struct Program {
    index: usize,
    program: Source,
    problem: ProblemRef,
    bundle: Arc<Bundle>,
    outcomes: Sender<(usize, Outcome)>,
}

impl Request for Program {
    fn job(&self) -> Result<(Job, Arc<Bundle>)> {
        let task = Task::Judge { program: self.program.clone() };
        Ok((Job { problem: self.problem.clone(), task }, Arc::clone(&self.bundle)))
    }

    fn hear(&self, news: News) {
        if let News::Done { outcome, .. } = news {
            let _ = self.outcomes.send((self.index, outcome));
        }
    }
}

impl Workers for QueueWorkers {
    fn judge(&self, judge: &Judge<'_>, sources: &[&Source]) -> Result<Vec<CandidateResult>> {
        let (engine, events) = (judge.engine(), judge.engine().events());
        let contents = Contents::of(&judge.problem().root, self.workspace.as_deref())?;
        let bundle = Arc::new(contents.pack(engine.cache().root())?);
        let problem = ProblemRef::new(judge, &bundle)?;
        let (sender, outcomes) = channel();
        for (index, &source) in sources.iter().enumerate() {
            let (problem, bundle, outcomes) = (problem.clone(), bundle.clone(), sender.clone());
            let program = Program { index, program: source.clone(), problem, bundle, outcomes };
            let ticket = Ticket {
                request: Arc::new(program),
                priority: Priority::Verdict,
                owner: index.to_string(),
                language: engine.language_of(source).unwrap_or_default().to_owned(),
            };
            self.dispatcher.add(ticket, Instant::now());
        }
        let mut results = Vec::with_capacity(sources.len());
        let (mut heard, mut warned) = (Instant::now(), BTreeSet::new());
        while results.len() < sources.len() {
            check_interrupt()?;
            if let Ok((index, outcome)) = outcomes.recv_timeout(POLL) {
                results.push((index, outcome.into_result(sources[index])));
                events.advance(1);
                heard = Instant::now();
                continue;
            }
            self.dispatcher.tick(Instant::now());
            if heard.elapsed() > SILENCE {
                let troubles = self.dispatcher.status(Instant::now()).troubles();
                let new = troubles.into_iter().filter(|trouble| warned.insert(trouble.clone()));
                new.for_each(|trouble| events.warn(trouble));
            }
        }
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
