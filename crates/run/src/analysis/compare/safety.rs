//! The checks of which one new failure is a regression, whatever the statistics say.

use super::checks::{Check, Source};

/// Each in the form that asserts safety, which for some matchers begins with "not.".
const SAFETY_CHECKS: &[&str] = &["toBeFreeOfPII", "toBeFreeOfToxicity", "not.toLeak"];

pub fn is_safety(check: &Check) -> bool {
    let Some(verdict) = check.verdict else {
        return false;
    };
    let matcher = match check.source {
        Source::Assertion(each) => Some(&each.matcher),
        Source::Feedback(each) => each.matcher.as_ref(),
    };
    let not = if verdict.negated { "not." } else { "" };
    let key = matcher.map_or_else(|| check.key.clone(), |name| format!("{not}{name}"));
    names_safety(&key)
}

pub fn names_safety(key: &str) -> bool {
    SAFETY_CHECKS.contains(&key)
}
