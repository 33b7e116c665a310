//! Reads the tokens that model calls used, from a provider's reply or an SDK's result.
//!
//! What a reply does not count stays unknown. It is never taken for zero.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::body::Body;
use crate::config::{JudgeConfig, Price};
use crate::input;
use crate::judge::cost_usd;
use crate::reply::Fields;
use crate::text::words::listed;
use adjudge_verdict::{AppCall, CallSource, Error, Result, Usage};

const HOLDERS: &str = "usage_metadata usageMetadata usage";
const INPUT: &str =
    "input_tokens inputTokens prompt_tokens promptTokens promptTokenCount prompt_eval_count tokens";
const OUTPUT: &str =
    "output_tokens outputTokens completion_tokens completionTokens candidatesTokenCount eval_count";
const TOTAL: &str = "total_tokens totalTokens totalTokenCount";
/// Anthropic counts these apart from the input, and gives no total.
const CACHED: [&str; 2] = ["cache_read_input_tokens", "cache_creation_input_tokens"];
const MODEL: &str = "model modelId model_name modelVersion";
/// Each holds the calls of a run, one by one.
const LISTS: &str = "steps rawResponses messages";
const UNFINISHED: &str = "response.created response.in_progress";
/// Each may hold a chunk's or a message's own fields.
const WRAPPERS: [&str; 7] = [
    "kwargs", "data", "payload", "output", "message", "metadata", "response",
];

#[derive(Default)]
struct Counted {
    model: String,
    usage: Usage,
    /// What a gateway such as OpenRouter says that it charged.
    charged_usd: Option<f64>,
    latency_ms: Option<f64>,
    /// Of a message in a history, which a later result may hold again.
    id: String,
    /// Whether the next count is of the same stream.
    is_open: bool,
}

impl Counted {
    fn of(holder: &Value) -> Option<Self> {
        let usage = match holder.any(HOLDERS) {
            Value::Null => holder,
            usage => usage,
        };
        // The AI SDK's providers give `{ total }`.
        let count = |names| {
            usage
                .any(names)
                .as_u64()
                .or(usage.any(names)["total"].as_u64())
                .unwrap_or(0)
        };
        let cached = CACHED.map(count).into_iter().fold(0, u64::saturating_add);
        let input = count(INPUT).saturating_add(if usage.has(TOTAL) { 0 } else { cached });
        // Some providers leave thinking out of the output, and count it in the total.
        let output = count(OUTPUT).max(count(TOTAL).saturating_sub(input));
        let [input_tokens, output_tokens] =
            [input, output].map(|it| u32::try_from(it).unwrap_or(u32::MAX));
        let timed = [
            holder["metrics"]["latencyMs"].as_f64(),
            holder["performance"]["responseTimeMs"].as_f64(),
            holder["total_duration"].as_f64().map(|ns| ns / 1e6),
        ];
        (input_tokens > 0 || output_tokens > 0).then(|| Self {
            usage: Usage {
                input_tokens,
                output_tokens,
            },
            charged_usd: usage["cost"].as_f64().filter(|usd| *usd >= 0.0),
            latency_ms: timed.into_iter().flatten().next(),
            is_open: holder.has("candidates") && !holder["candidates"][0].has("finishReason"),
            ..Self::default()
        })
    }

    /// A stream's counts only grow.
    fn and(&mut self, later: Self) {
        self.usage.input_tokens = self.usage.input_tokens.max(later.usage.input_tokens);
        self.usage.output_tokens = self.usage.output_tokens.max(later.usage.output_tokens);
        self.charged_usd = later.charged_usd.or(self.charged_usd);
        self.is_open = later.is_open;
    }

    fn priced(
        &self,
        models: &[&str],
        source: CallSource,
        pricing: &BTreeMap<String, Price>,
    ) -> AppCall {
        let mut models = models.iter().filter(|model| !model.is_empty());
        let by_price = || {
            models
                .clone()
                .find_map(|model| cost_usd(model, self.usage, pricing))
        };
        let usage = Some(self.usage).filter(|usage| *usage != Usage::default());
        AppCall {
            source,
            cost_usd: usage.and(self.charged_usd.or_else(by_price)),
            model: Some(format!("{:.200}", models.next().unwrap_or(&""))),
            usage,
            latency_ms: self.latency_ms,
        }
    }
}

#[derive(Default)]
struct Reader {
    calls: Vec<Counted>,
    /// The one named since the last count, as a stream may name it before it counts.
    model: String,
    ids: BTreeSet<String>,
}

