//! The arguments of the default output validator.

use crate::base::{Comparison, Error, Result, Tolerance};

const FLAGS: &str = "case_sensitive, space_change_sensitive, float_tolerance, \
    float_absolute_tolerance and float_relative_tolerance";

pub(super) fn comparison(args: &[String]) -> Result<Comparison> {
    let (mut case_sensitive, mut space_sensitive) = (false, false);
    let mut tolerance = Tolerance::default();
    let mut args = args.iter();
    while let Some(flag) = args.next() {
        let mut number = || {
            let number = args.next().and_then(|number| number.parse::<f64>().ok());
            number.filter(|number| *number >= 0.0).map(Some).ok_or_else(|| {
                Error::problem(format!("`{flag}` needs a number after it"))
                    .fix(format!("write, for example, `{flag} 1e-6`"))
            })
        };
        match flag.as_str() {
            "case_sensitive" => case_sensitive = true,
            "space_change_sensitive" => space_sensitive = true,
            "float_absolute_tolerance" => tolerance.absolute = number()?,
            "float_relative_tolerance" => tolerance.relative = number()?,
            "float_tolerance" => {
                let both = number()?;
                tolerance = Tolerance { absolute: both, relative: both };
            }
            _ => {
                return Err(Error::problem(format!("the default validator has no flag `{flag}`"))
                    .fix(format!("its flags are {FLAGS}")));
            }
        }
    }
    let tolerance = Some(tolerance).filter(|tolerance| *tolerance != Tolerance::default());
    Ok(Comparison::Kattis { case_sensitive, space_sensitive, tolerance })
}
