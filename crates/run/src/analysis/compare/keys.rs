//! Each key's change over the paired cases, and what it amounts to.
//!
//! The tests' pass rate is one more key, so that plain assertions and crashes count too. Each
//! variant has its own figures for each key.

use std::collections::HashMap;

use adjudge_verdict::options::nearest;
use serde::Serialize;
use tsify::Tsify;

use super::cases::title;
use super::gate::ANY;
use super::pairing::Match;
use super::scores::{self, Pair, Series, mean};
use super::significance::{self, SignFlip};
use super::{CompareOptions, interval};
use crate::analysis::grouped;
use crate::analysis::numbers::Scale;
use crate::analysis::summary::one_line;
use crate::record::of_variant;
use adjudge_verdict::{Error, Result};

pub const PASS_RATE: &str = "Pass rate";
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

impl KeyResult {
    pub fn is_beyond_noise(self) -> bool {
        matches!(self, Self::Regression | Self::Improvement)
    }
}

/// A key's figures as the command prints them.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct ShownChange {
    pub base: String,
    pub head: String,
    pub change: String,
    pub interval: String,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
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
    pub shown: ShownChange,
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

impl KeyChange {
    /// The key, with its variant if it has one.
    pub fn label(&self) -> String {
        of_variant(&self.key, self.variant.as_deref())
    }

    /// The change, if it is beyond noise, and so must not be rounded away.
    pub fn clear_change(&self) -> Option<f64> {
        self.change.filter(|_| self.result.is_beyond_noise())
    }

    pub fn has_moved(&self) -> bool {
        self.worse + self.better > 0
    }

    /// Whether it is within noise, though its own interval excludes zero.
    pub fn is_borderline(&self) -> bool {
        let excludes_zero = |(low, high): (f64, f64)| low > 0.0 || high < 0.0;
        self.result == KeyResult::NoChange && self.interval.is_some_and(excludes_zero)
    }

    /// Takes the words for a change beyond noise.
    pub fn result_words(&self, [worse, better]: [&'static str; 2]) -> &'static str {
        match self.result {
            KeyResult::Regression => worse,
            KeyResult::Improvement => better,
            KeyResult::NoChange if !self.has_moved() => "unchanged",
            KeyResult::NoChange => "within noise",
            KeyResult::TooFew => "too few to tell",
            KeyResult::NotCompared if self.traits.in_base || self.pass_rate => "not compared",
            KeyResult::NotCompared => "new",
        }
    }

    fn show(&mut self) {
        let means = self.base.into_iter().chain(self.head);
        let scale = match self.binary {
            true => Scale::Share,
            false => Scale::of(means, self.clear_change()),
        };
        self.shown = ShownChange {
            base: scale.level(self.base),
            head: scale.level(self.head),
            change: scale.change(self.change),
            interval: scale.interval(self.interval),
        };
    }
}

pub fn compare(matches: &[Match], options: &CompareOptions) -> Result<Vec<KeyChange>> {
    let gated = options.fail_on.iter().filter(|name| *name != ANY);
    let named = (options.lower_is_better.iter().chain(&options.ignore)).chain(gated);
    let mut named = named.peekable();
    let series = named
        .peek()
        .map(|_| scores::by_key(matches))
        .unwrap_or_default();
    if let Some(name) = named.find(|&name| !series.contains_key(name)) {
        let known = Vec::from_iter(series.keys().map(String::as_str));
        let hint = nearest(name, &known).map(|key| format!(" Did you mean \"{key}\"?"));
        let message = format!(
            "Neither run has the key \"{name}\".{}",
            hint.unwrap_or_default()
        );
        return Err(Error::invalid(one_line(&message, 300)));
    }
    let whole = of_each_variant(&[matches.to_vec()], options);
    Ok(whole.into_iter().flatten().collect())
}

/// As [`in_groups`], where each group's variants are apart.
pub fn of_each_variant(groups: &[Vec<Match>], options: &CompareOptions) -> Vec<Vec<KeyChange>> {
    let parts = groups.iter().enumerate().flat_map(|(at, matches)| {
        let mut variants = grouped(matches.iter().copied(), Match::variant);
        variants.extend(matches.is_empty().then(Default::default));
        (variants.into_iter()).map(move |(variant, matches)| ((at, variant), matches))
    });
    let (owners, parts): (Vec<_>, Vec<_>) = parts.unzip();
    let mut changes = Vec::from_iter(groups.iter().map(|_| Vec::new()));
    for ((at, variant), keys) in owners.into_iter().zip(in_groups(&parts, options)) {
        changes[at].extend(keys.into_iter().map(|key| KeyChange {
            variant: variant.map(String::from),
            ..key
        }));
    }
    changes
}

/// Each group's pass rate and keys. All of them share one level of significance.
pub fn in_groups(groups: &[Vec<Match>], options: &CompareOptions) -> Vec<Vec<KeyChange>> {
    let mut series = Vec::from_iter(groups.iter().map(|matches| scores::by_key(matches)));
    // A key has one direction and one kind of scale, whatever a single group holds of it.
    let mut kinds = HashMap::<String, [bool; 3]>::new();
    for (key, it) in series.iter().flatten() {
        let [is_lower, graded, unbounded] = kinds.entry(key.clone()).or_default();
        *is_lower |= it.lower_is_better || options.lower_is_better.contains(key);
        (*graded, *unbounded) = (*graded || it.graded, *unbounded || it.unbounded);
    }
    for (key, it) in series.iter_mut().flatten() {
        [it.lower_is_better, it.graded, it.unbounded] = kinds[key];
    }
    let measured = groups.iter().zip(series).map(|(matches, series)| {
        let mut passing = measure(PASS_RATE.into(), &scores::pass_rate(matches));
        passing.0.pass_rate = true;
        let kept = (series.into_iter()).filter(|(key, _)| !options.ignore.contains(key));
        let keys = kept.map(|(key, series)| measure(key, &series));
        [passing].into_iter().chain(keys).unzip()
    });
    let (mut keys, tests): (Vec<Vec<_>>, Vec<Vec<_>>) = measured.unzip();
    let level = significance::level(&tests.concat());
    for key in keys.iter_mut().flatten() {
        key.result = decide(key, level);
        key.show();
    }
    keys
}

fn change_of(&Pair { base, head, .. }: &Pair) -> f64 {
    let is_rounding = (head - base).abs() <= ROUNDING * base.abs().max(head.abs());
    if is_rounding { 0.0 } else { head - base }
}

fn measure(key: String, series: &Series) -> (KeyChange, SignFlip) {
    let lower_is_better = series.lower_is_better;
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
        variant: None,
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
        interval: interval::of_mean(&changes, !series.graded, !series.unbounded),
        p_value: (!changes.is_empty()).then_some(test.p_value),
        result: KeyResult::NotCompared,
        base_judges: series.base_judges.iter().map(|&name| name.into()).collect(),
        head_judges: series.head_judges.iter().map(|&name| name.into()).collect(),
        judge_changed: series.judge_changed,
        blocking: 0,
        largest_drops: largest_drops.collect(),
        shown: ShownChange::default(),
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