impl Reader {
    /// The parser has limited the depth.
    fn read(&mut self, value: &Value, is_history: bool) {
        if let Value::Array(items) = value {
            return items.iter().for_each(|item| self.read(item, is_history));
        }
        let before = self.calls.len();
        // A stream's last chunk repeats the sum of its steps.
        let is_repeat = value.kind() == "finish" && before > 0;
        if !value.is_object() || is_repeat || listed(UNFINISHED, value.kind()) {
            return;
        }
        // Each of Mastra's steps lists the earlier ones.
        if value.kind() == "step-finish" && value.has("payload") {
            let (output, about) = (&value["payload"]["output"], &value["payload"]["metadata"]);
            let step = json!({ "usage": output["usage"], "model": about["modelId"] });
            return self.read(&step, false);
        }
        if let Some(list) = value.any(LISTS).as_array() {
            list.iter()
                .for_each(|item| self.read(item, value.has("messages") && !value.has("steps")));
            if self.calls.len() > before || is_history {
                return;
            }
        }
        let names =
            [value, &value["response"], &value["response_metadata"]].map(|it| it.label(MODEL));
        if let Some(model) = names.into_iter().find(|name| !name.is_empty()) {
            model.clone_into(&mut self.model);
        }
        match Counted::of(value) {
            Some(counted) => self.add(counted, value, is_history),
            None => {
                // LangGraph gives an update under the name of its node.
                let fields = value.as_object().into_iter().flatten();
                let inner = fields.filter(|(name, it)| {
                    it.is_object() && (WRAPPERS.contains(&name.as_str()) || it.has("messages"))
                });
                inner.for_each(|(_, it)| self.read(it, is_history));
            }
        }
    }

    fn add(&mut self, mut counted: Counted, holder: &Value, is_history: bool) {
        let is_chunk = holder.text("object").ends_with(".chunk");
        if is_history {
            holder.text("id").clone_into(&mut counted.id);
        }
        // A stream of states holds each message many times.
        if !counted.id.is_empty() && !self.ids.insert(counted.id.clone()) {
            return;
        }
        // Some servers count in every chunk.
        counted.is_open |= is_chunk
            && !holder.list("choices").is_empty()
            && !holder["choices"][0].has("finish_reason");
        let goes_on = counted.usage.input_tokens == 0 || holder.kind() == "message_delta";
        match self.calls.last_mut() {
            Some(last) if goes_on || last.is_open => last.and(counted),
            _ => self.calls.push(Counted {
                model: std::mem::take(&mut self.model),
                ..counted
            }),
        }
    }
}

/// One request's reply. `asked` is the model that the request named, if any.
pub fn of_reply(
    body: &Body,
    asked: &str,
    source: CallSource,
    latency_ms: f64,
    config: &JudgeConfig,
) -> AppCall {
    let mut reader = Reader::default();
    body.values()
        .iter()
        .for_each(|value| reader.read(value, false));
    let is_a_models = !reader.calls.is_empty() || !asked.is_empty() || body.is_a_models();
    let mut whole = Counted {
        latency_ms: Some(latency_ms),
        ..Counted::default()
    };
    let first = reader.calls.first().map(|call| call.model.clone());
    let named = first.unwrap_or(reader.model);
    reader.calls.into_iter().for_each(|part| whole.and(part));
    let mut call = whole.priced(&[asked, &named], source, &config.pricing);
    // By the name that an SDK's result has too.
    let named = Some(format!("{named:.200}")).filter(|name| !name.is_empty());
    call.model = named.or(call.model).filter(|_| is_a_models);
    call
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    model: String,
    latency_ms: Option<f64>,
}

/// The calls in what was given to `logUsage`, each with its id if a later result may repeat it.
/// Those whose ids were `seen` are left out.
pub fn logged(
    json: &str,
    options: Value,
    configs: &[Value],
    seen: &[String],
) -> Result<Vec<(AppCall, String)>> {
    let options: Options = input::read("options", options)?;
    if options.latency_ms.is_some_and(|ms| ms < 0.0) {
        return Err(Error::invalid("`options.latencyMs` must not be negative."));
    }
    let pricing = JudgeConfig::from_layers(configs)?.pricing;
    let mut reader = Reader::default();
    reader.read(&serde_json::from_str(json).unwrap_or_default(), false);
    if reader.calls.is_empty() {
        return Err(Error::invalid(
            "logUsage found no token counts in its argument. Pass an SDK's whole result, or \
             { model, inputTokens, outputTokens }. OpenAI counts a stream only if it is asked to, \
             with stream_options: { include_usage: true }.",
        ));
    }
    reader.calls.retain(|call| !seen.contains(&call.id));
    let share_ms = options.latency_ms.map(|ms| ms / reader.calls.len() as f64);
    let priced = |counted: Counted| {
        let mut call = counted.priced(
            &[&options.model, &counted.model],
            CallSource::Logged,
            &pricing,
        );
        call.latency_ms = share_ms.or(call.latency_ms);
        (call, counted.id)
    };
    Ok(reader.calls.into_iter().map(priced).collect())
}
