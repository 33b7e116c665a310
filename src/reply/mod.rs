//! Reads what an app returned into one [`Reply`], whichever SDK made it.
//!
//! A value is a reply, the user's own data, or an error. What looks like a reply and is not
//! understood in full is never taken for data, since its JSON would pass most negative checks.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

mod calls;
mod conversation;
mod fields;
mod message;
pub mod own;
pub mod passages;
pub mod placeholder;
pub mod recorded;
mod sdks;
mod signs;
mod text_stream;
mod thinking;
mod transcript;
pub mod view;

pub use calls::{Ending, ToolCall};
pub use conversation::Reply;
pub use fields::Fields;

/// How a value that is not a string was given. It crosses into the core as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, tsify::Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Value,
    /// The list of a stream's chunks.
    Stream,
}

pub enum Returned {
    Reply(Box<Reply>),
    /// All of a stream of text.
    Text(String),
    /// The user's own data.
    Data(Value),
}

/// Why a value that looks like a reply was not read.
#[derive(Debug)]
pub enum Unread {
    /// It continues "The reply".
    Broken(String),
    /// It continues "The value looks like a model's reply, but".
    Unknown(String),
    /// The name of a field that could be the answer, as the messages beside it could.
    Rival(String),
}

type Read<T = ()> = Result<T, Unread>;

impl From<Unread> for Error {
    fn from(unread: Unread) -> Self {
        Self::invalid(match unread {
            Unread::Broken(problem) => {
                format!("The reply {problem}, so it is not whole and cannot be judged.")
            }
            Unread::Unknown(problem) => format!(
                "The value looks like a model's reply, but {problem}. Pass the reply's text, or a \
                 whole response or list of messages as an SDK in docs/reference/matchers.md gives \
                 it. To judge your own data as JSON, pass JSON.stringify(value)."
            ),
            Unread::Rival(name) => format!(
                "The value has both `messages` and the text `{name:.40}`, and either could be the \
                 answer. Pass the one to judge."
            ),
        })
    }
}

fn broken(problem: &str) -> Unread {
    Unread::Broken(problem.to_owned())
}

fn misread(problem: &str) -> Unread {
    Unread::Unknown(problem.to_owned())
}

pub fn read(json: &str, form: Form) -> Result<Returned> {
    read_value(parse(json)?, form)
}

fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(|cause| {
        Error::invalid(format!(
            "The value cannot be read ({cause}). It may nest 127 levels deep. Pass its text instead."
        ))
    })
}

fn read_value(value: Value, form: Form) -> Result<Returned> {
    let value = match form {
        Form::Stream => match text_stream::decode(value)? {
            Value::String(text) => return Ok(Returned::Text(text)),
            chunks => chunks,
        },
        Form::Value => value,
    };
    if !is_reply(&value) {
        return Ok(Returned::Data(value));
    }
    let reply = whole(&value, form)?;
    let last = value
        .as_array()
        .and_then(|items| items.last())
        .unwrap_or(&value);
    if last.has("messages") && !last.has("steps") {
        own::require_no_answer_beside(last, &reply)?;
    }
    Ok(Returned::Reply(Box::new(reply)))
}

/// Reads a value of which [`is_reply`] holds.
pub fn whole(value: &Value, form: Form) -> Read<Reply> {
    let mut reply = Reply::default();
    message::item(value, &mut reply)?;
    // A list may be any part of a stream that the user has chosen to keep.
    if form == Form::Stream && reply.awaits_end {
        return Err(broken("broke off before its stream ended"));
    }
    reply.finish()?;
    Ok(reply)
}

pub fn is_reply(value: &Value) -> bool {
    sdks::is_known(value)
        || value
            .as_array()
            .is_some_and(|items| items.iter().any(sdks::is_known))
}

#[derive(serde::Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StreamedText {
    text: String,
    /// Whether the stream holds more than this text, such as tool calls.
    is_reply: bool,
}

/// The final text of a stream, for an eval's evaluators. None if its chunks are the user's data.
pub fn streamed_text(json: &str) -> Result<Option<StreamedText>> {
    let chunks = parse(json).unwrap_or_default();
    let is_text = |chunks: &Value| chunks[0].is_string();
    if !is_text(&chunks) && !is_reply(&chunks) && signs::find(&chunks).is_none() {
        return Ok(None);
    }
    Ok(match read_value(chunks, Form::Stream)? {
        Returned::Reply(reply) => Some(StreamedText {
            text: reply.final_text(),
            is_reply: true,
        }),
        Returned::Text(text) => Some(StreamedText {
            text,
            is_reply: false,
        }),
        Returned::Data(_) => None,
    })
}
