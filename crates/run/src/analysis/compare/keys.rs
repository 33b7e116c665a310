//! Each key's change over the paired cases, and what it amounts to.
//!
//! The tests' pass rate is one more key, so that plain assertions and crashes count too.

use adjudge_verdict::options::nearest;
use serde::Serialize;
use tsify::Tsify;

use super::cases::title;
use super::gate::ANY;
use super::pairing::Match;
use super::scores::{self, Pair, Series, mean};
use super::significance::{self, SignFlip};
use super::{CompareOptions, interval};
use crate::analysis::summary::one_line;
use adjudge_verdict::{Error, Result};

const PASS_RATE: &str = "Pass rate";
const MAX_DROPS: usize = 3;
/// On a scale of 0 to 1, an interval wider than this rules out nothing that matters.
const MAX_WIDTH: f64 = 0.4;
/// A relative difference below this is the rounding of a sum.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum KeyResult {
    Regression,
    Improvement,
    NoChange,
    TooFew,
    /// No case has a score in both runs.
    NotCompared,
}

#[derive(Debug, Serialize, Tsify)]
pub struct CaseDrop {
    pub id: String,
    pub title: String,
    pub base: f64,
    pub head: f64,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct KeyChange {
    pub key: String,
    /// Whether this is the share of tests that pass, and no key of the user's.
    pub pass_rate: bool,
    pub lower_is_better: bool,
    /// Whether every score was 0 or 1.
    pub binary: bool,
    /// The number of cases with a score in both runs.
    pub pairs: usize,
    pub worse: usize,
    pub better: usize,
    /// Cases with a score in the base, for which the head has an outage, an error or a skip.
    pub unchecked: usize,
    /// The mean over the paired cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<f64>,
    /// Head less base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<f64>,
    /// At 95%, for this key alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<(f64, f64)>,
    /// Two-sided, for this key alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_value: Option<f64>,
    /// Allows for the number of keys. Any `blocking` failure makes it a regression.
    pub result: KeyResult,
    pub base_judges: Vec<String>,
    pub head_judges: Vec<String>,
    pub judge_changed: bool,
    /// The number of tests in which it newly fails, if one such failure is a regression.
    pub blocking: usize,
    pub largest_drops: Vec<CaseDrop>,
    #[serde(skip)]
    pub traits: Traits,
}

/// What only the notes need.
#[derive(Debug)]
pub struct Traits {
    pub in_base: bool,
    pub unbounded: bool,
    pub uneven_repeats: bool,
    pub threshold_changed: bool,
}

pub fn compare(matches: &[Match], options: &CompareOptions) -> Result<Vec<KeyChange>> {
    let mut series = scores::by_key(matches);
    let gated = options.fail_on.iter().filter(|name| *name != ANY);
    let mut named = (options.lower_is_better.iter().chain(&options.ignore)).chain(gated);
    if let Some(name) = named.find(|&name| !series.contains_key(name)) {
        let known = Vec::from_iter(series.keys().map(String::as_str));
        let hint = nearest(name, &known).map(|key| format!(" Did you mean \"{key}\"?"));
        let message = format!(
            "Neither run has the key \"{name}\".{}",
            hint.unwrap_or_default()
        );
        return Err(Error::invalid(one_line(&message, 300)));
    }
    series.retain(|key, _| !options.ignore.contains(key));

    let mut passing = measure(PASS_RATE.into(), &scores::pass_rate(matches), false);
    passing.0.pass_rate = true;
    let measured = series.into_iter().map(|(key, series)| {
        let lower_is_better = series.lower_is_better || options.lower_is_better.contains(&key);
        measure(key, &series, lower_is_better)
    });
    let (mut keys, tests): (Vec<_>, Vec<_>) = [passing].into_iter().chain(measured).unzip();
    let level = significance::level(&tests);
    for key in &mut keys {
        key.result = decide(key, level);
    }
    Ok(keys)
}

fn change_of(&Pair { base, head, .. }: &Pair) -> f64 {
    let is_rounding = (head - base).abs() <= ROUNDING * base.abs().max(head.abs());
    if is_rounding { 0.0 } else { head - base }
}

fn measure(key: String, series: &Series, lower_is_better: bool) -> (KeyChange, SignFlip) {
    let column = |of: fn(&Pair) -> f64| Vec::from_iter(series.pairs.iter().map(of));
    let changes = column(change_of);
    let test = significance::test(&changes);
    let gain = |pair: &Pair| change_of(pair) * if lower_is_better { -1.0 } else { 1.0 };
    let mut drops = Vec::from_iter(series.pairs.iter().filter(|pair| gain(pair) < 0.0));
    drops.sort_by(|a, b| gain(a).total_cmp(&gain(b)));
    let largest_drops = drops.iter().take(MAX_DROPS).map(|pair| CaseDrop {
        id: pair.case.id.clone(),
        title: title(pair.case),
        base: pair.base,
        head: pair.head,
    });
    let change = KeyChange {
        key,
        pass_rate: false,
        lower_is_better,
        binary: !series.graded,
        pairs: changes.len(),
        worse: drops.len(),
        better: series.pairs.iter().filter(|pair| gain(pair) > 0.0).count(),
        unchecked: series.unchecked,
        base: mean(&column(|pair| pair.base)),
        head: mean(&column(|pair| pair.head)),
        change: mean(&changes),
        interval: interval::of_mean(&changes, !series.graded),
        p_value: (!changes.is_empty()).then_some(test.p_value),
        result: KeyResult::NotCompared,
        base_judges: series.base_judges.iter().map(|&name| name.into()).collect(),
        head_judges: series.head_judges.iter().map(|&name| name.into()).collect(),
        judge_changed: series.judge_changed,
        blocking: 0,
        largest_drops: largest_drops.collect(),
        traits: Traits {
            in_base: series.in_base,
            unbounded: series.unbounded,
            uneven_repeats: series.uneven_repeats,
            threshold_changed: series.threshold_changed,
        },
    };
    (change, test)
}

fn decide(key: &KeyChange, level: f64) -> KeyResult {
    let (Some(change), Some(p_value)) = (key.change, key.p_value) else {
        return KeyResult::NotCompared;
    };
    let is_vague = |(low, high): (f64, f64)| !key.traits.unbounded && high - low > MAX_WIDTH;
    if p_value <= level && (change > 0.0) == key.lower_is_better {
        KeyResult::Regression
    } else if p_value <= level {
        KeyResult::Improvement
    } else if significance::least_p_value(key.pairs) > level || key.interval.is_none_or(is_vague) {
        KeyResult::TooFew
    } else {
        KeyResult::NoChange
    }
}
