//! What the app's own calls used: as scores of their sample, and as a cost apart from the judges'.
//!
//! A sum with an unknown part is no score, since a budget would pass on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Cost, Feedback, FeedbackScore, Sample, Spent};
use adjudge_verdict::{AppCall, CallSource};

struct Measure {
    key: &'static str,
    of: fn(&AppCall) -> Option<f64>,
    /// What to do about a call that lacks it.
    advice: &'static str,
}

const UNCOUNTED: &str = "Its reply broke off, or counted no tokens. OpenAI counts a stream only if it is asked \
                         to, with stream_options: { include_usage: true }.";
const LATENCY: &str = "latencyMs";

const MEASURES: [Measure; 5] = [
    Measure {
        key: LATENCY,
        of: |call| call.latency_ms,
        advice: "Give logUsage the promise of the result, or a `latencyMs`.",
    },
    Measure {
        key: "inputTokens",
        of: |call| Some(call.usage?.input_tokens.into()),
        advice: UNCOUNTED,
    },
    Measure {
        key: "outputTokens",
        of: |call| Some(call.usage?.output_tokens.into()),
        advice: UNCOUNTED,
    },
    Measure {
        key: "totalTokens",
        of: |call| {
            call.usage
                .map(|it| f64::from(it.input_tokens) + f64::from(it.output_tokens))
        },
        advice: UNCOUNTED,
    },
    Measure {
        key: "costUsd",
        of: |call| call.cost_usd,
        advice: "Give its model a price in `pricing`.",
    },
];

/// Whether nothing at all is known of it.
fn is_open(call: &AppCall) -> bool {
    call.source != CallSource::Logged && call.latency_ms.is_none()
}

impl Measure {
    fn calls<'a>(&self, sample: &'a Sample) -> impl Iterator<Item = &'a AppCall> {
        let is_of_all = self.key == LATENCY;
        sample
            .calls
            .iter()
            .filter(move |call| is_of_all || call.model.is_some() || is_open(call))
    }
}

impl Sample {
    /// Adds each sum that is known as feedback, unless the test has scored that key itself.
    pub fn measure_calls(&mut self) {
        self.drop_calls_seen_twice();
        for measure in &MEASURES {
            let parts: Option<Vec<f64>> = measure.calls(self).map(measure.of).collect();
            if let Some(parts) =
                parts.filter(|parts| !parts.is_empty() && !self.scores(measure.key))
            {
                self.feedback.push(Feedback {
                    key: measure.key.to_owned(),
                    score: Some(FeedbackScore::Number(parts.iter().sum())),
                    lower_is_better: Some(true),
                    ..Feedback::default()
                });
            }
        }
    }

    fn scores(&self, key: &str) -> bool {
        self.feedback.iter().any(|each| each.key == key)
    }

    /// Why the sample has no score under `key`, if that is a measure of the calls that it made.
    pub fn unmeasured(&self, key: &str) -> Option<String> {
        let measure = MEASURES
            .iter()
            .find(|it| it.key == key && !self.scores(key))?;
        let call = measure
            .calls(self)
            .find(|call| (measure.of)(call).is_none())?;
        if is_open(call) {
            return Some(format!(
                "`{key}` is unknown, since a call could not be tied to its test, or had not ended \
                 when that test did. Await each call. If they pass through a queue or a server, \
                 run the tests one at a time."
            ));
        }
        let model = call.model.as_deref().filter(|name| !name.is_empty());
        let is_uncounted = call.usage.is_none() && key != LATENCY;
        Some(format!(
            "`{key}` is unknown for a call to {}. {}",
            model.unwrap_or("an unnamed model"),
            if is_uncounted {
                UNCOUNTED
            } else {
                measure.advice
            }
        ))
    }

    /// `logUsage` may be given a result that came through `recordedFetch`.
    fn drop_calls_seen_twice(&mut self) {
        let counts = |call: &AppCall| call.usage.map(|it| (it.input_tokens, it.output_tokens));
        let mut fetched = BTreeMap::<_, Vec<String>>::new();
        for call in self
            .calls
            .iter()
            .filter(|call| call.source != CallSource::Logged)
        {
            fetched
                .entry(counts(call))
                .or_default()
                .extend(call.model.clone());
        }
        let mut takes_twin = |call: &AppCall| {
            let (models, own) = (fetched.get_mut(&counts(call))?, call.model.as_deref()?);
            // Either may name a dated snapshot, or nothing.
            let is_same = |model: &String| model.starts_with(own) || own.starts_with(&**model);
            models
                .iter()
                .rposition(is_same)
                .map(|at| models.swap_remove(at))
        };
        self.calls
            .retain(|call| call.source != CallSource::Logged || takes_twin(call).is_none());
    }
}

/// What the app's calls to models used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct AppCost {
    pub calls: u32,
    /// How many of them made no request. They count in `cost` as their originals did.
    pub replayed: u32,
    pub cost: Cost,
}

impl AppCost {
    /// None if they called no model.
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Option<Self> {
        let calls = samples.into_iter().flat_map(|sample| &sample.calls);
        Self::sum(calls.filter(|call| call.model.is_some()).map(|call| {
            Self {
                calls: 1,
                replayed: (call.source == CallSource::Replayed).into(),
                cost: Spent {
                    usage: call.usage.unwrap_or_default(),
                    cost_usd: call.cost_usd,
                }
                .into(),
            }
        }))
    }

    pub fn sum(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.reduce(|a, b| Self {
            calls: a.calls.saturating_add(b.calls),
            replayed: a.replayed.saturating_add(b.replayed),
            cost: [a.cost, b.cost].into_iter().sum(),
        })
    }
}
