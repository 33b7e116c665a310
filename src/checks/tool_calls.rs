//! Whether a response or transcript holds the expected tool calls.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::{Check, Wording};
use crate::host::Host;
use crate::judge::{Halt, Judge};
use crate::pii::Redactor;
use crate::pipeline::assessment::{Assessment, Item};
use crate::pipeline::message::{self, Section};
use crate::pipeline::threshold::Threshold;
use crate::reply::view::View;
use crate::reply::{Ending, ToolCall};
use adjudge_verdict::Score;
use adjudge_verdict::{Code, Error, Result};
use adjudge_verdict::{Finding, Verdict};

mod arguments;
mod assign;
mod slips;

use arguments::Wanted;
use assign::{Takers, assign_freely, assign_in_order};

/// Bounds the matching's time, and the depth of its recursion.
const MAX_EXPECTED: usize = 1000;
const MAX_PAIRS: usize = 10_000_000;

#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const EXPECTED_VALUE: &str = "
/** Any value. It is spelt out so that a predicate's parameter needs no annotation. */
export type ExpectedValue = ((value: any) => boolean) | readonly ExpectedValue[] | { [name: string]: ExpectedValue } | {} | null | undefined;
";

#[derive(Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCall {
    name: String,
    /// Arguments that the call must have, as values or patterns: RegExps, predicates, Standard
    /// Schemas and asymmetric matchers. It may have others, at any depth, unless `exact` says not.
    #[serde(default)]
    #[tsify(type = "ExpectedValue")]
    args: Option<Value>,
    /// Whether the call must have a result that is no error, or if false, one that is.
    #[serde(default)]
    succeeded: Option<bool>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct ToolCallsCheck {
    output: String,
    calls: Vec<ExpectedCall>,
    /// The path within `calls` of each pattern that the host holds.
    #[serde(default)]
    patterns: Vec<Vec<String>>,
    /// Whether the calls must come in this order. Others may come between them.
    #[serde(default)]
    ordered: Option<bool>,
    /// What may not be there beside the expected: other "calls", other "args", or if true, either.
    #[serde(default)]
    #[tsify(type = r#"boolean | "calls" | "args""#)]
    exact: Value,
    /// Each with its turn, if there are several.
    #[serde(skip)]
    made: Vec<(Option<u32>, ToolCall)>,
    #[serde(skip)]
    hidden_calls: Option<&'static str>,
}

#[async_trait(?Send)]
impl Check for ToolCallsCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn learn(&mut self, view: &mut View) {
        let calls = std::mem::take(&mut view.calls).into_iter();
        self.made = calls
            .map(|(place, call)| (view.turn_at(place), call))
            .collect();
        self.hidden_calls = view.hidden_calls;
        // Arguments that were made as JSON text have been parsed, so those expected are too.
        for args in self.calls.iter_mut().filter_map(|call| call.args.as_mut()) {
            if let Some(Ok(parsed @ Value::Object(_))) = args.as_str().map(serde_json::from_str) {
                *args = parsed;
            }
        }
    }

    fn forbids_each(&self) -> bool {
        self.ordered != Some(true) && !self.is_exact("calls")
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_score(inline, Score::ONE)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        self.validate(judge.is_negated())?;
        let wanted: Vec<_> = (0..self.calls.len())
            .map(|index| self.wanted(index))
            .collect();
        let candidates = (self.calls.iter().zip(&wanted))
            .map(|(call, args)| self.candidates(call, args.as_ref(), judge.host));
        let candidates = candidates.collect::<Result<Vec<_>>>()?;
        if judge.is_negated() {
            let unmet = (self.calls.iter().zip(&candidates)).filter(|(_, found)| found.is_empty());
            for (expected, _) in unmet {
                slips::refuse(expected, self.made.iter().map(|(_, call)| call))?;
            }
        }
        let takers = match self.ordered {
            Some(true) => assign_in_order(&candidates, self.made.len()),
            _ => assign_freely(&candidates, self.made.len()),
        };
        let mut taken = vec![None; self.calls.len()];
        for (call, taker) in takers.iter().enumerate() {
            taker.inspect(|&taker| taken[taker] = Some(call));
        }
        let is_forbidden = judge.is_negated() && self.forbids_each();
        let mut items = Vec::new();
        for (index, call) in self.calls.iter().enumerate() {
            let found = if is_forbidden {
                candidates[index].first().copied()
            } else {
                taken[index]
            };
            let reason = match found {
                Some(found) => format!("It was made: {}", self.list([found])),
                None => self.why_missing(call, &candidates[index], &takers),
            };
            let args = wanted[index]
                .as_ref()
                .map(|args| format!("({})", args.written()));
            items.push(Item::exact(
                "call",
                format!("{}{}", call.name, args.unwrap_or_default()),
                found.is_some(),
                reason,
            ));
        }
        for extra in
            (0..takers.len()).filter(|&call| self.is_exact("calls") && takers[call].is_none())
        {
            let reason = "`exact` allows no other calls.".to_owned();
            items.push(Item::exact("extra call", self.list([extra]), false, reason));
        }
        let matched = taken.iter().flatten().count();
        let share = if items.is_empty() {
            1.0
        } else {
            matched as f64 / items.len() as f64
        };
        let reasoning = format!(
            "Expected calls made: {matched} of {}. Calls in all: {}.",
            self.calls.len(),
            self.made.len()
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
        match (verdict.negated, self.forbids_each()) {
            (false, _) => verdict.reasoning.clone(),
            (true, true) => format!(
                "Forbidden calls made: {} of {}.",
                verdict.findings.len(),
                self.calls.len()
            ),
            (true, false) => {
                "The expected calls were made, but they should not have been.".to_owned()
            }
        }
    }

    fn reason_title(&self) -> &'static str {
        "Reason"
    }

    fn finding_title(&self, finding: &Finding) -> String {
        match (finding.kind.as_str(), finding.pass) {
            (_, true) => "Forbidden call",
            ("call", _) => "Missing call",
            _ => "Extra call",
        }
        .to_owned()
    }

    fn sections(&self, _: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let made = redactor.redact(&self.list(0..self.made.len()));
        vec![Section::new("Calls made", message::shorten(&made))]
    }
}

