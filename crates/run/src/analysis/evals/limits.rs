//! Reads `minScores` and `maxScores`: for each key, a limit on its mean or on its percentiles.

use std::collections::BTreeMap;

use adjudge_verdict::options::read;
use serde::Deserialize;
use serde_json::Value;

use crate::analysis::compare::mean;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Min,
    Max,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Min, Self::Max];

    pub fn option(self) -> &'static str {
        match self {
            Self::Min => "minScores",
            Self::Max => "maxScores",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    /// Above 0, and at most 100.
    Percentile(f64),
}

impl Statistic {
    fn named(name: &str) -> Option<Self> {
        if name == "mean" {
            return Some(Self::Mean);
        }
        let is_plain = |digits: &&str| digits.starts_with(|it| matches!(it, '1'..='9'));
        let share: f64 = name.strip_prefix('p').filter(is_plain)?.parse().ok()?;
        (share <= 100.0).then_some(Self::Percentile(share))
    }

    /// A percentile is by nearest rank: the least score that this share of them does not exceed.
    pub fn of(self, mut scores: Vec<f64>) -> Option<f64> {
        let Self::Percentile(share) = self else {
            return mean(&scores);
        };
        scores.sort_by(f64::total_cmp);
        // 99.9% of 1,000 is a hair over 999 in binary.
        let rank = (share * scores.len() as f64 / 100.0 - 1e-9).ceil() as usize;
        scores.get(rank.saturating_sub(1)).copied()
    }

    pub fn name(self) -> String {
        match self {
            Self::Mean => "mean".to_owned(),
            Self::Percentile(share) => format!("p{share}"),
        }
    }
}

/// What one option asks of one key.
#[derive(Debug)]
pub struct Gate {
    pub side: Side,
    pub key: String,
    /// Never empty.
    pub limits: Vec<(Statistic, f64)>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, or an object such as { p95: 2000 }"
)]
enum Given {
    Mean(f64),
    Each(BTreeMap<String, f64>),
}

/// `options` are a suite's.
pub fn read_gates(options: &Value) -> Result<Vec<Gate>, String> {
    let mut gates = Vec::new();
    for side in Side::BOTH {
        let option = side.option();
        let given: Option<BTreeMap<String, Given>> = read(option, options[option].clone())?;
        for (key, given) in given.unwrap_or_default() {
            let limits = read_limits(given).map_err(|why| format!("`{option}.{key}`: {why}"))?;
            gates.push(Gate { side, key, limits });
        }
    }
    Ok(gates)
}

fn read_limits(given: Given) -> Result<Vec<(Statistic, f64)>, String> {
    const FIX: &str = "Write `mean`, or a percentile from `p1` to `p100`, as in { p95: 2000 }.";
    let named = |(name, limit): (String, f64)| match Statistic::named(&name) {
        Some(statistic) => Ok((statistic, limit)),
        None => Err(format!("there is no statistic `{name}`. {FIX}")),
    };
    match given {
        Given::Mean(limit) => Ok(vec![(Statistic::Mean, limit)]),
        Given::Each(limits) if limits.is_empty() => Err(format!("it has no limit. {FIX}")),
        Given::Each(limits) => limits.into_iter().map(named).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_percentile_is_the_least_score_that_covers_its_share() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let count = [random.usize(1..40), 1000][random.usize(0..2)];
            let scores = Vec::from_iter((0..count).map(|_| f64::from(random.u16(..))));
            let tenths = random.usize(10..=1000);
            let statistic = Statistic::named(&format!("p{}", tenths as f64 / 10.0)).unwrap();
            let found = statistic.of(scores.clone()).unwrap();
            let covers =
                |top: f64| scores.iter().filter(|it| **it <= top).count() * 1000 >= tenths * count;
            assert!(covers(found) && !covers(found - 0.5));
        }
    }

    #[test]
    fn a_limit_that_would_check_nothing_is_refused() {
        for (limit, words) in [
            (json!({ "P95": 1 }), "no statistic `P95`"),
            (json!({ "p950": 1 }), "no statistic"),
            (json!({ "p0.95": 1 }), "no statistic"),
            (json!({ "avg": 1 }), "no statistic"),
            (json!({}), "no limit"),
            (json!("2000"), "expected a number, or"),
            (json!({ "p95": null }), "expected a number, or"),
            (json!(null), "expected a number, or"),
        ] {
            let problem = read_gates(&json!({ "maxScores": { "ms": limit } })).unwrap_err();
            assert!(
                problem.starts_with("`maxScores.ms`") && problem.contains(words),
                "{problem}"
            );
        }
        assert!(read_gates(&json!({ "maxScores": 5 })).is_err());
    }
}
