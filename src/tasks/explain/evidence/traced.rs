//! One run of a program, statement by statement.

use crate::base::Result;
use crate::code::probes::notes::Note;
use crate::code::probes::trace::{self, Site};
use crate::code::syntax::{Node, Tree};
use crate::problem::Case;
use crate::tasks::explain::failure::Failure;
use crate::tasks::explain::runner::{Probed, Runner};

/// Something that a run shows.
pub(super) struct Clue {
    /// `None` if it is true but seldom near the mistake.
    pub line: Option<usize>,
    pub words: String,
}

pub(super) struct Traced<'t> {
    pub tree: &'t Tree,
    pub sites: Vec<Site<'t>>,
    /// The statements in the order in which they ran, up to the first that went unnoted.
    pub steps: Vec<(Site<'t>, Note)>,
    /// Whether the steps are all of the run.
    pub is_complete: bool,
    pub failure: Option<Failure>,
}

impl<'t> Traced<'t> {
    pub fn of(program: &Runner, tree: &'t Tree, case: &Case) -> Result<Self> {
        let (file, sites) = trace::tracing(tree);
        let tracing = program.beside(program.source.with_file(file));
        let Probed { failure, notes } =
            tracing.probe(program.quickest()?, case, program.limits.time)?;
        let mut passes = vec![0; sites.len()];
        let step = |note: Note| {
            let count = passes.get_mut(note.site).filter(|count| **count + 1 < trace::DENSE)?;
            *count += 1;
            Some((sites[note.site], note))
        };
        let noted = notes.len();
        let steps: Vec<_> = notes.into_iter().map_while(step).collect();
        Ok(Self { tree, is_complete: noted > 0 && steps.len() == noted, sites, steps, failure })
    }

    /// Whether a statement inside `node` ran.
    pub fn ran(&self, node: Node) -> bool {
        self.steps.iter().any(|(site, _)| node.holds(site.statement))
    }
}
