//! Finds a misspelt name in a forbidden call, which would match nothing and so always pass.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

use super::ExpectedCall;
use crate::reply::ToolCall;

/// Shorter names often differ by one letter on purpose, as "cc" and "bcc" do.
const MIN_LETTERS: usize = 5;

pub fn refuse<'a>(
    forbidden: &'a ExpectedCall,
    made: impl Iterator<Item = &'a ToolCall> + Clone,
) -> Result<()> {
    let is_real = made.clone().any(|call| call.name == forbidden.name);
    for call in made {
        let slip = match call.name == forbidden.name {
            true => (forbidden.args.as_ref()).and_then(|args| in_arguments(args, &call.arguments)),
            false => Some((&forbidden.name, &call.name)).filter(|(a, b)| !is_real && is_slip(a, b)),
        };
        if let Some((written, meant)) = slip {
            return Err(Error::invalid(format!(
                "The forbidden call has `{written}` where a call that was made has `{meant}`. If that is a slip, the check could never fail, so correct it. If both are real, drop `.not` and list the calls that you allow, with `exact: true`."
            )));
        }
    }
    Ok(())
}

fn in_arguments<'a>(wanted: &'a Value, actual: &'a Value) -> Option<(&'a String, &'a String)> {
    if let (Value::Array(wanted), Value::Array(actual)) = (wanted, actual) {
        return (wanted.iter().zip(actual)).find_map(|(ours, theirs)| in_arguments(ours, theirs));
    }
    let (wanted, actual) = (wanted.as_object()?, actual.as_object()?);
    wanted
        .iter()
        .find_map(|(name, ours)| match actual.get(name) {
            Some(theirs) => in_arguments(ours, theirs),
            None => (actual.keys())
                .find(|other| !wanted.contains_key(*other) && is_slip(name, other))
                .map(|other| (name, other)),
        })
}

/// Another case or separator, a letter left out or two swapped. Not a plural, a changed letter or
/// another start, since "get_price", "get_prices" and "set_price" may all be real.
fn is_slip(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.replace(['_', '-'], "").to_lowercase());
    let stem = |name: &str| name.replace(|c: char| c == 's' || c.is_numeric(), "");
    a == b
        || (a.len().min(b.len()) >= MIN_LETTERS
            && a.len().abs_diff(b.len()) <= 1
            && a.chars().next() == b.chars().next()
            && stem(&a) != stem(&b)
            && strsim::osa_distance(&a, &b) == 1
            && strsim::hamming(&a, &b) != Ok(1))
}
