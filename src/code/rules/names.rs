//! Finding where a file uses a name of the library's, however its imports let it spell that.
//!
//! Names are read from tokens and not from the tree, which has no structure inside a macro.

use super::declarations::Declarations;
use super::feature::Name;
use super::imports::{Imports, is_imported};
use super::unit::{Sighting, Token, Unit};

/// The first line of `unit` that uses `name`.
pub(super) fn first_use(name: &Name, unit: &Unit, own: &Declarations) -> Option<Sighting> {
    let search = Search { name, unit, own, imports: Imports::of(unit) };
    let imported = search.imports.named.iter().filter(|(path, _)| search.is_in_import(path));
    let tokens = unit.tokens();
    let written = chains(&tokens).into_iter().filter_map(|chain| search.line_in(&chain));
    imported.map(|&(_, line)| line).chain(written).min().map(|line| unit.sighting(line))
}

/// Names joined by dots, arrows or `::`.
struct Chain<'a> {
    links: Vec<Token<'a>>,
    /// Whether it goes on from some other expression, as `sort` does in `rows[0].sort`.
    has_receiver: bool,
}

fn chains<'a>(tokens: &[Token<'a>]) -> Vec<Chain<'a>> {
    let mut chains: Vec<Chain> = Vec::new();
    for (at, &token) in tokens.iter().enumerate().filter(|(_, token)| token.is_name()) {
        let before = |steps: usize| at.checked_sub(steps).map(|index| tokens[index]);
        let joint = before(1).filter(|&mark| is_joint(mark)).map(Token::text);
        match chains.last_mut() {
            Some(chain) if joint.is_some() && before(2).is_some_and(Token::is_name) => {
                chain.links.push(token);
            }
            _ => {
                let is_global = joint == Some("::") && before(2).is_none_or(|it| it.text() != ">");
                let has_receiver = joint.is_some() && !is_global;
                chains.push(Chain { links: vec![token], has_receiver });
            }
        }
    }
    chains
}

/// An arrow also stands before a lambda's body or a return type, where it joins nothing.
fn is_joint(mark: Token) -> bool {
    match mark.text() {
        "." | "::" => true,
        "->" => mark.node.parent().is_some_and(|outer| outer.is(&["field_expression"])),
        _ => false,
    }
}

struct Search<'a> {
    name: &'a Name,
    unit: &'a Unit,
    own: &'a Declarations<'a>,
    imports: Imports<'a>,
}

impl Search<'_> {
    fn is_in_import(&self, path: &[&str]) -> bool {
        !self.name.is_member && !self.is_own_path(path) && self.starts_in(path).next().is_some()
    }

    fn is_own_path(&self, path: &[&str]) -> bool {
        path.first().is_some_and(|&top| {
            matches!(top, "crate" | "super") || self.own.has_module(top) && path.len() > 1
        })
    }

    /// Where in `path` the name's parts stand in a row.
    fn starts_in<'p>(&'p self, path: &'p [&str]) -> impl Iterator<Item = usize> + 'p {
        let windows = path.windows(self.name.parts.len()).enumerate();
        windows.filter(|(_, window)| *window == self.name.parts).map(|(start, _)| start)
    }

    fn line_in(&self, chain: &Chain) -> Option<usize> {
        let head = chain.links[0];
        let written: Vec<_> = chain.links.iter().map(|link| link.text()).collect();
        let is_label = head.node.parent().is_some_and(|outer| outer.is(&["keyword_argument"]))
            && head.node.role() == "name"
            || head.node.is(&["statement_identifier"]);
        let alias = self.imports.aliases.get(head.text()).filter(|_| !chain.has_receiver);
        let last = self.name.parts.last()?;
        if is_label || alias.is_none() && !written.contains(&&**last) || is_imported(head.node) {
            return None;
        }
        let is_head_own = chain.has_receiver
            || matches!(head.text(), "self" | "Self")
            || alias.is_some_and(|path| self.is_own_path(path))
            || self.own.has_module(head.text()) && written.len() > 1
            || self.own.covers(head.node, self.unit);
        if is_head_own {
            return self.foreign_member(chain);
        }
        // Each way to write it in full: the parts that were left out, then those that are there.
        let mut prefixes = vec![&[][..]];
        match alias {
            Some(path) => prefixes = vec![&path[..path.len().saturating_sub(1)]],
            None => prefixes.extend(self.imports.open.iter().map(Vec::as_slice)),
        }
        let first = alias.and_then(|path| path.last().copied()).unwrap_or(head.text());
        let is_from_own_module = alias.is_none()
            && self.own.has(first)
            && self.imports.open.iter().any(|open| open.iter().any(|it| self.own.has_module(it)));
        prefixes.into_iter().filter(|_| !is_from_own_module).find_map(|prefix| {
            let full = [prefix, &[first], &written[1..]].concat();
            self.starts_in(&full).find_map(|start| {
                let end = (start + self.name.parts.len() - 1).checked_sub(prefix.len())?;
                (end > 0 || !self.name.is_member).then(|| chain.links[end].line)
            })
        })
    }

    /// The receiver's type is not known, so a member counts unless the program declares one so named.
    fn foreign_member(&self, chain: &Chain) -> Option<usize> {
        let [wanted] = &self.name.parts[..] else { return None };
        let is_in_module = self.own.has_module(chain.links[0].text()) && self.own.has(wanted);
        let mut members = chain.links.iter().skip(usize::from(!chain.has_receiver));
        let found = members.find(|link| link.text() == wanted)?;
        (!self.own.has_member(wanted) && !is_in_module).then_some(found.line)
    }
}
