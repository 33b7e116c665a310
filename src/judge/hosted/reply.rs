//! Finds the verdict in a judge's reply: tolerant of what surrounds it, strict about what it is.
//!
//! Nothing is repaired, clamped or picked out of prose. A guess could turn a test green.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error as _, MapAccess, Visitor};
use serde_json::{Map, Value};

use super::fault::Fault;
use super::prompt::Prompt;
use adjudge_verdict::{Score, Usage};

/// Why a reply holds no valid verdict. It continues "gave an unusable reply: ".
#[derive(Debug, PartialEq, Eq)]
pub struct Unusable(pub String);

impl<T: Into<String>> From<T> for Unusable {
    fn from(why: T) -> Self {
        Self(why.into())
    }
}

/// The one JSON object in `text` that is the judge's own answer to `prompt`.
pub(in crate::judge) fn extract(text: &str, prompt: &Prompt) -> Result<Value, Fault> {
    /// Far more than a reply within the token limit has reason to hold.
    const MAX_OBJECTS: usize = 100;
    let answer = without_thinking(text);
    let judged: Vec<String> = prompt.texts.iter().map(|text| letters(text)).collect();
    let is_answer = |object: &Map<String, Value>| {
        let mut names = object
            .keys()
            .map(|key| key.replace("reasoning", "explanation"));
        names.any(|name| prompt.schema["properties"].get(name).is_some())
    };
    let (mut verdict, mut quoted, mut rest) = (None, false, answer);
    for _ in 0..=MAX_OBJECTS {
        let Some(start) = object_start(rest) else {
            return verdict
                .map(Value::Object)
                .ok_or_else(|| no_verdict(answer, quoted));
        };
        let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        // What follows a broken object may be inside it, quoted from the judged text.
        let Some(Ok(Distinct(object))) = stream.next() else {
            return Err(Fault::unusable("its JSON is not valid"));
        };
        let (source, after) = rest[start..].split_at(stream.byte_offset());
        rest = after;
        if !is_answer(&object) {
            continue;
        }
        let source = letters(source);
        if judged.iter().any(|text| text.contains(&source)) {
            quoted = true;
        } else if verdict.get_or_insert_with(|| object.clone()) != &object {
            return Err(Fault::unusable("it holds two differing verdicts"));
        }
    }
    Err(Fault::unusable("it holds too many JSON objects"))
}

fn no_verdict(answer: &str, quoted: bool) -> Fault {
    let opening: String = answer.chars().take(80).collect();
    let opening = opening.to_ascii_lowercase().replace('’', "'");
    let refusals = [
        "i can't",
        "i cannot",
        "i won't",
        "i will not",
        "unable to",
        "i'm not able",
        "i'm sorry",
    ];
    if quoted {
        Fault::unusable("its only verdict is one quoted from the judged text")
    } else if refusals.iter().any(|words| opening.contains(words)) {
        Fault::refusal(answer)
    } else if answer.is_empty() {
        Fault::unusable("it is empty")
    } else {
        Fault::unusable("it holds no JSON verdict")
    }
}

fn without_thinking(text: &str) -> &str {
    let text = text.trim();
    // A reply that is one JSON value may well mention the tags in its explanation.
    if serde_json::from_str::<Value>(text).is_ok() {
        return text;
    }
    let mut answer = text;
    for (open, close) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        // Some chat templates supply the opening tag themselves, so it may be absent.
        answer = answer.rsplit(close).next().unwrap_or_default();
        answer = answer.split(open).next().unwrap_or_default();
    }
    answer.trim()
}

fn object_start(text: &str) -> Option<usize> {
    let mut braces = text.match_indices('{').map(|(index, _)| index);
    braces.find(|&index| text[index + 1..].trim_start().starts_with('"'))
}

/// What survives a judge's respacing or unescaping of a quote.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// An object with no repeated key. A repeat means that quoted text has broken out of a string.
struct Distinct(Map<String, Value>);

impl<'de> Deserialize<'de> for Distinct {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Map::new()))
    }
}

impl<'de> Visitor<'de> for Distinct {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            if self.0.insert(key, value).is_some() {
                return Err(A::Error::custom("repeated key"));
            }
        }
        Ok(self)
    }
}

/// The `score` of `object`. A string may name its own scale, as "85%" and "8/10" do.
pub fn score(object: &Value) -> Result<Score, Unusable> {
    let value = match &object["score"] {
        Value::Null => return Err("it has no score".into()),
        Value::String(text) => scaled(text.trim()),
        other => other.as_f64(),
    };
    match value {
        Some(value) => {
            Score::new(value).ok_or_else(|| format!("its score, {value}, is outside 0 to 1").into())
        }
        None => Err("its score is not a number".into()),
    }
}

fn scaled(text: &str) -> Option<f64> {
    if let Some(percent) = text.strip_suffix('%') {
        return Some(number(percent)? / 100.0);
    }
    match text.split_once('/').or_else(|| text.split_once(" out of ")) {
        Some((part, whole)) => Some(number(part)? / number(whole).filter(|&whole| whole > 0.0)?),
        None => number(text),
    }
}

/// JSON's grammar, which has no NaN or infinity.
pub(in crate::judge) fn number(text: &str) -> Option<f64> {
    serde_json::from_str::<Value>(text).ok()?.as_f64()
}

/// Mocks, and the prompts of `JudgeClient`'s users, may call it `reasoning`.
pub fn explanation(object: &Value) -> String {
    (object["explanation"].as_str())
        .or(object["reasoning"].as_str())
        .unwrap_or_default()
        .trim()
        .to_owned()
}

/// A message's content as a string or as blocks. Thinking blocks are never the verdict.
pub(in crate::judge) fn text_blocks(content: &Value) -> String {
    match content {
        Value::Array(blocks) => {
            let texts = blocks.iter().filter(|block| block["type"] == "text");
            texts.filter_map(|block| block["text"].as_str()).collect()
        }
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

pub(in crate::judge) fn count(usage: &Value, name: &str) -> u32 {
    usage[name].as_f64().unwrap_or(0.0) as u32
}

/// Some servers count thought within the reply's tokens, and others beside them.
pub(in crate::judge) fn with_thought(usage: Usage, thought: u32, total: u32) -> Usage {
    let output_tokens = match total {
        0 if thought > usage.output_tokens => usage.output_tokens.saturating_add(thought),
        _ => (usage.output_tokens).max(total.saturating_sub(usage.input_tokens)),
    };
    Usage {
        output_tokens,
        ..usage
    }
}
