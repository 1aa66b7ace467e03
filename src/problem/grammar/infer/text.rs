//! Writing a layout, and what the cases show of it, as a grammar that a teacher can correct.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Facts, Kind};
use super::layout::{Column, Count, Part, Repeat, Samples, Until};
use super::words;

pub(super) fn grammar(parts: &[Part], samples: &Samples, reference: &str) -> String {
    let mut writer = Writer::new(parts, samples, reference);
    // Only a first writing shows which fields later assertions need as arrays.
    writer.block(parts, &mut Scope::default());
    writer.text.clear();
    writer.block(parts, &mut Scope::default());
    writer.break_line(0);
    writer.text
}

struct Writer<'s> {
    facts: BTreeMap<Column, Facts<'s>>,
    names: BTreeMap<Column, String>,
    /// The fields that say how long a list is.
    counts: BTreeSet<Column>,
    /// The fields that are kept for every round of their loop.
    arrays: BTreeSet<Column>,
    text: String,
}

/// What a command can refer to.
#[derive(Clone, Default)]
struct Scope<'p> {
    /// The loops around it, outermost first.
    loops: Vec<&'p Repeat>,
    /// The fields and open loops before it, each with the expression for its value.
    values: Vec<(Column, String)>,
    /// The fields of the lists that have ended.
    lists: Vec<Column>,
    /// Whether some rounds of the innermost loop do not get here.
    is_conditional: bool,
    indent: usize,
}

impl<'s> Writer<'s> {
    fn new(parts: &[Part], samples: &'s Samples, reference: &str) -> Self {
        let mut all = Vec::new();
        parts.iter().for_each(|part| part.walk(&mut |part| all.push(part)));
        let counts = all.iter().filter_map(|part| match part {
            Part::Repeat(Repeat { until: Until::Count(count), .. }) => {
                Some([Some(count.field), count.times])
            }
            _ => None,
        });
        let counts: BTreeSet<_> = counts.flatten().flatten().collect();
        let mut letters = ["nmkq", "abcdefgh", "ijl", "w"].map(|letters| letters.chars());
        let (mut facts, mut names) = (BTreeMap::new(), BTreeMap::new());
        for part in &all {
            let (column, family) = match **part {
                Part::Text(_) => continue,
                Part::Field(column, _) => {
                    facts.insert(column, Facts::of_field(samples, column, reference));
                    (column, usize::from(!counts.contains(&column)))
                }
                Part::Repeat(Repeat { column, .. }) => {
                    facts.insert(column, Facts::of_loop(samples, column));
                    (column, 2)
                }
                Part::Choice(column, _) => (column, 3),
            };
            let name = letters[family].next().map_or_else(|| format!("v{column}"), String::from);
            names.insert(column, name);
        }
        Self { facts, names, counts, arrays: BTreeSet::new(), text: String::new() }
    }

    fn is_count(&self, column: Column) -> bool {
        self.counts.contains(&column)
    }

    fn put(&mut self, command: impl AsRef<str>, indent: usize) {
        let starts_line = self.text.is_empty() || self.text.ends_with('\n');
        self.text += &if starts_line { "  ".repeat(indent) } else { " ".into() };
        self.text += command.as_ref();
    }

    /// Ends the line, if it is longer than `allowed`.
    fn break_line(&mut self, allowed: usize) {
        if self.text.rsplit('\n').next().is_some_and(|line| line.len() > allowed) {
            self.text.push('\n');
        }
    }

    fn put_line(&mut self, command: impl AsRef<str>, indent: usize) {
        self.break_line(0);
        self.put(command, indent);
        self.break_line(0);
    }

    fn assert(&mut self, tests: &[String], indent: usize) {
        if !tests.is_empty() {
            self.put(format!("ASSERT({})", tests.join(" && ")), indent);
        }
    }

