//! Shortening strings and floats, and making their characters simpler.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Shrinker;
use crate::problem::grammar::{Edit, NodeKind, Tree};
use crate::search::inputs::shrink::Step;
use crate::search::inputs::shrink::narrowing::{READABLE, lower, remove_runs};

impl Shrinker<'_, '_> {
    /// Long strings are cut however much else there is. Those of one length are cut together, since
    /// their places may correspond.
    pub(super) fn shorten_long_texts(&mut self) -> Step {
        let length =
            |tree: &Tree, id: usize| if is_text(tree, id) { tree[id].span.len() } else { 0 };
        let lengths = (0..self.tree.nodes().len()).map(|id| length(&self.tree, id));
        for long in BTreeSet::from_iter(lengths).into_iter().rev().take(4) {
            let base = Rc::clone(&self.tree);
            let ids: Vec<_> =
                (0..base.nodes().len()).filter(|&id| length(&base, id) == long).collect();
            if long <= 1 || (long <= READABLE && ids.len() != 2) {
                continue;
            }
            let mut places = Vec::from_iter(0..long);
            remove_runs(long, 1, |run| {
                let fewer = [&places[..run.start], &places[run.end..]].concat();
                let mut edit = Edit::default();
                for &id in &ids {
                    edit.replace(id, Vec::from_iter(fewer.iter().map(|&at| base.text_of(id)[at])));
                }
                let kept = self.attempt(&base, &edit)?;
                if kept {
                    places = fewer;
                }
                Ok(kept)
            })?;
        }
        Ok(())
    }

    pub(super) fn shorten_text(&mut self, id: usize) -> Step {
        if !is_text(&self.tree, id) {
            return Ok(());
        }
        let base = Rc::clone(&self.tree);
        let mut text = base.text_of(id).to_vec();
        let mut replace = |text: &mut Vec<u8>, shorter: Vec<u8>| {
            let mut edit = Edit::default();
            edit.replace(id, shorter.as_slice());
            let kept = self.attempt(&base, &edit)?;
            if kept {
                *text = shorter;
            }
            Ok(kept)
        };
        remove_runs(text.len(), 0, |run| {
            let shorter = [&text[..run.start], &text[run.end..]].concat();
            replace(&mut text, shorter)
        })?;
        // Palindromes and balanced brackets lose their characters only in pairs.
        let mut trim = |from: usize, to: usize, text: &mut Vec<u8>| {
            let shorter = [&text[..from], &text[from + 1..to], &text[to + 1..]].concat();
            replace(text, shorter)
        };
        while text.len() > 2 && trim(0, text.len() - 1, &mut text)? {}
        for at in (1..text.len().min(READABLE)).rev() {
            if at < text.len() {
                trim(at - 1, at, &mut text)?;
            }
        }
        Ok(())
    }

    /// First every occurrence of a character at once, then each on its own.
    pub(super) fn lower_characters(&mut self) -> Step {
        let alphabet: BTreeSet<u8> = places(&self.tree).map(|(.., byte)| byte).collect();
        let Some(&least) = alphabet.first() else { return Ok(()) };
        for byte in alphabet {
            let same: Vec<_> = places(&self.tree).filter(|place| place.2 == byte).collect();
            self.lower_places(&same, least)?;
        }
        if places(&self.tree).count() <= READABLE {
            for nth in 0..READABLE {
                let single = places(&self.tree).nth(nth);
                self.lower_places(single.as_slice(), least)?;
            }
        }
        Ok(())
    }

    /// Letters and digits fall towards the first of their kind, anything else towards `least`.
    fn lower_places(&mut self, chosen: &[Place], least: u8) -> Step {
        let Some(&(.., byte)) = chosen.first() else { return Ok(()) };
        let simplest = match byte {
            b'a'..=b'z' => b'a',
            b'A'..=b'Z' => b'A',
            b'0'..=b'9' => b'0',
            _ => least,
        };
        let base = Rc::clone(&self.tree);
        lower(byte.into(), simplest.into(), |new| {
            let mut edit = Edit::default();
            for field in chosen.chunk_by(|a, b| a.0 == b.0) {
                let id = field[0].0;
                let mut text = base.text_of(id).to_vec();
                field.iter().for_each(|&(_, at, _)| text[at] = new as u8);
                edit.replace(id, text);
            }
            self.attempt(&base, &edit)
        })
    }
}

/// A character: its field, its place in that, and itself.
type Place = (usize, usize, u8);

fn is_text(tree: &Tree, id: usize) -> bool {
    matches!(tree[id].kind, NodeKind::Text | NodeKind::Number)
}

fn places(tree: &Tree) -> impl Iterator<Item = Place> {
    let fields = (0..tree.nodes().len()).filter(|&id| is_text(tree, id));
    fields.flat_map(|id| tree.text_of(id).iter().enumerate().map(move |(at, &byte)| (id, at, byte)))
}
