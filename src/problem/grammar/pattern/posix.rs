//! Respelling a POSIX extended regular expression in the syntax of the `regex` crates.

/// The two differ in what a bracket expression may hold, and in bytes that are not ASCII.
pub(super) fn translate(source: &[u8]) -> Result<String, &'static str> {
    let mut pattern = String::new();
    let mut rest = source;
    while let [first, after @ ..] = rest {
        rest = after;
        match (first, after) {
            (b'[', _) => rest = bracket(after, &mut pattern)?,
            (b'(', [b'?', ..]) => return Err("`?` has nothing to repeat"),
            (b'\\', []) => return Err("it ends with a backslash"),
            (b'\\', [escaped, after @ ..]) => {
                rest = after;
                if escaped.is_ascii_alphanumeric() {
                    pattern.extend(['\\', char::from(*escaped)]);
                } else {
                    pattern += &literal(*escaped);
                }
            }
            (plain, _) if plain.is_ascii_graphic() => pattern.push(char::from(*plain)),
            (other, _) => pattern += &literal(*other),
        }
    }
    Ok(pattern)
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02x}")
}

/// Translates from just after a `[` to its `]`, and gives what follows. In there a backslash is
/// an ordinary character, and so are a leading `]` and a leading or trailing `-`.
fn bracket<'a>(source: &'a [u8], pattern: &mut String) -> Result<&'a [u8], &'static str> {
    const UNCLOSED: &str = "a `[` is never closed";
    let members = source.strip_prefix(b"^").unwrap_or(source);
    *pattern += if members.len() < source.len() { "[^" } else { "[" };
    let mut rest = members;
    loop {
        rest = match rest {
            [] => return Err(UNCLOSED),
            [b']', after @ ..] if rest.len() < members.len() => {
                pattern.push(']');
                return Ok(after);
            }
            [b'[', b':', ..] => {
                let end = memchr::memmem::find(rest, b":]").ok_or(UNCLOSED)? + 2;
                let class = String::from_utf8_lossy(&rest[..end]);
                regex_syntax::ast::ClassAsciiKind::from_name(class.trim_matches(['[', ':', ']']))
                    .ok_or("there is no such character class")?;
                *pattern += &class;
                &rest[end..]
            }
            [b'[', b'.', member, b'.', b']', after @ ..]
            | [b'[', b'=', member, b'=', b']', after @ ..] => {
                *pattern += &literal(*member);
                after
            }
            [from, b'-', to, after @ ..] if *to != b']' => {
                *pattern += &format!("{}-{}", literal(*from), literal(*to));
                after
            }
            [member, after @ ..] => {
                *pattern += &literal(*member);
                after
            }
        };
    }
}
