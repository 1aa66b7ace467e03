//! The value of a constant integer expression, from its text.
//!
//! Text rather than a tree, since the bodies of macros are not parsed.

use std::sync::LazyLock;

use regex::Regex;

/// More than any real size needs. It also bounds the recursion.
pub(super) const MOST_TOKENS: usize = 200;

/// The value of a literal such as `90'000`, `0x10`, `1e5`, `5LL` or `1_000usize`, if it is whole.
pub(crate) fn integer(literal: &str) -> Option<i128> {
    let literal = literal.replace(['_', '\''], "").to_ascii_lowercase();
    let digits = literal.split(['u', 'i', 'l']).next()?;
    if let Some(hex) = digits.strip_prefix("0x") {
        return i128::from_str_radix(hex, 16).ok();
    }
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() < 1e30;
    digits.parse().ok().or_else(|| digits.parse().ok().filter(whole).map(|value| value as i128))
}

/// Numbers, names and operators, without casts and comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let cast = r"\(\s*(?:int|long|long long|size_t)\s*\)|\bas\s+\w+|\bint\b";
        Regex::new(&format!(r"(?-u:{cast})|/\*.*|([0-9A-Za-z_.']+|\*\*|//|<<|>>|\S)")).ok()
    });
    let found = TOKEN.iter().flat_map(move |token| token.captures_iter(text));
    found.filter_map(|captures| Some(captures.get(1)?.as_str()))
}

/// `None` unless the tokens are one expression of numbers, with no overflow.
pub(super) fn evaluate(mut tokens: &[&str]) -> Option<i128> {
    let value = binary(&mut tokens, 0)?;
    tokens.is_empty().then_some(value)
}

fn binary(tokens: &mut &[&str], loosest: u8) -> Option<i128> {
    let mut left = operand(tokens)?;
    while let Some(&operator) = tokens.first() {
        let binding = match operator {
            "<<" | ">>" => 1,
            "+" | "-" => 2,
            "*" | "/" | "//" | "%" => 3,
            "**" => 4,
            _ => break,
        };
        if binding < loosest {
            break;
        }
        tokens.split_off_first();
        let right = binary(tokens, binding + 1)?;
        left = match operator {
            "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
            ">>" => left.checked_shr(right.try_into().ok()?),
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "%" => left.checked_rem(right),
            "**" => left.checked_pow(right.try_into().ok()?),
            _ => left.checked_div(right),
        }?;
    }
    Some(left)
}

fn operand(tokens: &mut &[&str]) -> Option<i128> {
    match *tokens.split_off_first()? {
        "(" => binary(tokens, 0).filter(|_| tokens.split_off_first() == Some(&")")),
        "-" => operand(tokens)?.checked_neg(),
        literal => integer(literal),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value(text: &str) -> Option<i128> {
        evaluate(&tokens(text).collect::<Vec<_>>())
    }

    #[test]
    fn reads_the_sizes_that_people_write() {
        for text in ["100'005", "(int)1e5 + 5", "10**5 + 5", "int(1e5)+5", "100_005usize /* why */"]
        {
            assert_eq!(value(text), Some(100_005), "{text}");
        }
        assert_eq!(value("1 << 2 + 1"), Some(8));
        assert_eq!(value("(0x10 - 2 - 4) as usize * 3LL"), Some(30));
        for text in ["", "n", "1 / 0", "1.5", "(1", "1 2", "1 << 200", "inf"] {
            assert_eq!(value(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn binds_as_rust_does([a, b, c, d] in [1..50_i128, 1..50, 1..50, 0..9]) {
            prop_assert_eq!(value(&format!("{a}-{b}*{c}-{d}")), Some(a - b * c - d));
            prop_assert_eq!(value(&format!("{a}/{b}*{c}%7<<{d}")), Some((a / b * c % 7) << d));
            prop_assert_eq!(value(&format!("({a}+{b})*-{c}")), Some((a + b) * -c));
        }
    }
}
