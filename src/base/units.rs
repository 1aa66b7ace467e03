//! Sizes and durations, as people write them: `64MiB`, `1.5s`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An amount of memory or output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ByteSize(pub u64);

impl ByteSize {
    const MAX: Self = Self::mib(1 << 20);

    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }

    /// A short form for reports. `Display` is exact.
    pub fn rounded(self) -> String {
        match self.0 {
            0..1024 => format!("{} B", self.0),
            1024..1_048_576 => format!("{} KiB", self.as_kib()),
            _ if self == Self::mib(self.as_mib()) => self.to_string(),
            _ => format!("{:.1} MiB", self.0 as f64 / 1_048_576.0),
        }
    }
}

impl std::ops::Add for ByteSize {
    type Output = Self;

    /// At most the largest size, so that a limit with its allowance still reads back.
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0)).min(Self::MAX)
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|&(shift, _)| self.0 != 0 && self.0.trailing_zeros() >= shift)
            .unwrap_or((0, "B"));
        write!(f, "{} {unit}", self.0 >> shift)
    }
}

impl FromStr for ByteSize {
    type Err = String;

    /// `MB` means `MiB`, as it does on every judge.
    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a size; write a number and a unit, like 64MiB");
        let (number, unit) = split_quantity(text).ok_or_else(malformed)?;
        let shift = match unit.as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(malformed()),
        };
        let bytes = (number * (1_u64 << shift) as f64).round();
        if !(1.0..=Self::MAX.0 as f64).contains(&bytes) {
            return Err(format!("`{text}` is not between 1 B and {}", Self::MAX));
        }
        Ok(Self(bytes as u64))
    }
}

/// A time limit or a budget, to the millisecond.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TimeSpan(pub Duration);

impl TimeSpan {
    const MAX: Self = Self::secs(24 * 60 * 60);

    pub const fn millis(count: u64) -> Self {
        Self(Duration::from_millis(count))
    }

    pub const fn secs(count: u64) -> Self {
        Self(Duration::from_secs(count))
    }

    /// `None` unless `seconds` lies between a millisecond and a day.
    pub fn from_secs_f64(seconds: f64) -> Option<Self> {
        let millis = (seconds * 1000.0).round();
        (1.0..=Self::MAX.0.as_millis() as f64)
            .contains(&millis)
            .then(|| Self::millis(millis as u64))
    }

    /// This span times `factor`, at most a day.
    pub fn scaled(self, factor: f64) -> Self {
        let millis = (self.0.as_millis() as f64 * factor).round() as u64;
        Self::millis(millis).min(Self::MAX)
    }
}

impl fmt::Display for TimeSpan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_millis() {
            millis @ 0..1000 => write!(f, "{millis} ms"),
            millis => write!(f, "{} s", millis as f64 / 1000.0),
        }
    }
}

impl FromStr for TimeSpan {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed =
            || format!("`{text}` is not a time; write a number and a unit, like 1s or 500ms");
        let (number, unit) = split_quantity(text).ok_or_else(malformed)?;
        let seconds = match unit.as_str() {
            "ms" => number / 1000.0,
            "s" | "sec" | "second" | "seconds" => number,
            "m" | "min" | "minute" | "minutes" => number * 60.0,
            "h" => number * 3600.0,
            _ => return Err(malformed()),
        };
        Self::from_secs_f64(seconds).ok_or_else(|| format!("`{text}` is not between 1 ms and 24 h"))
    }
}

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.')?;
    let (number, unit) = text.split_at(end);
    Some((number.parse().ok()?, unit.trim().to_ascii_lowercase()))
}

macro_rules! serde_as_text {
    ($unit:ty, $expecting:literal) => {
        impl Serialize for $unit {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::Error;
                let text =
                    String::deserialize(deserializer).map_err(|_| Error::custom($expecting))?;
                text.parse().map_err(Error::custom)
            }
        }
    };
}

serde_as_text!(ByteSize, "a size needs a unit and quotes, like \"64MiB\"");
serde_as_text!(TimeSpan, "a time needs a unit and quotes, like \"1s\"");

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        assert_eq!("30000KiB".parse(), Ok(ByteSize::kib(30_000)));
        assert_eq!(" 1.5 gb".parse(), Ok(ByteSize::mib(1536)));
        assert_eq!("1.5s".parse(), Ok(TimeSpan::millis(1500)));
        assert_eq!("2 min".parse(), Ok(TimeSpan::secs(120)));
    }

    #[test]
    fn refuses_what_is_ambiguous_or_absurd() {
        for text in ["", "64", "MiB", "-1MiB", "0MiB", "1,5MiB", "9999999GiB"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
        for text in ["", "1", "0s", "0.1ms", "1,5s", "25h", "1.2.3s", "infs"] {
            assert!(text.parse::<TimeSpan>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn sizes_survive_printing(count in 1..1_u64 << 10, shift in 0..=30_u32) {
            let size = ByteSize(count << shift);
            prop_assert_eq!(size.to_string().parse(), Ok(size));
        }

        #[test]
        fn times_survive_printing(millis in 1..=86_400_000_u64) {
            let span = TimeSpan::millis(millis);
            prop_assert_eq!(span.to_string().parse(), Ok(span));
        }
    }
}
