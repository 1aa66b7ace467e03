//! Cutting a grammar's text into tokens.

use super::{Mistake, Parsed};
use crate::base::text;
use crate::problem::grammar::value::{Numeral, Value, too_long};

/// Longer ones first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 21] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",",
];

/// A word, a symbol or a constant. The end of the text is a token with no text.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub constant: Option<Value>,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_lowercase())
    }

    pub fn described(&self) -> String {
        match self.text {
            "" => "the end of the grammar".into(),
            written => format!("`{}`", text::clip(written, 24)),
        }
    }
}

pub(super) fn tokens(text: &str) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = skip_blanks(text);
    while let Some(first) = rest.chars().next() {
        let offset = text.len() - rest.len();
        let (length, constant) = match first {
            '0'..='9' => number(rest, offset).map(|(length, value)| (length, Some(value)))?,
            '"' => string(rest, offset).map(|(length, value)| (length, Some(value)))?,
            'A'..='Z' => (length_while(rest, u8::is_ascii_uppercase), None),
            'a'..='z' => (length_while(rest, |c| matches!(c, b'a'..=b'z' | b'0'..=b'9')), None),
            _ => (symbol(rest).ok_or_else(|| stray(first, offset))?.len(), None),
        };
        tokens.push(Token { text: &rest[..length], offset, constant });
        rest = skip_blanks(&rest[length..]);
    }
    Ok(tokens)
}

fn skip_blanks(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
    }
    rest
}

fn length_while(text: &str, belongs: fn(&u8) -> bool) -> usize {
    text.bytes().take_while(belongs).count()
}

fn symbol(text: &str) -> Option<&'static str> {
    SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol))
}

fn stray(character: char, offset: usize) -> Mistake {
    let fix = match character {
        '_' => "use only lower-case letters and digits in a variable's name",
        '\'' | '“' | '”' => "put a string between straight double quotes",
        '&' | '|' => "write `&&` for and, and `||` for or",
        _ => "remove it, or start a comment with `#`",
    };
    Mistake::new(offset, format!("unexpected `{}`", text::visible(character.to_string())), fix)
}

fn number(text: &str, offset: usize) -> Parsed<(usize, Value)> {
    let mut numeral = Numeral::float(text.as_bytes());
    if numeral.exponent.is_some_and(<[u8]>::is_empty) {
        numeral = Numeral::fixed(text.as_bytes());
    }
    let value = match (numeral.decimals, numeral.exponent) {
        (None, None) => numeral.to_integer().map(Value::Integer),
        _ => numeral.to_fraction().map(Value::from),
    };
    let value = value.ok_or_else(|| Mistake::new(offset, too_long(), "use a smaller number"))?;
    Ok((numeral.length, value))
}

fn string(text: &str, offset: usize) -> Parsed<(usize, Value)> {
    let mut content = Vec::new();
    let mut rest = &text.as_bytes()[1..];
    loop {
        let (byte, length) = match rest {
            [] => return Err(Mistake::new(offset, "this string never ends", "close it with `\"`")),
            [b'"', after @ ..] => {
                return Ok((text.len() - after.len(), Value::Text(content.into())));
            }
            [b'\\', b'0'..=b'7', ..] => octal(&rest[1..]).ok_or_else(|| {
                let offset = offset + text.len() - rest.len();
                Mistake::new(offset, "this octal escape is not a byte", r"use \0 to \377")
            })?,
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'r', ..] => (Some(b'\r'), 2),
            [b'\\', b'b', ..] => (Some(8), 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (Some(*escaped), 2),
            [plain, ..] => (Some(*plain), 1),
        };
        content.extend(byte);
        rest = &rest[length..];
    }
}

/// The byte that up to three octal digits stand for, and the length of the whole escape.
fn octal(text: &[u8]) -> Option<(Option<u8>, usize)> {
    let length = text.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
    let byte = u8::from_str_radix(str::from_utf8(&text[..length]).ok()?, 8).ok()?;
    Some((Some(byte), length + 1))
}
