//! The summary's table of keys.

use std::cmp::Reverse;

use super::{counted, nonzero, one_line};
use crate::analysis::numbers::Scale;
use crate::analysis::stats::KeyStats;

const MAX_KEYS: usize = 20;

/// Where there are too many keys, shows those with the most results.
pub fn table(mut keys: Vec<KeyStats>) -> Vec<String> {
    let more = keys.len().saturating_sub(MAX_KEYS);
    keys.sort_by_key(|key| Reverse(key.count + key.inconclusive));
    keys.truncate(MAX_KEYS);
    keys.sort_by(|a, b| (a.is_usage(), &a.key).cmp(&(b.is_usage(), &b.key)));
    let names: Vec<_> = keys.iter().map(|key| one_line(&key.key, 40)).collect();
    let Some(width) = names.iter().map(|name| name.chars().count().max(3)).max() else {
        return Vec::new();
    };
    let row = |[key, mean, count, error, notes]: [&str; 5]| {
        let row = format!("  {key:<width$}  {mean:>9}  {count:>6}  {error:>10}  {notes}");
        row.trim_end().to_owned()
    };
    let mut lines = vec![row(["Key", "Mean", "Count", "Std. error", ""])];
    for (key, name) in keys.iter().zip(&names) {
        let mut notes: Vec<_> = nonzero(&[(key.inconclusive, "inconclusive")]).collect();
        notes.extend(key.lower_is_better.then(|| "lower is better".to_owned()));
        let scale = Scale::of(key.mean, None);
        let (mean, error) = (scale.level(key.mean), scale.level(key.standard_error));
        lines.push(row([
            name,
            &mean,
            &key.count.to_string(),
            &error,
            &notes.join(", "),
        ]));
    }
    lines.extend((more > 0).then(|| format!("  and {} in the record", counted(more, "more key"))));
    lines
}
