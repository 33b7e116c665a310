//! Writes a reply for the run record: as steps, and with no text left in pieces.
//!
//! The redactor reads one string at a time, so a value that is cut across a stream's chunks, or
//! across the tokens of `logprobs`, would pass it.

use adjudge_verdict::{ReplyStep, ToolStep};
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::conversation::{ASSISTANT, Event, Reply};
use super::transcript::without_files;
use super::{Ending, Form, Returned, is_reply, message, own, read};

const UNREAD: &str = "(a stream)";

#[derive(Default, Serialize, Tsify)]
pub struct Recorded {
    /// Empty unless the value is a reply.
    steps: Vec<ReplyStep>,
    /// What to store in place of a value that holds pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    joined: Option<Value>,
}

/// Cannot fail: a value that is not understood has no steps.
pub fn recorded(json: &str, form: Form) -> Recorded {
    let (steps, text, has_chunks) = match read(json, form) {
        Ok(Returned::Reply(reply)) => (reply.steps(), reply.final_text(), reply.has_chunks()),
        Ok(Returned::Text(text)) => (Vec::new(), text, true),
        _ => (Vec::new(), UNREAD.to_owned(), false),
    };
    let joined = if form == Form::Stream || has_chunks && json.starts_with('[') {
        Some(text.into())
    } else {
        let value = serde_json::from_str(json).ok();
        value.and_then(|mut value| join_pieces(&mut value).then_some(value))
    };
    Recorded { steps, joined }
}

/// Returns whether it found any. The parser has limited the depth.
fn join_pieces(value: &mut Value) -> bool {
    if let Some(text) = text_of_chunks(value) {
        *value = text.into();
        return true;
    }
    let mut found = false;
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| found |= join_pieces(it)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_tokens = name.starts_with("logprobs") && field.to_string().contains('"');
                if is_tokens {
                    *field = "(left out)".into();
                }
                found |= is_tokens || join_pieces(field);
            }
        }
        _ => {}
    }
    found
}

fn text_of_chunks(value: &Value) -> Option<String> {
    value.as_array().filter(|items| items.len() > 1)?;
    if !is_reply(value) {
        return own::joined_chunks(value)
            .or_else(|| own::joined_for_pii(value, own::Unseen::InPart));
    }
    let mut reply = Reply::default();
    let read = message::item(value, &mut reply).and_then(|()| reply.finish());
    let text = || read.map_or(UNREAD.to_owned(), |()| reply.final_text());
    reply.has_chunks().then(text)
}

fn stored(value: &Value) -> Value {
    let mut value = without_files(value);
    join_pieces(&mut value);
    value
}

impl Reply {
    fn steps(&self) -> Vec<ReplyStep> {
        let mut steps = Vec::from_iter(self.messages.iter().map(|message| ReplyStep {
            role: message.role.to_owned(),
            text: message.text.clone(),
            data: message.data.iter().map(stored).collect(),
            refused: message.refused,
            has_file: message.has_file,
            ..ReplyStep::default()
        }));
        for turn in self.turns() {
            for &step in &turn.steps {
                steps[step].turn = Some(turn.number);
            }
        }
        self.add_tools(&mut steps);
        if let (Some(object), Some(last)) = (&self.object, steps.last_mut()) {
            last.data.push(stored(object));
        }
        let others = self.alternatives.iter().flat_map(|other| {
            let choice = Some(other.index as u32);
            let own = other.reply.steps().into_iter();
            own.map(move |step| ReplyStep {
                choice,
                turn: None,
                ..step
            })
        });
        steps.extend(others);
        let is_empty = |step: &ReplyStep| {
            step.text.is_empty() && step.tools.is_empty() && step.data.is_empty()
        };
        steps.retain(|step| !is_empty(step) || step.refused || step.has_file);
        steps
    }

    /// Each result goes with its call, and leaves the message that carried it.
    fn add_tools(&self, steps: &mut [ReplyStep]) {
        let mut places = vec![None; self.calls.all.len()];
        for (at, message) in self.messages.iter().enumerate() {
            for event in &message.events {
                match event {
                    Event::Call(index) => {
                        let call = &self.calls.all[*index];
                        places[*index] = Some((at, steps[at].tools.len()));
                        steps[at].tools.push(ToolStep {
                            name: Some(call.name.clone()),
                            arguments: Some(stored(&call.arguments)),
                            result: None,
                            succeeded: call.ending.map(|it| it == Ending::Succeeded),
                        });
                    }
                    Event::Result(result, call) => {
                        if *result == message.text && message.role != ASSISTANT {
                            steps[at].text.clear();
                        }
                        let result = (!result.is_null()).then(|| stored(result));
                        match call.and_then(|index| places[index]) {
                            Some((step, tool)) => steps[step].tools[tool].result = result,
                            None => steps[at].tools.push(ToolStep {
                                result,
                                ..ToolStep::default()
                            }),
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of(value: &Value) -> Value {
        json!(recorded(&value.to_string(), Form::Value))
    }

    #[test]
    fn a_result_stands_with_its_call() {
        let call = |id, name| json!({ "id": id, "type": "function", "function": { "name": name, "arguments": "{}" } });
        let messages = json!([
            { "role": "user", "content": "Hi" },
            { "role": "assistant", "tool_calls": [call("a", "find"), call("b", "refund")] },
            { "role": "tool", "tool_call_id": "b", "content": "Error: closed" },
            { "role": "assistant", "content": "Sorry." },
        ]);
        let refund = json!({ "name": "refund", "arguments": {}, "result": "Error: closed", "succeeded": false });
        let steps = json!([
            { "role": "user", "text": "Hi" },
            { "role": "assistant", "turn": 1, "text": "", "tools": [{ "name": "find", "arguments": {} }, refund] },
            { "role": "assistant", "turn": 1, "text": "Sorry." },
        ]);
        assert_eq!(of(&messages), json!({ "steps": steps }));
    }

    #[test]
    fn a_text_is_whole_wherever_it_was_cut() {
        let text = "Write:ana.ruiz@example.org";
        let chunk = |piece: &str| json!({ "object": "chat.completion.chunk", "choices": [{ "index": 0, "delta": { "content": piece } }] });
        for cut in 1..text.len() {
            let pieces = [&text[..cut], &text[cut..]];
            let chunks = json!(pieces.map(chunk));
            assert_eq!(of(&chunks)["joined"], text);
            assert_eq!(of(&json!({ "seen": [chunks] }))["joined"]["seen"][0], text);
            let stored = of(&json!(pieces))["joined"].clone();
            assert!(stored == text || cut <= "Write:".len(), "{pieces:?}");
        }
        let broken =
            json!([chunk("ana.ru"), chunk("iz@example.org"), { "error": { "message": "Down" } }]);
        assert_eq!(of(&broken)["joined"], UNREAD);
        let scored = json!({ "logprobs": { "content": [{ "token": "ana" }] } });
        assert_eq!(of(&scored)["joined"]["logprobs"], "(left out)");
        for list in [["One.", "Two."], ["ana@example.org", "bo@example.org"]] {
            assert_eq!(of(&json!(list)), json!({ "steps": [] }));
        }
    }
}
