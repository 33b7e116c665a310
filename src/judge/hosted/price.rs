//! What a reply cost. An unknown model has no cost, rather than a cost of zero.

use std::collections::BTreeMap;

use crate::config::Price;
use adjudge_verdict::Usage;
use adjudge_verdict::{Error, Result};

/// A model, the prompt size above which the price applies, and US dollars per million tokens in
/// and out. A model's dearer tier comes first.
const LIST_PRICES: [(&str, u32, f64, f64); 5] = [
    ("gpt-5.4-mini", 0, 0.75, 4.50),
    ("gpt-6-luna", 0, 0.10, 0.50),
    ("claude-haiku-5-5", 100_000, 0.50, 2.50),
    ("claude-haiku-5-5", 0, 0.10, 0.50),
    ("claude-haiku-4-5", 0, 1.00, 5.00),
];

pub fn cost_usd(model: &str, usage: Usage, pricing: &BTreeMap<String, Price>) -> Option<f64> {
    let price = pricing
        .get(model)
        .or_else(|| {
            pricing
                .iter()
                .find_map(|(name, price)| is_model(model, name).then_some(price))
        })
        .copied()
        .or_else(|| list_price(model, usage))?;
    let input = f64::from(usage.input_tokens) * price.input_per_token;
    Some(input + f64::from(usage.output_tokens) * price.output_per_token)
}

pub fn require_known(model: &str, pricing: &BTreeMap<String, Price>) -> Result<()> {
    let message = || {
        format!("`maxCostUsd` is set, but {model} has no known price. Give it one in `pricing`.")
    };
    cost_usd(model, Usage::default(), pricing)
        .map(drop)
        .ok_or_else(|| Error::invalid(message()))
}

/// A dated snapshot costs what its model does.
fn is_model(model: &str, name: &str) -> bool {
    let rest = model.strip_prefix(name);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("-20"))
}

fn list_price(model: &str, usage: Usage) -> Option<Price> {
    let &(_, _, input, output) = LIST_PRICES.iter().find(|&&(name, above, ..)| {
        is_model(model, name) && (above == 0 || usage.input_tokens > above)
    })?;
    Some(Price {
        input_per_token: input / 1e6,
        output_per_token: output / 1e6,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_by_model_snapshot_and_tier() {
        let cents = |model, input_tokens| {
            let usage = Usage {
                input_tokens,
                output_tokens: 100_000,
            };
            cost_usd(model, usage, &BTreeMap::new()).map(|cost| (cost * 100.0).round())
        };
        assert_eq!(cents("gpt-5.4-mini-2026-03-17", 1_000_000), Some(120.0));
        assert_eq!(cents("claude-haiku-5-5", 100_000), Some(6.0));
        assert_eq!(cents("claude-haiku-5-5", 200_000), Some(35.0));
        assert_eq!(cents("gpt-5.4-mini-pro", 1), None);
    }
}
