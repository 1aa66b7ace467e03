//! Turning CRLF into LF, quickly even where lines are too short to repay a search each.

const BLOCK: usize = u64::BITS as usize;

/// Works in place, and returns the new length. A final CR stays, since no LF is seen to follow it.
pub(crate) fn drop_returns(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
    let (mut read, mut written) = (first, first);
    // Each copy takes a whole block, and the next overwrites its excess: fixed sizes need no call.
    let mut packed = [0; 2 * BLOCK];
    while let Some(ahead) = bytes[read..].first_chunk() {
        let (mut returns, mut dropped) = (returns_in(ahead), 0);
        packed[..BLOCK].copy_from_slice(&ahead[..BLOCK]);
        while returns != 0 {
            let at = returns.trailing_zeros() as usize;
            packed[(at - dropped) % BLOCK..][..BLOCK].copy_from_slice(&ahead[at + 1..][..BLOCK]);
            returns &= returns - 1;
            dropped += 1;
        }
        bytes[written..][..BLOCK].copy_from_slice(&packed[..BLOCK]);
        read += BLOCK;
        written += BLOCK - dropped;
    }
    for at in read..bytes.len() {
        if !bytes[at..].starts_with(b"\r\n") {
            bytes[written] = bytes[at];
            written += 1;
        }
    }
    written
}

/// A bit for each CRLF that starts in the first block.
fn returns_in(ahead: &[u8; 2 * BLOCK]) -> u64 {
    /// A product with this has the lowest bit of each byte in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    // Without link-time optimisation, `array::from_fn` makes a call for each byte.
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from((ahead[at] == b'\r') & (ahead[at + 1] == b'\n'));
    }
    let eights = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rev().fold(0, |bits, eight| (bits << 8) | (eight.wrapping_mul(GATHER) >> 56))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn it_does_what_a_replacement_does(text in "(\r\n|[\r\nab]|c{70}){0,300}") {
            let mut bytes = text.clone().into_bytes();
            let length = super::drop_returns(&mut bytes);
            prop_assert_eq!(&bytes[..length], text.replace("\r\n", "\n").into_bytes());
        }
    }
}