    fn block<'p>(&mut self, parts: &'p [Part], scope: &mut Scope<'p>) {
        for part in parts {
            match part {
                Part::Text(text) => {
                    self.put(literal(text), scope.indent);
                    self.break_line(if text == "\n" { 0 } else { 60 });
                }
                Part::Field(column, _) => self.field(*column, scope),
                Part::Repeat(repeat) => self.repeat(repeat, scope),
                Part::Choice(column, arms) => {
                    let name = self.names[column].clone();
                    let keys = quoted(&words::one_of(arms.iter().map(|(key, _)| key.as_str())));
                    self.put(format!("REGEX({keys}, {name})"), scope.indent);
                    for (key, parts) in arms.iter().filter(|(_, parts)| !parts.is_empty()) {
                        self.put_line(format!("IF({name} == {})", quoted(key)), scope.indent);
                        let indent = scope.indent + 1;
                        self.block(
                            parts,
                            &mut Scope { is_conditional: true, indent, ..scope.clone() },
                        );
                        self.put_line("END", scope.indent);
                    }
                }
            }
        }
    }

    fn field(&mut self, column: Column, scope: &mut Scope) {
        if let Some(command) = self.table_cell(column, scope) {
            return self.put(command, scope.indent);
        }
        let (facts, name) = (&self.facts[&column], &self.names[&column]);
        let round = scope.loops.last().map(|repeat| &self.names[&repeat.column]);
        let round = round.filter(|_| !scope.is_conditional);
        let order = round.zip(facts.order());
        let variable = match round {
            Some(i) if order.is_some() || self.arrays.contains(&column) => format!("{name}[{i}]"),
            _ => name.clone(),
        };
        let Facts { low, high, .. } = facts;
        let (mut tests, size) = (Vec::new(), size(facts, &variable));
        let command = match &facts.kind {
            Kind::Float(fewest, most) => {
                format!("FLOATP({low}, {high}, {fewest}, {most}, {variable}, FIXED)")
            }
            Kind::Word(pattern) => {
                tests.extend(
                    pattern.needs_limits.then(|| format!("{size} >= {low} && {size} <= {high}")),
                );
                format!("REGEX({}, {variable})", quoted(&pattern.regex))
            }
            _ => format!("INT({low}, {high}, {variable})"),
        };
        tests.extend(self.relations(column, &size, scope));
        tests.extend(facts.avoids_zero().then(|| format!("{variable} != 0")));
        if let Some(is_even) = facts.is_always_even() {
            tests.push(format!("{variable} % 2 {} 0", if is_even { "==" } else { "!=" }));
        }
        let is_varied =
            |list: &&Column| facts.low < facts.high || self.facts[list].low < self.facts[list].high;
        let home =
            scope.lists.iter().filter(is_varied).find(|list| facts.is_among(&self.facts[list]));
        tests.extend(home.map(|list| format!("INARRAY({variable}, {})", self.names[list])));
        let sorted = order.map(|(i, order)| {
            format!("IF({i} > 0) ASSERT({variable} {order} {name}[{i} - 1]) END")
        });
        self.arrays.extend(home);
        self.put(command, scope.indent);
        self.assert(&tests, scope.indent);
        sorted.into_iter().for_each(|command| self.put(command, scope.indent));
        scope.values.push((column, variable));
    }

    fn relations(&self, column: Column, own_size: &str, scope: &Scope) -> Vec<String> {
        let facts = &self.facts[&column];
        let comparable = scope
            .values
            .iter()
            .filter(|(earlier, _)| facts.is_comparable() && self.facts[earlier].is_comparable());
        let related = comparable.filter_map(|(earlier, variable)| {
            let other = &self.facts[earlier];
            let other_size = size(other, variable);
            match facts.excess_over(other) {
                Some(excess) => Some(format!("{own_size} == {}", sum(other_size, excess))),
                None => {
                    let unequal =
                        || (!self.is_count(*earlier) && facts.avoids(other)).then_some("!=");
                    let relation = facts.relation_to(other).or_else(unequal)?;
                    Some(format!("{own_size} {relation} {other_size}"))
                }
            }
        });
        related.collect()
    }

    /// The command for the field of a square table that is symmetric, or zero on its diagonal.
    fn table_cell(&self, column: Column, scope: &Scope) -> Option<String> {
        let (facts, name) = (&self.facts[&column], &self.names[&column]);
        let [.., rows, cells] = scope.loops[..] else { return None };
        let is_square = rows.until == cells.until && matches!(rows.until, Until::Count(_));
        if !(is_square
            && matches!(facts.kind, Kind::Integer)
            && cells.body.len() == 1
            && rows.body.len() == 1)
        {
            return None;
        }
        let (i, j) = (&self.names[&rows.column], &self.names[&cells.column]);
        let (is_symmetric, is_hollow) = facts.symmetry();
        let mut command = format!("INT({}, {}, {name}[{i}, {j}])", facts.low, facts.high);
        if is_hollow {
            command = format!("IF({j} == {i}) INT(0, 0) ELSE {command} END");
        }
        if is_symmetric {
            let twin = format!("{name}[{j}, {i}]");
            command = format!("IF({j} < {i}) INT({twin}, {twin}) ELSE {command} END");
        }
        (is_symmetric || is_hollow).then_some(command)
    }

    fn repeat<'p>(&mut self, repeat: &'p Repeat, scope: &mut Scope<'p>) {
        let (indent, counter) = (scope.indent, self.names[&repeat.column].clone());
        let fields = Vec::from_iter(repeat.body.iter().filter_map(|part| match part {
            Part::Field(column, _) => Some(*column),
            _ => None,
        }));
        let vertices = self.vertex_count(&fields, scope);
        let mut after = self.unique_tests(&fields, vertices.is_some());
        let kept = self.listed(fields.iter().filter(|field| self.arrays.contains(field)));
        if !kept.is_empty() && !scope.loops.is_empty() {
            self.put_line(format!("UNSET({kept})"), indent);
        }
        let (keyword, limit) = match repeat.until {
            Until::Count(count) => ("REPI", count_text(count, scope)),
            Until::Next(end) => ("WHILEI", format!("!MATCH({})", quoted(&end.to_string()))),
            Until::End => ("WHILEI", "!ISEOF".into()),
        };
        let separator = match repeat.separator {
            "" => String::new(),
            separator => format!(", {}", literal(separator)),
        };
        self.put_line(format!("{keyword}({counter}, {limit}{separator})"), indent);
        let mut inner = Scope { is_conditional: false, indent: indent + 1, ..scope.clone() };
        inner.loops.push(repeat);
        self.block(&repeat.body, &mut inner);
        self.break_line(0);
        self.put("END", indent);
        if keyword == "WHILEI" {
            let facts = &self.facts[&repeat.column];
            after.extend((!facts.has_size(0)).then(|| format!("{counter} >= {}", facts.low)));
            after.push(format!("{counter} <= {}", facts.high));
            // In Python, `(5)` is no tuple.
            let is_tuple = repeat.until == Until::Next(')') && !facts.has_size(1);
            after.extend(is_tuple.then(|| format!("{counter} != 1")));
            after.extend(self.relations(repeat.column, &counter, scope));
            scope.values.push((repeat.column, counter.clone()));
        }
        self.assert(&after, indent);
        if repeat.fills_line {
            let may_be_empty = self.facts[&repeat.column].has_size(0);
            self.put(
                if may_be_empty {
                    format!("IF({limit} > 0) NEWLINE END")
                } else {
                    "NEWLINE".into()
                },
                indent,
            );
        }
        self.break_line(0);
        if let (Some((count, variable)), &[from, to, ..]) = (vertices, &fields[..])
            && self.facts[&from].connects(&self.facts[&to], &self.facts[&count])
        {
            self.arrays.extend([from, to]);
            let check = connectedness(&self.names[&from], &self.names[&to], &counter, &variable);
            check.lines().for_each(|line| self.put_line(line, indent));
        }
        scope.lists.extend(fields);
    }

    /// If a loop's first two fields look like the ends of an edge, the field that counts the vertices.
    fn vertex_count(&self, fields: &[Column], scope: &Scope) -> Option<(Column, String)> {
        let ends = fields.first_chunk::<2>()?.map(|end| &self.facts[&end]);
        let limits = |count: &Facts| {
            let is_vertex = |end: &&Facts| {
                matches!(end.kind, Kind::Integer)
                    && end.low.whole() >= 0
                    && matches!(end.relation_to(count), Some("<" | "<="))
            };
            matches!(count.kind, Kind::Integer) && ends.iter().all(is_vertex)
        };
        scope.values.iter().find(|(column, _)| limits(&self.facts[column])).cloned()
    }

    fn unique_tests(&mut self, fields: &[Column], are_edges: bool) -> Vec<String> {
        let is_strict = |facts: &Facts| matches!(facts.order(), Some("<" | ">"));
        let unique = fields
            .iter()
            .filter(|field| self.facts[field].is_unique(None) && !is_strict(&self.facts[field]));
        let mut groups: Vec<_> = unique.filter(|_| !are_edges).map(|&field| vec![field]).collect();
        if let (true, &[first, second, ..]) = (groups.is_empty(), fields)
            && self.facts[&first].is_unique(Some(&self.facts[&second]))
        {
            groups.push(vec![first, second]);
        }
        self.arrays.extend(groups.iter().flatten());
        groups.iter().map(|group| format!("UNIQUE({})", self.listed(group.iter()))).collect()
    }

    fn listed<'a>(&self, columns: impl Iterator<Item = &'a Column>) -> String {
        columns.map(|column| self.names[column].as_str()).collect::<Vec<_>>().join(", ")
    }
}

