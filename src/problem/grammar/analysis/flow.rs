//! Which variables, and so which fields, a command depends on.

use std::collections::BTreeSet;

use crate::problem::grammar::syntax::{Kind, Loop, Name, Program, Repeat, Site};

#[derive(Debug)]
pub(crate) struct Flow {
    /// By name: the variables that a `SET` or a loop computes it from.
    sources: Vec<Vec<Name>>,
    /// By name: the commands that assign it.
    assigners: Vec<Vec<Site>>,
}

impl Flow {
    pub fn of(program: &Program) -> Self {
        let names = program.names.len();
        let mut flow =
            Self { sources: vec![Vec::new(); names], assigners: vec![Vec::new(); names] };
        for (site, kind) in program.sites() {
            for name in kind.assigned() {
                flow.assigners[name.0].push(site);
            }
            match kind {
                Kind::Set(pairs) => {
                    pairs
                        .iter()
                        .for_each(|(to, from)| flow.sources[to.name.0].extend(from.names()));
                }
                Kind::Loop(Loop { counter: Some(to), repeat: Repeat::Times(count), .. }) => {
                    flow.sources[to.name.0].extend(count.names());
                }
                _ => {}
            }
        }
        flow
    }

    /// These variables, and all that they are computed from.
    pub fn closure(&self, mut pending: Vec<Name>) -> BTreeSet<Name> {
        let mut found = BTreeSet::new();
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending.extend(&self.sources[name.0]);
            }
        }
        found
    }

    /// The commands that assign what the one at `site` depends on.
    pub fn inputs(&self, program: &Program, site: Site) -> BTreeSet<Site> {
        let names = self.closure(program[site].kind.mentioned());
        names.into_iter().flat_map(|name| &self.assigners[name.0]).copied().collect()
    }

    /// The choices that decide how often a loop repeats. An open `WHILE` is a choice itself.
    pub fn controls(&self, program: &Program, site: Site) -> BTreeSet<Site> {
        match &program[site].kind {
            Kind::Loop(Loop { repeat: Repeat::Times(_), .. }) => self.inputs(program, site),
            Kind::Loop(_) => [site].into(),
            _ => BTreeSet::new(),
        }
    }

    /// The choices that can make a command fail: its inputs, and the counts of the loops that
    /// gather them.
    pub fn suspects(&self, program: &Program, site: Site) -> BTreeSet<Site> {
        let mut suspects = self.inputs(program, site);
        let loops: BTreeSet<_> = suspects.iter().flat_map(|&input| program.around(input)).collect();
        suspects.extend(loops.into_iter().flat_map(|outer| self.controls(program, outer)));
        suspects
    }
}
