//! Decoding what editors save.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::crlf::drop_returns;

/// The encoding of a file that a person saved: by its BOM, else by its content.
pub(crate) fn detect(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, chardetng::Utf8Detection::Deny);
    if is_common_chinese(bytes) { encoding_rs::GBK } else { guess }
}

/// Statistics misjudge a comment or a name of two or three characters, so GB2312 is tested for.
fn is_common_chinese(bytes: &[u8]) -> bool {
    let mut characters = 0;
    let mut rest = bytes.iter();
    while let Some(&lead) = rest.find(|byte| !byte.is_ascii()) {
        match (lead, rest.next()) {
            (0xA1 | 0xA3 | 0xB0..=0xF7, Some(0xA1..=0xFE)) => characters += 1,
            _ => return false,
        }
    }
    // Longer texts are left to statistics, which can tell Korean from Chinese.
    (1..=16).contains(&characters)
}

/// UTF-16 without a BOM shows as a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(512)];
    let pairs = head.len() / 2;
    let zeros = |side: usize| head.chunks_exact(2).filter(|pair| pair[side] == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let mostly = |many: usize, few: usize| many * 2 > pairs && few * 8 < pairs;
    let encoding = match () {
        () if !bytes.len().is_multiple_of(2) => return None,
        () if mostly(odd, even) => UTF_16LE,
        () if mostly(even, odd) => UTF_16BE,
        () => return None,
    };
    // An array of small 16-bit numbers has the same zeros, but reads as control characters.
    let (text, _) = encoding.decode_without_bom_handling(head);
    text.chars().all(|c| !c.is_control() || c.is_whitespace()).then_some(encoding)
}

/// A file that a person saved, as UTF-8 with LF line ends and no BOM.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, _) = detect(bytes).decode_with_bom_removal(bytes);
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

/// Whether the bytes are not text in any encoding.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(8192)];
    head.contains(&0) && Encoding::for_bom(bytes).is_none() && unmarked_utf16(bytes).is_none()
}

/// Whether a case file that starts with `head` is seen to have a BOM or CRLF line ends, or to be UTF-16.
pub(crate) fn needs_cleaning(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some()
        || unmarked_utf16(head).is_some()
        || memchr::memmem::find(head, b"\r\n").is_some()
}

/// A case file without what Windows editors add. Other bytes stay, whatever their encoding.
pub(crate) fn clean_case(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !needs_cleaning(bytes) || is_binary(bytes) {
        return bytes.into();
    }
    let utf16 = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding != UTF_8,
        None => unmarked_utf16(bytes).is_some(),
    };
    if utf16 {
        return decode(bytes).into_bytes().into();
    }
    let mut clean = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec();
    let length = drop_returns(&mut clean);
    clean.truncate(length);
    clean.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn decodes_what_editors_save() {
        let clean = "int n; // 骑士\nint m;\n";
        let windows = clean.replace('\n', "\r\n");
        for saved in [
            encoding_rs::GBK.encode(&windows).0.into_owned(),
            format!("\u{feff}{windows}").into_bytes(),
            utf16(&format!("\u{feff}{windows}")),
            utf16(&windows),
        ] {
            assert_eq!(decode(&saved), clean);
        }
        assert_eq!(decode(b"// caf\xe9 cr\xe8me\n"), "// café crème\n");
    }

    #[test]
    fn cleaning_a_case_keeps_its_other_bytes() {
        assert_eq!(*clean_case(b"\xef\xbb\xbf1 \xff\r\n2\r3\r\n"), *b"1 \xff\n2\r3\n");
        assert_eq!(*clean_case(&utf16("\u{feff}1 2\r\n")), *b"1 2\n");
        assert_eq!(*clean_case(b"\0\0\x01\r\n"), *b"\0\0\x01\r\n");
        let numbers = b"\x01\0\x02\0\x41\0\x03\0";
        assert_eq!(*clean_case(numbers), *numbers);
    }
}
