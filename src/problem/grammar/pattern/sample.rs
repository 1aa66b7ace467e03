//! Making a string that a regular expression matches.

use std::ops::RangeInclusive;

use regex_syntax::hir::{Hir, HirKind, Repetition};

use super::{class_of, lengths};

/// What the caller is asked to choose, by its number among so many options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// A character of a class, or one of several alternatives.
    Content,
    /// How a length is shared out.
    Layout,
}

pub(super) struct Sampler<'a> {
    pub choose: &'a mut dyn FnMut(Choice, usize) -> usize,
    pub text: &'a mut Vec<u8>,
}

impl Sampler<'_> {
    pub fn fill(&mut self, syntax: &Hir, length: usize) {
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.extend(&literal.0),
            HirKind::Class(_) => self.characters(syntax, 1),
            HirKind::Capture(group) => self.fill(&group.sub, length),
            HirKind::Repetition(repetition) => self.repeat(repetition, length),
            HirKind::Concat(parts) => self.share(&parts.iter().collect::<Vec<_>>(), length),
            HirKind::Alternation(options) => {
                let mut fitting: Vec<_> =
                    options.iter().filter(|option| lengths(option).contains(&length)).collect();
                if fitting.is_empty() {
                    fitting.extend(options);
                }
                if let Some(option) = fitting.get((self.choose)(Choice::Content, fitting.len())) {
                    self.fill(option, length);
                }
            }
        }
    }

    /// Keeps to printable characters where the class has some: `.` is not meant to give a NUL.
    fn characters(&mut self, class: &Hir, count: usize) {
        let Some(class) = class_of(class) else { return };
        let mut members: Vec<u8> = (b'!'..=b'~').chain([b' ']).filter(|&c| class.has(c)).collect();
        if members.is_empty() {
            members.extend((0..=u8::MAX).filter(|&byte| class.has(byte)));
        }
        for _ in 0..count {
            self.text.extend(members.get((self.choose)(Choice::Content, members.len())));
        }
    }

    fn repeat(&mut self, repetition: &Repetition, length: usize) {
        let each = lengths(&repetition.sub);
        let fewest = length.div_ceil((*each.end()).max(1));
        let most = length / (*each.start()).max(1);
        let count = self
            .between(fewest..=most)
            .min(repetition.max.map_or(usize::MAX, |max| max as usize))
            .max(repetition.min as usize);
        if matches!(repetition.sub.kind(), HirKind::Class(_)) {
            self.characters(&repetition.sub, count);
        } else {
            self.share(&vec![&*repetition.sub; count], length);
        }
    }

    /// Fills each part in turn, leaving a length that the later ones can make up.
    fn share(&mut self, parts: &[&Hir], length: usize) {
        let total = |end: fn(&RangeInclusive<usize>) -> &usize| {
            parts.iter().map(|part| (*end(&lengths(part))).min(length)).sum::<usize>()
        };
        let (mut least_later, mut most_later) =
            (total(RangeInclusive::start), total(RangeInclusive::end));
        let end = self.text.len() + length;
        for (done, part) in parts.iter().enumerate() {
            let (least, most) = lengths(part).into_inner();
            least_later -= least.min(length);
            most_later -= most.min(length);
            let left = end.saturating_sub(self.text.len());
            let fair = 2 * left.div_ceil(parts.len() - done);
            let shortest = left.saturating_sub(most_later).clamp(least, most);
            let longest = left.saturating_sub(least_later).min(most).min(fair);
            let share = self.between(shortest..=longest);
            self.fill(part, share);
        }
    }

    /// The start, if the range is empty.
    fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        match range.end().saturating_sub(*range.start()) {
            0 => *range.start(),
            width => range.start() + (self.choose)(Choice::Layout, width + 1),
        }
    }
}
