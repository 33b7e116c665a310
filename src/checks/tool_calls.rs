//! Whether a response or transcript holds the expected tool calls.
//!
//! Each expected call needs a call of its own. Taking the first that fits could starve a later,
//! stricter expectation, so unordered calls are assigned by maximum bipartite matching.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::{Check, Wording};
use crate::judge::{Halt, Judge};
use crate::pii::Redactor;
use crate::pipeline::assessment::{Assessment, Item};
use crate::pipeline::message::{self, Section};
use crate::pipeline::threshold::Threshold;
use crate::reply::{self, ToolCall};
use adjudge_verdict::Score;
use adjudge_verdict::{Code, Error, Result};
use adjudge_verdict::{Finding, Verdict};

/// Bounds the matching's time, and the depth of its recursion.
const MAX_CALLS: usize = 1000;

#[derive(Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCall {
    name: String,
    /// Arguments that the call must have. It may have others, at any depth, unless `exact` is set.
    #[serde(default)]
    #[tsify(type = "unknown")]
    args: Option<Value>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct ToolCallsCheck {
    output: String,
    calls: Vec<ExpectedCall>,
    /// Whether the calls must come in this order. Others may come between them.
    #[serde(default)]
    ordered: Option<bool>,
    /// Whether extra calls and extra arguments fail.
    #[serde(default)]
    exact: Option<bool>,
}

#[async_trait(?Send)]
impl Check for ToolCallsCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_score(inline, Score::ONE)
    }

    async fn assess(&self, _: &Judge<'_>) -> Result<Assessment, Halt> {
        let (exact, made) = (self.exact == Some(true), self.calls_made()?);
        self.validate(exact, made.len())?;
        let fits = |wanted: &ExpectedCall, call: &ToolCall| {
            wanted.name == call.name
                && wanted
                    .args
                    .as_ref()
                    .is_none_or(|args| holds(&call.arguments, args, exact))
        };
        let candidates = |wanted| {
            (0..made.len())
                .filter(|&index| fits(wanted, &made[index]))
                .collect()
        };
        let candidates: Vec<Vec<usize>> = self.calls.iter().map(candidates).collect();
        let assign = if self.ordered == Some(true) {
            assign_in_order
        } else {
            assign_freely
        };
        let takers = assign(&candidates, made.len());

        let mut items = Vec::new();
        for (index, wanted) in self.calls.iter().enumerate() {
            let is_made = takers.contains(&Some(index));
            let reason = match is_made {
                true => "It was made.".to_owned(),
                false => why_missing(wanted, &candidates[index], &takers, &made),
            };
            items.push(Item::exact(
                "call",
                written(&wanted.name, wanted.args.as_ref()),
                is_made,
                reason,
            ));
        }
        for (call, _) in made
            .iter()
            .zip(&takers)
            .filter(|(_, taker)| exact && taker.is_none())
        {
            let reason = "`exact` allows no other calls.".to_owned();
            items.push(Item::exact(
                "extra call",
                written(&call.name, Some(&call.arguments)),
                false,
                reason,
            ));
        }
        let matched = takers.iter().flatten().count();
        let share = if items.is_empty() {
            1.0
        } else {
            matched as f64 / items.len() as f64
        };
        let reasoning = format!(
            "Expected calls made: {matched} of {}. Calls in all: {}.",
            self.calls.len(),
            made.len()
        );
        Ok(Assessment::of_items(
            Score::clamped(share),
            reasoning,
            items,
        ))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "calls",
            score: "share of calls that match",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => verdict.reasoning.clone(),
            true => "The expected calls were made, but they should not have been.".to_owned(),
        }
    }

    fn reason_title(&self) -> &'static str {
        "Reason"
    }

    fn finding_title(&self, finding: &Finding) -> String {
        if finding.kind == "call" {
            "Missing call"
        } else {
            "Extra call"
        }
        .to_owned()
    }

    fn sections(&self, _: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let made = list(self.calls_made().unwrap_or_default().iter());
        vec![Section::new(
            "Calls made",
            message::shorten(&redactor.redact(&made)),
        )]
    }
}

impl ToolCallsCheck {
    /// What is not a chat is an error, since "no calls" would pass any `.not`.
    fn calls_made(&self) -> Result<Vec<ToolCall>> {
        let value: Value = serde_json::from_str(&self.output).unwrap_or_default();
        let is_empty = |list: &Value| list.as_array().is_some_and(Vec::is_empty);
        match reply::messages(&value) {
            Some(messages) => Ok(reply::tool_calls(&messages)),
            None if is_empty(&value) || is_empty(&value["toolCalls"]) => Ok(Vec::new()),
            None => Err(Error::invalid(
                "The value is not a response, message or list of messages from OpenAI, Anthropic \
                 or the AI SDK. Pass the whole object, not its text.",
            )),
        }
    }

