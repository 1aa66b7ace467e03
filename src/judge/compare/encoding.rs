//! Answers in an encoding from before UTF-8.
//!
//! A source file is turned into UTF-8 before it is built. A program that was saved in GBK therefore
//! prints its own text in UTF-8 here, while what it copies from its input stays in GBK.

use std::collections::HashSet;

use encoding_rs::*;

use crate::base::encoding;

/// A short text does not show its encoding, so each of these is tried.
const LEGACY: [&Encoding; 14] = [
    GBK,
    BIG5,
    SHIFT_JIS,
    EUC_KR,
    EUC_JP,
    WINDOWS_1250,
    WINDOWS_1251,
    WINDOWS_1252,
    WINDOWS_1253,
    WINDOWS_1254,
    WINDOWS_1257,
    ISO_8859_2,
    KOI8_R,
    IBM866,
];

/// `output` with each character that `answer` has in its own encoding, and that encoding. `None` if
/// the answer is UTF-8, or if they share no character beyond ASCII.
pub(crate) fn recoded(output: &[u8], answer: &[u8]) -> Option<(Vec<u8>, &'static Encoding)> {
    let encodings = match str::from_utf8(answer) {
        _ if output.is_ascii() || answer.is_ascii() || encoding::is_binary(answer) => return None,
        Err(_) => &LEGACY[..],
        // A few Chinese characters in GBK can pass for two-byte characters of UTF-8.
        Ok(valid) if valid.chars().all(|c| c.len_utf8() <= 2) => &LEGACY[..1],
        Ok(_) => return None,
    };
    let characters = || output.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let printed: HashSet<_> = characters().filter(|c| !c.is_ascii()).collect();
    let shared = |encoding: &'static Encoding| {
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(answer)?;
        Some((encoding, decoded.chars().filter(|c| printed.contains(c)).collect::<HashSet<_>>()))
    };
    let detected = Some(encoding::detect(answer)).filter(|&encoding| encoding != UTF_8);
    let readings = encodings.iter().copied().chain(detected).filter_map(shared);
    let best = readings.filter(|(_, shared)| !shared.is_empty());
    let (encoding, shared) = best.max_by_key(|(_, shared)| shared.len())?;
    let mut recoded = Vec::with_capacity(output.len());
    for chunk in output.utf8_chunks() {
        for c in chunk.valid().chars() {
            let mut buffer = [0; 4];
            let spelt = &*c.encode_utf8(&mut buffer);
            if shared.contains(&c) {
                recoded.extend_from_slice(&encoding.encode(spelt).0);
            } else {
                recoded.extend_from_slice(spelt.as_bytes());
            }
        }
        recoded.extend_from_slice(chunk.invalid());
    }
    Some((recoded, encoding))
}