/// Commands that count the edges which join two parts of a graph, by union and find.
fn connectedness(from: &str, to: &str, edges: &str, vertices: &str) -> String {
    format!(
        "# The edges connect all the vertices.
SET(joins = 0) REPI(x, {vertices} + 1) SET(up[x] = x) END
REPI(z, {edges})
  SET(x = {from}[z], y = {to}[z])
  WHILE(up[x] != x) SET(up[x] = up[up[x]]) SET(x = up[x]) END
  WHILE(up[y] != y) SET(up[y] = up[up[y]]) SET(y = up[y]) END
  IF(x != y) SET(up[x] = y, joins = joins + 1) END
END
ASSERT(joins == {vertices} - 1)"
    )
}

/// The expression for what [`Facts::relation_to`] compares.
fn size(facts: &Facts, variable: &str) -> String {
    match facts.kind {
        Kind::Word(_) => format!("STRLEN({variable})"),
        _ => variable.into(),
    }
}

fn count_text(count: Count, scope: &Scope) -> String {
    let factors = [Some(count.field), count.times].into_iter().flatten();
    let variable = |column| scope.values.iter().find(|it| it.0 == column).map(|it| it.1.as_str());
    let product = factors.filter_map(variable).collect::<Vec<_>>().join(" * ");
    sum(product, count.plus.into())
}

fn sum(term: String, constant: i128) -> String {
    match constant {
        0 => term,
        1.. => format!("{term} + {constant}"),
        _ => format!("{term} - {}", -constant),
    }
}

fn literal(text: &str) -> String {
    match text {
        " " => "SPACE".into(),
        "\n" => "NEWLINE".into(),
        _ => format!("STRING({})", quoted(text)),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}
