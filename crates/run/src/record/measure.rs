//! Knows the keys that name a latency, a number of tokens or a cost.
//!
//! Those are better when small, and are no share of anything, even when they lie from 0 to 1. Every
//! word of the key must be known, so `tokens_per_second` and `low_latency` stay plain scores.

const SCOPES: [&str; 12] = [
    "app",
    "avg",
    "completion",
    "input",
    "llm",
    "model",
    "num",
    "output",
    "prompt",
    "reasoning",
    "response",
    "total",
];
const UNITS: [&str; 10] = [
    "cents", "count", "eur", "in", "ms", "s", "sec", "seconds", "usd", "used",
];
const MEASURES: [&str; 4] = ["cost", "latency", "tokens", "token"];

/// Letter case and what joins the words make no difference.
pub fn names_measure(key: &str) -> bool {
    fn without<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
        let rests = words.iter().filter_map(|word| text.strip_prefix(word));
        rests.min_by_key(|rest| rest.len())
    }
    fn without_all<'a>(mut text: &'a str, words: &[&str]) -> &'a str {
        while let Some(rest) = without(text, words) {
            text = rest;
        }
        text
    }
    let letters = key.chars().filter(|it| it.is_alphanumeric());
    let letters = String::from_iter(letters.map(|it| it.to_ascii_lowercase()));
    without(without_all(&letters, &SCOPES), &MEASURES)
        .is_some_and(|rest| without_all(rest, &UNITS).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measure_is_known_however_it_is_spelt() {
        let measures = "latencyMs inputTokens outputTokens totalTokens costUsd latency Latency(s) \
                        latency_in_seconds prompt_tokens token-count tokens_used total.cost COST";
        let others = "tokens_per_second low_latency latency_ok cost_accuracy saved_tokens \
                      latency_score costume total";
        for (keys, expected) in [(measures, true), (others, false)] {
            for key in keys.split(' ') {
                assert_eq!(names_measure(key), expected, "{key}");
            }
        }
    }
}
