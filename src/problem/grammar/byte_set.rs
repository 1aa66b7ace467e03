//! Sets of what can come next in an input: any of the 256 bytes, or its end.

use std::array;
use std::ops::{BitAnd, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByteSet([u64; 5]);

impl ByteSet {
    pub const NOTHING: Self = Self([0; 5]);
    pub const END: Self = Self([0, 0, 0, 0, 1]);
    pub const ANYTHING: Self = Self([!0, !0, !0, !0, 1]);

    pub fn of(bytes: &[u8]) -> Self {
        let mut set = Self::NOTHING;
        for byte in bytes {
            set.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        set
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] & (1 << (byte % 64)) != 0
    }
}

impl BitAnd for ByteSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for ByteSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
