//! The texts that a program prints, as characters and the holes that values go into.

use regex::regex;

use super::statement_of;
use crate::code::syntax::{Edit, Language, Node};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Character(char),
    /// As written: `%5.2f` or `{total}`.
    Hole(String),
}

impl Piece {
    pub fn all_of(text: &str) -> Vec<Self> {
        text.chars().map(Self::Character).collect()
    }

    pub fn is_hole(&self) -> bool {
        matches!(self, Self::Hole(_))
    }
}

/// How a literal marks its holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holes {
    None,
    Percent,
    Braces,
}

/// A string or a character in the source.
#[derive(Clone)]
pub(crate) struct Literal<'t> {
    pub node: Node<'t>,
    pub pieces: Vec<Piece>,
    /// The call that it is an argument of, if any.
    pub call: Option<Node<'t>>,
    /// With any prefix, such as Python's `f`.
    opening: &'t str,
    holes: Holes,
}

/// Whether a statement's whole job is to print.
pub(crate) fn is_print(statement: Node) -> bool {
    regex!(r"^(?-u)(?:std::|System\.|sys\.)?(?:cout\b|(?:f?printf?|println|f?puts|putchar|f?putc|write(?:ln)?!?|\w*out\.(?:print\w*|write|format))!?\s*\()")
        .is_match(statement.text())
}

impl<'t> Literal<'t> {
    /// `None` also for raw and long strings, and for those with unusual escapes.
    pub(super) fn of(node: Node<'t>) -> Option<Self> {
        let is_literal =
            node.is(&["string_literal", "string", "char_literal", "character_literal"]);
        statement_of(node).filter(|_| is_literal)?;
        let parts = regex!(r#"^([fF]?["'])(.*)["']$"#).captures(node.text())?;
        let (opening, body) = (parts.get(1)?.as_str(), parts.get(2)?.as_str());
        let call = node.ancestors().take(2).find(|it| it.callee().is_some());
        let is_format =
            |call: Node| call.callee().is_some_and(|it| it.ends_with('f') || it == "format");
        let outer = node.parent()?;
        let holes = match node.language() {
            _ if opening.len() > 1 => Holes::Braces,
            Language::Python if outer.field_text("attribute") == "format" => Holes::Braces,
            Language::Python if outer.field_text("operator") == "%" => Holes::Percent,
            Language::Rust if outer.is(&["token_tree"]) => Holes::Braces,
            Language::Python | Language::Rust => Holes::None,
            _ if opening == "\"" && call.is_some_and(is_format) => Holes::Percent,
            _ => Holes::None,
        };
        let is_long = body.starts_with(&opening[opening.len() - 1..]);
        let pieces = pieces(body, holes).filter(|_| !is_long)?;
        Some(Self { node, pieces, call, opening, holes })
    }

    pub fn is_character(&self) -> bool {
        self.opening == "'" && self.node.language() != Language::Python
    }

    pub fn callee(&self) -> &'t str {
        self.call.and_then(Node::callee).unwrap_or_default()
    }

    /// Whether it is the format of `scanf` or its kin.
    pub fn is_scanned(&self) -> bool {
        self.callee().ends_with("scanf")
    }

    pub fn is_printed(&self) -> bool {
        statement_of(self.node).is_some_and(is_print)
    }

    /// Whether a line break follows it without being asked for.
    pub fn ends_line_itself(&self) -> bool {
        let statement = statement_of(self.node).map_or("", Node::text);
        let is_python_print =
            self.node.language() == Language::Python && statement.starts_with("print");
        regex!(r"^puts|ln!?\s*\(|endl").is_match(statement)
            || (is_python_print && !statement.contains("end="))
    }

