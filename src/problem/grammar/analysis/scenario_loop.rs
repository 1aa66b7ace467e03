//! Recognising a grammar whose input is a series of scenarios.

use super::Flow;
use crate::problem::grammar::syntax::{Field, Kind, Loop, Name, Program, Repeat, Site};

/// How a program knows when the scenarios end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The field at this site says how many there are.
    Count(Site),
    /// The input ends, or fixed text follows.
    Lookahead,
    /// This variable, read on each scenario's first line, has a special value.
    Sentinel(Name),
}

/// The one outermost loop that holds all of the input's data.
pub(super) fn find(program: &Program, flow: &Flow) -> Option<(Site, Ending)> {
    let mut holders = program.top.iter().filter(|&&site| program.within(site).any(is_data));
    let (&site, None) = (holders.next()?, holders.next()) else { return None };
    let Kind::Loop(Loop { repeat, .. }) = &program[site].kind else { return None };
    let outside: Vec<_> =
        program.top.iter().filter(|&&top| is_data((top, &program[top].kind))).collect();
    let inputs = flow.inputs(program, site);
    let ending = match (repeat, outside.as_slice()) {
        (Repeat::Times(_), &[&count]) if inputs.contains(&count) => {
            // The `n` of an n by n table is more than a count.
            let mut inner = program.within(site).map(|(_, kind)| kind);
            let name = program[count].kind.target()?.name;
            inner.all(|kind| !kind.mentioned().contains(&name)).then_some(Ending::Count(count))?
        }
        (Repeat::While(test), []) if test.looks_ahead() => Ending::Lookahead,
        (Repeat::While(_), _) => {
            let inner: Vec<_> = program.within(site).filter(|&command| is_data(command)).collect();
            let name = inner.iter().find(|(field, _)| inputs.contains(field))?.1.target()?.name;
            // Whatever is read before the loop must be the first scenario's header.
            let read_again = |first: &&Site| {
                let target = program[**first].kind.target();
                target.is_some() && inner.iter().any(|(_, kind)| kind.target() == target)
            };
            outside.iter().all(read_again).then_some(Ending::Sentinel(name))?
        }
        _ => return None,
    };
    Some((site, ending))
}

/// Whether it is a field that can vary, unlike `INT(0, 0)`.
fn is_data((_, kind): (Site, &Kind)) -> bool {
    match kind {
        Kind::Field(Field::Integer { low, high }, _) => low != high,
        _ => matches!(kind, Kind::Field(..)),
    }
}
