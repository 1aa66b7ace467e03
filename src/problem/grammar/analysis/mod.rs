//! What a grammar's commands mean to one another, for making and shrinking inputs.
//!
//! All of it is guidance. A wrong guess costs an attempt, since what is written is validated.

mod flow;
mod hints;
mod scenario_loop;

use std::collections::BTreeSet;

use flow::Flow;
pub(super) use hints::Hint;
pub(super) use scenario_loop::Ending;

use super::syntax::{Comparison, Expr, Field, Kind, Loop, Name, Program, Repeat, Site, Test};

/// What a field's value, a string's length or a `WHILE`'s number of rounds does to the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It says how many scenarios there are, each with a size of its own.
    Scenarios,
    /// It says how long some part is.
    Count,
    /// It limits other values, like a board's side.
    Bound,
    /// It is the least that its own next value can be, as in a sorted list.
    Rising,
    Value,
}

#[derive(Debug)]
pub(super) struct Analysis {
    pub flow: Flow,
    pub scenario_loop: Option<(Site, Ending)>,
    /// The arrays of each `UNIQUE` that is asserted.
    pub unique: Vec<Vec<Name>>,
    /// These three are by site.
    hints: Vec<Vec<Hint>>,
    shaped_by: Vec<BTreeSet<Name>>,
    roles: Vec<Role>,
    /// The variables that shape any command but their own.
    shaping: BTreeSet<Name>,
    /// Whether any command has [`Role::Scenarios`].
    has_scenarios: bool,
}

impl Analysis {
    pub fn of(program: &Program) -> Self {
        let flow = Flow::of(program);
        let hints: Vec<_> = program.sites().map(|(site, _)| hints::hints(program, site)).collect();
        let shaped_by: Vec<_> = (program.sites().zip(&hints))
            .map(|((_, kind), hints)| flow.closure(shaping_names(kind, hints)))
            .collect();
        let shaping = program.sites().zip(&shaped_by).flat_map(|((_, kind), names)| {
            names.iter().copied().filter(|name| !kind.assigned().contains(name))
        });
        let mut analysis = Self {
            scenario_loop: scenario_loop::find(program, &flow),
            unique: asserted_unique(program),
            shaping: shaping.collect(),
            roles: Vec::new(),
            has_scenarios: false,
            flow,
            hints,
            shaped_by,
        };
        analysis.roles = analysis.find_roles(program);
        analysis.has_scenarios = analysis.roles.contains(&Role::Scenarios);
        analysis
    }

    pub fn hints(&self, site: Site) -> &[Hint] {
        &self.hints[site.0]
    }

    pub fn role(&self, site: Site) -> Role {
        self.roles[site.0]
    }

    pub fn has_scenarios(&self) -> bool {
        self.has_scenarios
    }

    /// Whether the count, bounds or length of the command at `site` come from `name`.
    pub fn is_shaped_by(&self, site: Site, name: Name) -> bool {
        self.shaped_by[site.0].contains(&name)
    }

    pub fn shapes_anything(&self, name: Name) -> bool {
        self.shaping.contains(&name)
    }

    fn find_roles(&self, program: &Program) -> Vec<Role> {
        let (mut counts, mut bounds) = (BTreeSet::new(), BTreeSet::new());
        for (site, kind) in program.sites() {
            match kind {
                Kind::Loop(Loop { repeat: Repeat::Times(_), .. })
                | Kind::Field(Field::Regex(_), _) => counts.extend(&self.shaped_by[site.0]),
                Kind::Field(Field::Integer { high, .. }, _) => {
                    bounds.extend(self.flow.closure(high.names()));
                }
                _ => {}
            }
        }
        let role = |(site, kind): (Site, &Kind)| {
            let among =
                |names: &BTreeSet<_>| kind.target().is_some_and(|t| names.contains(&t.name));
            match kind {
                Kind::Loop(Loop { repeat: Repeat::While(_), .. }) => Role::Count,
                // A short code such as `e4` or `yes` is a value, not a string with a size.
                Kind::Field(Field::Regex(pattern), _) if *pattern.lengths().end() > 8 => {
                    Role::Count
                }
                Kind::Field(Field::ComputedRegex(_), _) => Role::Count,
                Kind::Field(Field::Integer { .. }, _) if among(&counts) => Role::Count,
                Kind::Field(Field::Integer { low, .. }, _)
                    if among(&self.flow.closure(floors(low, self.hints(site)))) =>
                {
                    Role::Rising
                }
                Kind::Field(..) if among(&bounds) && self.is_free(site, kind) => Role::Bound,
                _ => Role::Value,
            }
        };
        let mut roles: Vec<_> = program.sites().map(role).collect();
        if let Some((site, ending)) = self.scenario_loop
            && program
                .within(site)
                .any(|(inner, _)| matches!(roles[inner.0], Role::Count | Role::Bound))
        {
            let counter = if let Ending::Count(count) = ending { count } else { site };
            roles[counter.0] = Role::Scenarios;
        }
        roles
    }

    /// Whether nothing limits a field but constants and its own earlier values.
    fn is_free(&self, site: Site, kind: &Kind) -> bool {
        let names = &self.shaped_by[site.0];
        names.is_empty() || kind.target().is_some_and(|target| names.contains(&target.name))
    }
}

fn shaping_names(kind: &Kind, hints: &[Hint]) -> Vec<Name> {
    let hinted = hints.iter().flat_map(|hint| match hint {
        Hint::Value(_, bound) | Hint::Length(_, bound) => bound.names(),
        Hint::Among(_) => Vec::new(),
    });
    match kind {
        Kind::Field(..) | Kind::Loop(_) => kind.mentioned().into_iter().chain(hinted).collect(),
        _ => Vec::new(),
    }
}

fn asserted_unique(program: &Program) -> Vec<Vec<Name>> {
    let groups = program.assertions().filter_map(|test| match test {
        Test::Unique(names) => Some(names.clone()),
        _ => None,
    });
    groups.collect()
}

/// The variables in the lower bounds of an integer, asserted ones included.
fn floors(low: &Expr, hints: &[Hint]) -> Vec<Name> {
    let asserted = hints.iter().flat_map(|hint| match hint {
        Hint::Value(Comparison::Greater | Comparison::AtLeast, floor) => floor.names(),
        _ => Vec::new(),
    });
    asserted.chain(low.names()).collect()
}
