//! Everything that reads a request, in one function for a fuzzer to call.

use axum::http::{HeaderMap, HeaderName, HeaderValue};

use super::guard;
use super::listing::Listing;
use super::upload::Upload;
use crate::base::Source;
use crate::code::programs::Form;
use crate::server::limits;
use crate::server::origin::Origin;
use crate::server::statement::Statement;

/// Header lines, an empty line, and a body. It panics if a request gets further than it should.
pub(crate) fn request(bytes: &[u8]) {
    let end = memchr::memmem::find(bytes, b"\n\n");
    let (head, body) = end.map_or((bytes, &[][..]), |end| (&bytes[..end], &bytes[end + 2..]));
    let header = |line: &[u8]| {
        let (name, value) = line.split_at(memchr::memchr(b':', line)?);
        HeaderName::from_bytes(name).ok().zip(HeaderValue::from_bytes(value[1..].trim_ascii()).ok())
    };
    let headers: HeaderMap =
        head.split(|&byte| byte == b'\n').filter_map(header).take(100).collect();
    let _ = (guard::bearer(&headers), guard::cookie(&headers, "kibitzer"));
    let public_url = "https://judge.example.edu".parse().ok();
    if guard::check_source(&headers, public_url.as_ref()).is_ok()
        && let Some(origin) = guard::header(&headers, "origin")
    {
        let host = guard::header(&headers, "host").unwrap_or_default().to_lowercase();
        assert!(
            origin
                .parse::<Origin>()
                .is_ok_and(|origin| { host.contains(&origin.host) || Some(origin) == public_url })
        );
    }

    let language_of = |source: &Source| {
        let mut extensions = source.files.iter().map(|file| file.extension());
        extensions.find(|one| ["c", "cpp", "java", "py", "rs"].contains(one)).map(str::to_owned)
    };
    for form in [Form::Whole, Form::Make] {
        let program = Upload::parse(body).and_then(|upload| upload.program(&form, &language_of));
        for file in program.iter().flat_map(|program| &program.source.files) {
            assert!(file.path.split('/').all(|part| !["", ".", ".."].contains(&part)));
            assert!(!file.path.contains('\0') && file.bytes.len() as u64 <= limits::PROGRAM.0);
            Listing::new(file, &[]);
        }
    }
}

/// A statement's Markdown, which may come from anyone's package. It cannot bring a script in.
pub(crate) fn statement(bytes: &[u8]) {
    let file = std::path::Path::new("/nowhere/statement.md");
    let html = Statement::render(&String::from_utf8_lossy(bytes), file).html.to_lowercase();
    // Plain text may hold the same words, so only those inside a tag count.
    assert!(!regex::regex!(r#"<script|<[^>]*href="javascript"#).is_match(&html));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn no_name_of_a_file_leaves_the_programs_folder(
            head in r"(Host: (127\.0\.0\.1|judge\.example\.edu)(:80)?\n)?Origin: https?://[a-z.:@/]{0,9}",
            name in r"(\.\.|\.|/|\\|a|C:|\x00|é){0,6}\.(c|py|zip)",
        ) {
            let file = serde_json::json!({"name": name, "content": "int main() {}"});
            let body = serde_json::json!({"problem": "p", "files": [file]});
            super::request(format!("{head}\n\n{body}").as_bytes());
        }

        #[test]
        fn no_statement_brings_a_script(
            text in r"(<script>|<|>|\$|\\operatorname\{|\\text\{|\}|script|\[a\]\(javascript:|\)|<!--|\n){0,12}",
        ) {
            super::statement(text.as_bytes());
        }
    }
}
