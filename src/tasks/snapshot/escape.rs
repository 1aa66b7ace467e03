//! One line of any bytes as text that editors and line-end conversion leave alone.

use std::fmt::Write;

use crate::base::text;

pub(super) fn escape(line: &[u8]) -> String {
    // Editors strip trailing spaces, and reviewers cannot see them.
    let kept = line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    let (body, spaces) = line.split_at(kept);
    let mut escaped = String::new();
    for chunk in body.utf8_chunks() {
        for c in chunk.valid().chars() {
            let mut buffer = [0; 4];
            match &*c.encode_utf8(&mut buffer) {
                "\\" | "\t" | "\r" => escaped.extend(c.escape_default()),
                plain if text::visible(plain) == plain => escaped.push(c),
                hidden => push_hex(&mut escaped, hidden.as_bytes()),
            }
        }
        push_hex(&mut escaped, chunk.invalid());
    }
    push_hex(&mut escaped, spaces);
    escaped
}

fn push_hex(escaped: &mut String, bytes: &[u8]) {
    for byte in bytes {
        let _ = write!(escaped, "\\x{byte:02x}");
    }
}

/// `None` if a backslash starts anything but `\\`, `\t`, `\r` or `\xNN`.
pub(super) fn unescape(escaped: &str) -> Option<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut line = Vec::with_capacity(escaped.len());
    let mut rest = escaped.bytes();
    while let Some(byte) = rest.next() {
        line.push(match byte {
            b'\\' => match rest.next()? {
                b'\\' => b'\\',
                b't' => b'\t',
                b'r' => b'\r',
                b'x' => (digit(rest.next()?)? * 16 + digit(rest.next()?)?) as u8,
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_hidden_or_fragile_is_escaped() {
        assert_eq!(escape("骑士 e2\u{a0}\\\t\u{1b}\r".as_bytes()), r"骑士 e2\xc2\xa0\\\t\x1b\r");
        assert_eq!(escape(b" a \xff  "), r" a \xff\x20\x20");
    }

    #[test]
    fn broken_escapes_are_refused() {
        for escaped in ["\\", r"\q", r"\x4", r"\x+4", r"\x骑"] {
            assert_eq!(unescape(escaped), None, "{escaped}");
        }
    }
}