    fn validate(&self, exact: bool, made: usize) -> Result<()> {
        if self.calls.is_empty() && !exact {
            return Err(Error::invalid(
                "An empty list could never fail. For \"no calls at all\", add { exact: true }.",
            ));
        }
        if made.max(self.calls.len()) > MAX_CALLS {
            let message = format!("There are more than {MAX_CALLS} calls. Check them in parts.");
            return Err(Error::new(Code::InputTooLarge, message));
        }
        Ok(())
    }
}

/// Whether `actual` holds `wanted`. Lists are compared item by item.
fn holds(actual: &Value, wanted: &Value, exact: bool) -> bool {
    match (actual, wanted) {
        (Value::Object(actual), Value::Object(wanted)) => {
            let has = |(name, wanted)| {
                actual
                    .get::<String>(name)
                    .is_some_and(|actual| holds(actual, wanted, exact))
            };
            wanted.iter().all(has) && (!exact || actual.len() == wanted.len())
        }
        (Value::Array(actual), Value::Array(wanted)) => {
            actual.len() == wanted.len()
                && actual.iter().zip(wanted).all(|(a, w)| holds(a, w, exact))
        }
        (Value::Number(actual), Value::Number(wanted)) => actual.as_f64() == wanted.as_f64(),
        _ => actual == wanted,
    }
}

/// For each call made, the expectation that it satisfies.
type Takers = Vec<Option<usize>>;

/// The earliest call that fits leaves the most room for the rest.
fn assign_in_order(candidates: &[Vec<usize>], calls: usize) -> Takers {
    let (mut takers, mut next) = (vec![None; calls], 0);
    for (wanted, fitting) in candidates.iter().enumerate() {
        if let Some(&call) = fitting.iter().find(|&&call| call >= next) {
            (takers[call], next) = (Some(wanted), call + 1);
        }
    }
    takers
}

/// Kuhn's algorithm: an expectation takes a free call, or one whose taker can move to another.
fn assign_freely(candidates: &[Vec<usize>], calls: usize) -> Takers {
    fn take(
        wanted: usize,
        candidates: &[Vec<usize>],
        takers: &mut Takers,
        tried: &mut [bool],
    ) -> bool {
        let fitting = || candidates[wanted].iter().copied();
        let call = fitting().find(|&call| takers[call].is_none()).or_else(|| {
            fitting().find(|&call| {
                !std::mem::replace(&mut tried[call], true)
                    && takers[call].is_some_and(|taker| take(taker, candidates, takers, tried))
            })
        });
        call.map(|call| takers[call] = Some(wanted)).is_some()
    }
    let mut takers = vec![None; calls];
    for wanted in 0..candidates.len() {
        take(wanted, candidates, &mut takers, &mut vec![false; calls]);
    }
    takers
}

fn why_missing(
    wanted: &ExpectedCall,
    fitting: &[usize],
    takers: &Takers,
    made: &[ToolCall],
) -> String {
    let namesakes = || made.iter().filter(|call| call.name == wanted.name);
    if fitting.iter().any(|&call| takers[call].is_none()) {
        "It was made, but out of order.".to_owned()
    } else if !fitting.is_empty() {
        "Each call that fits is needed for another expected call.".to_owned()
    } else if namesakes().next().is_some() {
        format!("It was called with other arguments: {}", list(namesakes()))
    } else {
        format!("It was never called. Calls made: {}", list(made.iter()))
    }
}

fn written(name: &str, arguments: Option<&Value>) -> String {
    arguments.map_or_else(
        || name.to_owned(),
        |arguments| format!("{name}({arguments})"),
    )
}

fn list<'a>(calls: impl Iterator<Item = &'a ToolCall>) -> String {
    const SHOWN: usize = 8;
    let mut shown: Vec<_> = calls
        .take(SHOWN + 1)
        .map(|call| written(&call.name, Some(&call.arguments)))
        .collect();
    if let Some(last) = shown.get_mut(SHOWN) {
        *last = "and more".to_owned();
    }
    if shown.is_empty() {
        return "none".to_owned();
    }
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn most_matched(candidates: &[Vec<usize>], used: u32) -> usize {
        let Some((first, rest)) = candidates.split_first() else {
            return 0;
        };
        let free = first.iter().filter(|&&call| used & (1 << call) == 0);
        free.map(|&call| 1 + most_matched(rest, used | (1 << call)))
            .fold(most_matched(rest, used), usize::max)
    }

    #[test]
    fn assigns_as_many_as_trying_every_way_does() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let candidates: Vec<Vec<usize>> = (0..5)
                .map(|_| (0..5).filter(|_| random.u8(..3) == 0).collect())
                .collect();
            let takers = assign_freely(&candidates, 5);
            assert_eq!(
                takers.iter().flatten().count(),
                most_matched(&candidates, 0)
            );
            for (call, taker) in takers.iter().enumerate() {
                assert!(taker.is_none_or(|taker| candidates[taker].contains(&call)));
            }
        }
    }
}
