//! Guards the user's own data, which is judged as its JSON, against being the wrong thing to judge.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

use super::conversation::Reply;
use super::fields::Fields;
use super::{Read, Unread, message, misread, signs};
use crate::pii;
use crate::text::words::listed;

const UNKNOWN_SHAPE: &str = "adjudge does not know its shape";
const ANSWERS: &str =
    "answer reply response text output result content message completion generation";
const INPUTS: &str = "question query input prompt system instruction user customer task title";
const SOURCES: &str = "passage context doc source chunk retriev evidence snippet";

pub fn require_no_reply(data: &Value) -> Result<()> {
    match signs::find(data).as_deref() {
        None => Ok(()),
        Some("") => Err(misread(UNKNOWN_SHAPE).into()),
        Some(path) => Err(Error::invalid(format!(
            "The value holds what looks like a model's reply, at `value{path}`. Pass the reply \
             itself, or its text. To judge all of the value as JSON, pass JSON.stringify(value)."
        ))),
    }
}

/// For a check of the data's own shape, which may well hold messages.
pub fn require_no_reply_at_top(data: &Value) -> Result<()> {
    let items = data
        .as_array()
        .map_or(std::slice::from_ref(data), Vec::as_slice);
    match items.iter().any(signs::resembles_reply) {
        true => Err(misread(UNKNOWN_SHAPE).into()),
        false => Ok(()),
    }
}

/// A state may keep the real answer in a field of its own, beside its messages.
pub fn require_no_answer_beside(state: &Value, reply: &Reply) -> Read {
    let is_unread = |name: &&str| {
        let (text, lower) = (state.text(name).trim(), name.to_ascii_lowercase());
        let is_given = [INPUTS, SOURCES]
            .join(" ")
            .split(' ')
            .any(|word| lower.contains(word));
        let is_answer = listed(ANSWERS, &lower)
            || !is_given && (holds_sentence(&state[*name]) || !pii::detect(text).is_empty());
        !text.is_empty()
            && is_answer
            && !reply
                .messages
                .iter()
                .any(|message| message.text.trim() == text)
    };
    match state.keys().find(is_unread) {
        Some(name) => Err(Unread::Rival(name.to_owned())),
        None => Ok(()),
    }
}

/// An evaluator gets whatever its test returned. If the passages are in that, they would pass
/// for the answer.
pub fn require_one_subject(data: &Value) -> Result<()> {
    match two_subjects(data) {
        Some((answer, other)) => Err(Error::invalid(format!(
            "The output has both `{answer:.80}` and `{other:.80}`, and one could pass for the \
             other. Say what to judge, as in asEvaluator.of(\"{answer:.80}\"), or for all of it, \
             asEvaluator.of(({{ output }}) => output)."
        ))),
        None => Ok(()),
    }
}

/// The paths of what may be the answer, and of what may be its source.
fn two_subjects(data: &Value) -> Option<(String, String)> {
    if let Value::Array(items) = data {
        let answer = items.iter().position(Value::is_string)?;
        let other = items
            .iter()
            .position(|item| !item.is_string() && holds_sentence(item))?;
        return Some((answer.to_string(), other.to_string()));
    }
    let is_source = |name: &str| {
        SOURCES
            .split(' ')
            .any(|word| name.to_ascii_lowercase().contains(word))
    };
    let named = data
        .keys()
        .find(|name| listed(ANSWERS, &name.to_ascii_lowercase()));
    let answer = named.or_else(|| {
        data.keys()
            .find(|name| data[*name].is_string() && !is_source(name))
    });
    let is_other = |name: &&str| {
        let field = &data[*name];
        Some(*name) != answer
            && (is_source(name) && !field[0].is_null()
                || (is_source(name) || named.is_some() || field.is_array())
                    && holds_sentence(field))
    };
    if let (Some(answer), Some(other)) = (answer, data.keys().find(is_other)) {
        return Some((answer.to_owned(), other.to_owned()));
    }
    data.keys()
        .filter(|name| data[*name].is_object())
        .find_map(|name| {
            let (answer, other) = two_subjects(&data[name])?;
            Some((format!("{name}.{answer}"), format!("{name}.{other}")))
        })
}

fn holds_sentence(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.split_whitespace().nth(2).is_some() || text.ends_with(['.', '。'])
        }
        Value::Array(items) => items.iter().any(holds_sentence),
        Value::Object(fields) => fields.values().any(holds_sentence),
        _ => false,
    }
}

fn strings(data: &Value) -> Option<Vec<&str>> {
    data.as_array()?.iter().map(Value::as_str).collect()
}

/// The text of a list of strings that is plainly a collected stream: short pieces, which carry
/// the spaces between the words.
pub fn joined_chunks(data: &Value) -> Option<String> {
    const MAX_MEAN_BYTES: usize = 40;
    let pieces = strings(data)?;
    let is_spaced = pieces
        .windows(2)
        .any(|pair| pair[0].ends_with(' ') || pair[1].starts_with(' '));
    let text = pieces.concat();
    (is_spaced && text.len() <= pieces.len() * MAX_MEAN_BYTES).then_some(text)
}

/// How much of a private value the rules must miss in a list's strings, read one by one.
#[derive(Clone, Copy)]
pub enum Unseen {
    /// Enough to hide it.
    InPart,
    /// Needed to report it, since an allowed address runs on into whatever follows it.
    Wholly,
}

/// The text of a list of strings, if joining them shows a private value that was `unseen`.
pub fn joined_for_pii(value: &Value, unseen: Unseen) -> Option<String> {
    let pieces = strings(value)?;
    let text = pieces.concat();
    let found = pii::detect(&text);
    found.first()?;
    let mut seen = Vec::with_capacity(text.len());
    for piece in pieces {
        let start = seen.len();
        seen.resize(start + piece.len(), false);
        for each in pii::detect(piece) {
            seen[start..][each.span].fill(true);
        }
    }
    let shows = found.into_iter().any(|it| match unseen {
        Unseen::InPart => seen[it.span].contains(&false),
        Unseen::Wholly => !seen[it.span].contains(&true),
    });
    shows.then_some(text)
}

/// A bare list of calls, or an object with one under `toolCalls`.
pub fn as_calls(data: &Value) -> Result<Reply> {
    let is_call = |call: &Value| {
        call.has("name function") && call.has_only("id name args arguments function")
    };
    let calls = match (data, data.any("toolCalls tool_calls")) {
        (Value::Array(calls), _) if calls.iter().all(is_call) => calls,
        (Value::Object(fields), Value::Array(calls)) => {
            let mut beside = fields
                .iter()
                .filter(|(name, _)| !listed("toolCalls tool_calls", name));
            beside.try_for_each(|(name, field)| {
                require_no_reply(&serde_json::json!({ name: field }))
            })?;
            calls
        }
        _ => {
            require_no_reply(data)?;
            return Err(not_a_reply());
        }
    };
    let mut reply = Reply::default();
    reply.step();
    let read = calls
        .iter()
        .try_for_each(|call| message::call(call, &mut reply));
    read.and_then(|()| reply.finish())?;
    Ok(reply)
}

/// Text is an error, since "no calls" would pass any `.not`.
pub fn not_a_reply() -> Error {
    Error::invalid(
        "The value is not a response, message or list of messages from an SDK in \
         docs/reference/matchers.md. Pass the whole object, not its text.",
    )
}
