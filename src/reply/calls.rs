//! The tool calls of a reply, each paired with its result.
//!
//! Ids are not unique: some servers give every call the same one. So only a call that is known to
//! be unfinished is ever merged with a later one.

use std::collections::{HashMap, VecDeque};

use serde_json::{Map, Value};

use super::Read;
use super::fields::Fields;
use crate::reply::misread;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
}

#[derive(Clone, Debug)]
pub struct ToolCall {
    pub name: String,
    /// A string if the model wrote something that is not JSON.
    pub arguments: Value,
    /// None if the value holds no result for it.
    pub ending: Option<Ending>,
    /// The index of the message that makes it.
    pub(super) message: usize,
    id: String,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Its arguments are still arriving, and the whole call may follow.
    Partial,
    /// It waits to be approved or run, and may be stated again.
    Waiting,
    Whole,
}

type Queues = HashMap<String, VecDeque<usize>>;

#[derive(Default)]
pub struct Calls {
    pub all: Vec<ToolCall>,
    /// By "#" and the id, by the name, and all of them under "".
    unanswered: Queues,
    /// By id and name.
    unfinished: Queues,
    /// By the place that a stream gives each in its message.
    streaming: HashMap<String, usize>,
}

impl Calls {
    pub fn add(
        &mut self,
        message: usize,
        id: &str,
        name: &str,
        arguments: &Value,
        stage: Stage,
    ) -> usize {
        let call = ToolCall {
            name: name.to_owned(),
            arguments: arguments.clone(),
            ending: None,
            message,
            id: id.to_owned(),
            stage,
        };
        let unfinished = self.unfinished.entry(format!("{id} {name}")).or_default();
        let restates = |earlier: &usize| {
            let earlier = &self.all[*earlier];
            stage != Stage::Partial
                && earlier.ending.is_none()
                && match earlier.stage {
                    Stage::Partial => earlier.message == message,
                    _ => earlier.arguments == call.arguments,
                }
        };
        let restated = unfinished.front().copied().filter(restates);
        if restated.is_some() {
            unfinished.pop_front();
        }
        let index = restated.unwrap_or(self.all.len());
        if stage != Stage::Whole {
            unfinished.retain(|&earlier| self.all[earlier].message == message);
            unfinished.push_back(index);
        }
        if restated.is_some() {
            (self.all[index].arguments, self.all[index].stage) = (call.arguments, stage);
            return index;
        }
        self.all.push(call);
        for key in [format!("#{id}"), name.to_owned(), String::new()] {
            let waiting = self.unanswered.entry(key).or_default();
            // A result answers the latest message that it can.
            if waiting
                .back()
                .is_some_and(|&last| self.all[last].message != message)
            {
                waiting.clear();
            }
            waiting.push_back(index);
        }
        index
    }

    /// A piece of the call that stands at `place` in a streamed message.
    pub fn add_piece(&mut self, message: usize, place: &str, id: &str, name: &str, piece: &str) {
        let begun = self
            .streaming
            .get(place)
            .and_then(|&index| self.all.get_mut(index));
        if let Some(call) = begun.filter(|call| call.message == message)
            && let Value::String(text) = &mut call.arguments
        {
            // Some servers repeat the name in each piece, and others send whole calls at one place.
            let is_another = !name.is_empty()
                && (name != call.name
                    || !id.is_empty() && id != call.id
                    || text.ends_with('}') && piece.starts_with('{'));
            if !is_another {
                return text.push_str(piece);
            }
        }
        let index = self.add(message, id, name, &piece.into(), Stage::Partial);
        self.streaming.insert(place.to_owned(), index);
    }

    pub fn has(&self, id: &str) -> bool {
        self.unanswered.contains_key(&format!("#{id}"))
    }

    /// Ends the call that a result belongs to and gives its index, if one is waiting.
    pub fn answer(&mut self, id: &str, name: &str, ending: Ending) -> Option<usize> {
        let by_id = format!("#{id}");
        let key = match id.is_empty() {
            false if self.unanswered.contains_key(&by_id) => &by_id,
            // Only a call with no id can be answered under an id that no call has.
            false => "#",
            true => name,
        };
        while let Some(index) = self.unanswered.get_mut(key).and_then(VecDeque::pop_front) {
            if self.all[index].ending.is_none() {
                self.all[index].ending = Some(ending);
                return Some(index);
            }
        }
        None
    }

    pub fn finish(&mut self) -> Read {
        for call in &mut self.all {
            if call.name.is_empty() {
                return Err(misread("one of its tool calls has no name"));
            }
            match &call.arguments {
                Value::String(text) if !text.trim().is_empty() => {
                    if let Ok(parsed) = serde_json::from_str(text) {
                        call.arguments = parsed;
                    }
                }
                Value::String(_) | Value::Null => call.arguments = Value::Object(Map::new()),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether a result says of itself that the tool failed, for the formats that have no flag.
pub fn reports_error(result: &Value) -> bool {
    let is_set = |field: &Value| !matches!(field, Value::Null | Value::Bool(false)) && field != "";
    match result {
        Value::String(text) if text.trim_start().starts_with('{') => {
            serde_json::from_str(text).is_ok_and(|result| reports_error(&result))
        }
        Value::String(text) => text
            .get(..6)
            .is_some_and(|start| start.eq_ignore_ascii_case("error:")),
        Value::Array(blocks) => {
            matches!(&blocks[..], [only] if only.kind() == "text" && reports_error(only))
        }
        _ if matches!(result.kind(), "text" | "json") => reports_error(result.any("text value")),
        _ => is_set(&result["error"]) || is_set(&result["isError"]),
    }
}
