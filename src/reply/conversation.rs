//! A reply as messages, calls and results, and the steps by which each SDK's reader builds one.

use serde_json::Value;

use super::calls::{Calls, Ending, Stage, reports_error};
use super::{Read, broken, thinking};
use crate::reply::misread;
use crate::text::words::listed;

pub const ASSISTANT: &str = "assistant";
pub const USER: &str = "user";
pub const TOOL: &str = "tool";

const REFUSED: &str = "refusal content_filter content_filtered guardrail_intervened safety \
    image_safety prohibited_content image_prohibited_content blocklist spii recitation model_armor";
const BROKEN: &str = "error failed malformed_function_call malformed_tool_use malformed_response \
    malformed_model_output unexpected_tool_call too_many_tool_calls";
const CALLED: &str = "tool_calls tool_use function_call";

/// One message, or one step of the assistant's.
#[derive(Default)]
pub struct Message {
    pub role: &'static str,
    pub text: String,
    /// The text as an app would show it, if thoughts in tags were taken out of `text`.
    pub with_thoughts: Option<String>,
    pub events: Vec<Event>,
    /// What it gives the app beside its text, such as a UI part's data.
    pub data: Vec<Value>,
    pub has_file: bool,
    /// Whether the provider marked it as declined or blocked.
    pub refused: bool,
}

pub enum Event {
    /// An index into the reply's calls.
    Call(usize),
    /// With the index of the call that it answers.
    Result(Value, Option<usize>),
}

impl Message {
    pub fn calls(&self) -> impl Iterator<Item = usize> {
        self.events.iter().filter_map(|event| match event {
            Event::Call(index) => Some(*index),
            Event::Result(..) => None,
        })
    }

    pub fn results(&self) -> impl Iterator<Item = &Value> {
        self.events.iter().filter_map(|event| match event {
            Event::Result(result, _) => Some(result),
            Event::Call(_) => None,
        })
    }
}

/// A choice after the first.
pub struct Alternative {
    pub index: u64,
    /// How many messages there were when it began.
    pub after: usize,
    pub reply: Reply,
}

#[derive(Default)]
pub struct Reply {
    pub(super) messages: Vec<Message>,
    pub(super) calls: Calls,
    pub(super) alternatives: Vec<Alternative>,
    /// The structured output, where the SDK has parsed it.
    pub(super) object: Option<Value>,
    /// Whether a stream has begun that its SDK always ends with a word of its own.
    pub(super) awaits_end: bool,
    /// Whether it holds the result of a call that it does not hold.
    pub(super) lacks_call: bool,
    /// Whether the last message has ended, so that more content begins another.
    ended: bool,
    /// Whether text comes in pieces, which join with nothing between them.
    streaming: bool,
    /// Whether the next piece begins a block.
    at_block: bool,
    /// Whether any of it came in pieces.
    chunked: bool,
}

impl Reply {
    pub(super) fn open(&mut self, role: &'static str) {
        self.messages.push(Message {
            role,
            ..Message::default()
        });
        (self.ended, self.streaming) = (false, false);
    }