    pub fn holes(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Hole(hole) => Some(hole.as_str()),
            Piece::Character(_) => None,
        })
    }

    /// The values that follow it in its call.
    pub fn values(&self) -> Vec<Node<'t>> {
        let arguments = self.call.into_iter().flat_map(Node::arguments);
        arguments.skip_while(|&it| it != self.node).skip(1).collect()
    }

    /// The source of a literal like this one, with other pieces.
    pub fn spelt(&self, pieces: &[Piece]) -> String {
        let opening = if self.is_character() && pieces.len() != 1 { "\"" } else { self.opening };
        let quote = opening.chars().last().unwrap_or('"');
        let mut text = opening.to_owned();
        for piece in pieces {
            match (piece, self.holes) {
                (Piece::Hole(hole), _) => text += hole,
                (&Piece::Character(twice @ '%'), Holes::Percent)
                | (&Piece::Character(twice @ ('{' | '}')), Holes::Braces) => {
                    text.extend([twice; 2])
                }
                (&Piece::Character(own), _) if own == quote || own == '\\' => {
                    text.extend(['\\', own])
                }
                (&Piece::Character(blank @ ('\n' | '\t' | '\r')), _) => {
                    text.extend(blank.escape_default())
                }
                (&Piece::Character(plain), _) => text.push(plain),
            }
        }
        text.push(quote);
        text
    }

    /// Gives it other pieces. `None` if they are the same, or a character has to stay one.
    pub fn changed_to(&self, pieces: &[Piece]) -> Option<Edit> {
        let text = Some(self.spelt(pieces)).filter(|_| pieces != self.pieces)?;
        match (self.is_character() && pieces.len() != 1, self.callee(), self.call) {
            (false, ..) => Some(self.node.replaced_by(text)),
            (true, "putchar", Some(call)) if !text.contains('%') && !pieces.is_empty() => {
                Some(call.replaced_by(format!("printf({text})")))
            }
            (true, callee, _)
                if self.is_printed() && !callee.contains("put") && callee != "printf" =>
            {
                Some(self.node.replaced_by(text))
            }
            _ => None,
        }
    }
}

fn pieces(mut body: &str, holes: Holes) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some(first) = body.chars().next() {
        let hole = match holes {
            Holes::Percent => {
                regex!(r"^%[-+ #0*]*[0-9*]*(?:\.[0-9*]*)?[hlLz]*(?:[a-mo-zA-Z]|\[[^\]]*\])")
                    .find(body)
            }
            Holes::Braces => regex!(r"^\{[^{}]*\}").find(body),
            Holes::None => None,
        };
        let (piece, length) = match (hole, holes, body.get(..2).unwrap_or_default()) {
            (Some(hole), ..) => (Piece::Hole(hole.as_str().to_owned()), hole.len()),
            (_, Holes::Percent, "%%") | (_, Holes::Braces, "{{" | "}}") => {
                (Piece::Character(first), 2)
            }
            (_, _, "\\n") | (_, Holes::Percent, "%n") => (Piece::Character('\n'), 2),
            (_, _, "\\t") => (Piece::Character('\t'), 2),
            (_, _, "\\r") => (Piece::Character('\r'), 2),
            (_, _, pair @ ("\\\\" | "\\\"" | "\\'")) => (Piece::Character(pair.chars().last()?), 2),
            _ if first == '\\' => return None,
            _ => (Piece::Character(first), first.len_utf8()),
        };
        pieces.push(piece);
        body = &body[length..];
    }
    Some(pieces)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::code::syntax::Tree;

    const PRINTS: [(&str, &str); 5] = [
        ("c", r#"void f() { printf("%5.2f", x); }"#),
        ("cpp", r#"void f() { cout << "a"; }"#),
        ("python", "print(f'{x:.2f}')"),
        ("java", r#"class A { void f() { System.out.printf("%d", x); } }"#),
        ("rust", r#"fn f() { println!("{}", x); }"#),
    ];

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_text_is_read_back_as_it_was_written(text in r#"a[a-cé%{}"'\\\n\t ]{0,8}"#) {
            for (language, program) in PRINTS {
                let tree = Tree::of(language, program);
                let literal = tree.nodes().find_map(Literal::of).unwrap();
                let pieces = [Piece::all_of(&text), literal.pieces.clone()].concat();
                let changed = tree.rewritten(&[literal.changed_to(&pieces).unwrap()]);
                let changed = Tree::of(language, &changed.text());
                prop_assert_eq!(changed.nodes().find_map(Literal::of).unwrap().pieces, pieces);
            }
        }
    }
}