impl ToolCallsCheck {
    fn is_exact(&self, about: &str) -> bool {
        self.exact == true || self.exact == about
    }

    fn validate(&self, is_negated: bool) -> Result<()> {
        let is_known = self.exact.is_null()
            || self.exact.is_boolean()
            || self.exact == "calls"
            || self.exact == "args";
        let is_malformed = |expected: &ExpectedCall| {
            let has_fields = expected.args.as_ref().is_some_and(Value::is_object);
            has_fields
                && self
                    .namesakes(expected)
                    .any(|call| self.made[call].1.arguments.is_string())
        };
        let problem = if !is_known {
            "`exact` must be true, false, \"calls\" or \"args\"."
        } else if self.calls.is_empty() && !self.is_exact("calls") {
            "An empty list could never fail. For \"no calls at all\", add { exact: true }."
        } else if self.calls.iter().any(|call| call.name.trim().is_empty()) {
            "An expected call has an empty `name`."
        } else if self.calls.len() > MAX_EXPECTED
            || self.calls.len().saturating_mul(self.made.len()) > MAX_PAIRS
        {
            let problem = format!(
                "More than {MAX_EXPECTED} calls are expected, or their number times those made is over {MAX_PAIRS}."
            );
            return Err(Error::new(
                Code::InputTooLarge,
                format!("{problem} Check them in parts."),
            ));
        } else if let Some(problem) = self
            .hidden_calls
            .filter(|_| is_negated || self.is_exact("calls"))
        {
            problem
        } else if is_negated && self.calls.iter().any(is_malformed) {
            "A forbidden tool was called with arguments that are not JSON or not in the value, so `args` cannot rule the call out. Forbid it by its name alone."
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }

    fn wanted(&self, index: usize) -> Option<Wanted<'_>> {
        let mut path = vec![index.to_string(), "args".to_owned()];
        Some(Wanted::new(
            self.calls[index].args.as_ref()?,
            &mut path,
            &self.patterns,
        ))
    }

    fn namesakes(&self, expected: &ExpectedCall) -> impl Iterator<Item = usize> {
        (0..self.made.len()).filter(|&call| self.made[call].1.name == expected.name)
    }

    fn ends_as(&self, expected: &ExpectedCall, call: usize) -> bool {
        let ending = expected.succeeded.map(|well| {
            if well {
                Ending::Succeeded
            } else {
                Ending::Failed
            }
        });
        ending.is_none() || ending == self.made[call].1.ending
    }

    fn candidates(
        &self,
        expected: &ExpectedCall,
        args: Option<&Wanted<'_>>,
        host: &dyn Host,
    ) -> Result<Vec<usize>> {
        let mut fitting = Vec::new();
        for call in self
            .namesakes(expected)
            .filter(|&call| self.ends_as(expected, call))
        {
            let holds = |args: &Wanted<'_>| {
                args.holds(
                    Some(&self.made[call].1.arguments),
                    self.is_exact("args"),
                    host,
                )
            };
            if args.map_or(Ok(true), holds)? {
                fitting.push(call);
            }
        }
        Ok(fitting)
    }

    fn why_missing(&self, expected: &ExpectedCall, fitting: &[usize], takers: &Takers) -> String {
        let ended = || {
            self.namesakes(expected)
                .filter(|&call| self.ends_as(expected, call))
        };
        if fitting.iter().any(|&call| takers[call].is_none()) {
            "It was made, but out of order.".to_owned()
        } else if !fitting.is_empty() {
            "Each call that fits is needed for another expected call.".to_owned()
        } else if ended().next().is_some() {
            format!("It was called with other arguments: {}", self.list(ended()))
        } else if let Some(call) = self.namesakes(expected).last() {
            let ending = match self.made[call].1.ending {
                Some(Ending::Failed) => "it failed",
                Some(Ending::Succeeded) => "it succeeded",
                None => "the value holds no result for it",
            };
            format!("It was called, but {ending}: {}", self.list([call]))
        } else {
            format!(
                "It was never called. Calls made: {}",
                self.list(0..self.made.len())
            )
        }
    }

    fn list(&self, calls: impl IntoIterator<Item = usize>) -> String {
        const SHOWN: usize = 8;
        let written = |index: usize| {
            let (
                turn,
                ToolCall {
                    name, arguments, ..
                },
            ) = &self.made[index];
            let turn = turn.map(|turn| format!(" in turn {turn}"));
            format!("{name}({arguments}){}", turn.unwrap_or_default())
        };
        let mut shown: Vec<_> = calls.into_iter().take(SHOWN + 1).map(written).collect();
        if let Some(last) = shown.get_mut(SHOWN) {
            *last = "and more".to_owned();
        }
        if shown.is_empty() {
            return "none".to_owned();
        }
        shown.join(", ")
    }
}