    pub(super) fn role(&self) -> &'static str {
        self.messages.last().map_or("", |message| message.role)
    }

    /// Goes on with the last message if it has this role.
    pub(super) fn resume(&mut self, role: &'static str) {
        if self.role() != role {
            self.open(role);
        }
    }

    /// Begins a chunk of the assistant's stream.
    pub(super) fn chunk(&mut self) {
        self.resume(ASSISTANT);
        (self.streaming, self.chunked) = (true, true);
    }

    pub(super) fn has_chunks(&self) -> bool {
        self.chunked || self.alternatives.iter().any(|it| it.reply.chunked)
    }

    /// Begins the assistant's next step, unless nothing has come in this one.
    pub(super) fn step(&mut self) {
        let is_used = |last: &Message| !last.text.is_empty() || !last.events.is_empty();
        match self.messages.last() {
            Some(last) if last.role == ASSISTANT && !is_used(last) => self.ended = false,
            _ => self.open(ASSISTANT),
        }
    }

    pub(super) fn start_block(&mut self) {
        self.at_block = true;
    }

    pub(super) fn last(&mut self) -> &mut Message {
        if self.messages.is_empty() {
            self.open(ASSISTANT);
        }
        let last = self.messages.len() - 1;
        &mut self.messages[last]
    }

    /// The index of the message that takes new content.
    fn writable(&mut self) -> usize {
        if self.ended || self.messages.is_empty() {
            let streaming = self.streaming;
            self.open(ASSISTANT);
            self.streaming = streaming;
        }
        self.messages.len() - 1
    }

    pub(super) fn say(&mut self, piece: &str) {
        if piece.is_empty() {
            return;
        }
        let index = self.writable();
        let is_piece = !std::mem::take(&mut self.at_block) && self.streaming;
        let text = &mut self.messages[index].text;
        // Citations cut a sentence into blocks, which bring their own spaces and punctuation.
        let runs_on = is_piece
            || text.is_empty()
            || text.ends_with(|c: char| c.is_whitespace() || "(“*@".contains(c))
            || piece.starts_with(|c: char| c.is_whitespace() || ".,;:!?)”@".contains(c));
        text.extend([if runs_on { "" } else { "\n" }, piece]);
    }

    pub(super) fn refuse(&mut self, text: &str) {
        self.say(text);
        self.last().refused = true;
    }

    pub(super) fn call(&mut self, id: &str, name: &str, arguments: &Value, stage: Stage) {
        let (message, before) = (self.writable(), self.calls.all.len());
        self.calls.add(message, id, name, arguments, stage);
        self.note_calls(before);
    }

    /// A piece of the call that stands at `place` in a streamed message.
    pub(super) fn call_piece(&mut self, place: &Value, id: &str, name: &str, piece: &Value) {
        let (message, before) = (self.writable(), self.calls.all.len());
        self.chunked = true;
        let piece = match piece {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            whole => whole.to_string(),
        };
        self.calls
            .add_piece(message, &place.to_string(), id, name, &piece);
        self.note_calls(before);
    }

    fn note_calls(&mut self, from: usize) {
        let added = from..self.calls.all.len();
        self.last().events.extend(added.map(Event::Call));
    }

    pub(super) fn result(&mut self, id: &str, name: &str, result: &Value, failed: bool) {
        let ending = match failed || reports_error(result) {
            true => Ending::Failed,
            false => Ending::Succeeded,
        };
        let call = self.calls.answer(id, name, ending);
        self.lacks_call |= call.is_none() && (id.is_empty() || !self.calls.has(id));
        self.last().events.push(Event::Result(result.clone(), call));
    }

    /// A result that names its tool proves a call, as when a run resumes after an approval.
    pub(super) fn imply_call(&mut self, id: &str, name: &str, arguments: &Value) {
        if name.is_empty() || self.calls.has(id) {
            return;
        }
        let (role, unknown) = (self.role(), "(not in the value)".into());
        self.resume(ASSISTANT);
        self.call(
            id,
            name,
            if arguments.is_null() {
                &unknown
            } else {
                arguments
            },
            Stage::Whole,
        );
        self.resume(role);
    }

    /// Ends the assistant's message, if `reason` says why it stopped.
    pub(super) fn stop(&mut self, reason: &Value) -> Read {
        let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) else {
            return Ok(());
        };
        let name = reason.to_ascii_lowercase().replace('-', "_");
        if listed(BROKEN, &name) {
            return Err(broken(&format!("stopped with `{reason}`")));
        }
        self.resume(ASSISTANT);
        (self.ended, self.awaits_end) = (true, false);
        let message = self.last();
        message.refused |= listed(REFUSED, &name);
        match listed(CALLED, &name) && message.calls().next().is_none() {
            true => Err(misread(&format!(
                "it stopped with `{reason}`, and no tool call can be found in it"
            ))),
            false => Ok(()),
        }
    }

    /// Where the choice with this index goes.
    pub(super) fn choice(&mut self, index: u64) -> Read<&mut Self> {
        const MAX_CHOICES: u64 = 1000;
        if index == 0 {
            return Ok(self);
        }
        if index >= MAX_CHOICES {
            return Err(misread(&format!("it has more than {MAX_CHOICES} choices")));
        }
        let found = self
            .alternatives
            .iter()
            .position(|each| each.index == index);
        let position = found.unwrap_or(self.alternatives.len());
        if found.is_none() {
            let (after, reply) = (self.messages.len(), Self::default());
            self.alternatives.push(Alternative {
                index,
                after,
                reply,
            });
        }
        Ok(&mut self.alternatives[position].reply)
    }

    pub(super) fn set_object(&mut self, object: &Value) {
        // With no schema, an SDK gives the text as the output.
        let is_text = self
            .messages
            .last()
            .is_some_and(|last| *object == last.text);
        if !object.is_null() && !is_text {
            self.object = Some(object.clone());
        }
    }

    pub(super) fn finish(&mut self) -> Read {
        for message in &mut self.messages {
            if message.role == ASSISTANT {
                let whole = message.text.clone();
                thinking::remove(&mut message.text);
                message.with_thoughts = Some(whole).filter(|whole| *whole != message.text);
            } else if message.calls().next().is_some() {
                return Err(misread(&format!(
                    "a message of the {} holds a tool call",
                    message.role
                )));
            }
        }
        let mut alternatives = self.alternatives.iter_mut();
        alternatives.try_for_each(|each| each.reply.finish())?;
        self.calls.finish()
    }
}
