//! Reads the text of a reply to the app: one JSON value, a stream of them, or neither.

use serde_json::Value;

use crate::reply::{self, Fields, Form, Unread};

pub struct Body {
    /// The list of its values. A line that is not JSON is a string.
    values: Value,
    form: Form,
    lacks_end: bool,
}

fn is_events(content_type: &str) -> bool {
    content_type.contains("event-stream")
}

impl Body {
    pub fn read(text: &str, content_type: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let of = |values: Vec<Value>, form, lacks_end| Self {
            values: values.into(),
            form,
            lacks_end,
        };
        if let Ok(whole) = serde_json::from_str(text) {
            return of(vec![whole], Form::Value, false);
        }
        let data = |line: &'_ str| -> Option<Value> {
            let data = line.strip_prefix("data:").unwrap_or(line);
            serde_json::from_str(data).ok().filter(Value::is_object)
        };
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        if !is_events(content_type) && lines.clone().all(|line| data(line).is_none()) {
            let is_cut = content_type.contains("json") && !text.is_empty();
            return of(vec![text.into()], Form::Value, is_cut);
        }
        let value = |line: &str| {
            data(line).unwrap_or_else(|| match line.strip_prefix("data:") {
                Some(piece) => piece.strip_prefix(' ').unwrap_or(piece).into(),
                // Apart from the pieces of text, so that those join.
                None => vec![line].into(),
            })
        };
        let is_half =
            |last: &str| data(last).is_none() && last.contains('{') && !text.ends_with('\n');
        of(
            lines.clone().map(value).collect(),
            Form::Stream,
            lines.clone().next_back().is_some_and(is_half),
        )
    }

    pub fn values(&self) -> &[Value] {
        self.values.as_array().map_or(&[], Vec::as_slice)
    }

    pub fn is_a_models(&self) -> bool {
        reply::is_reply(&self.values)
    }

    /// Whether it says itself that nothing more is to come.
    pub fn has_last_word(&self) -> bool {
        let last = self.values().last().unwrap_or(&Value::Null);
        last == "[DONE]" || matches!(last.kind(), "message_stop" | "response.completed")
    }

    /// A judged stream may lack the end that OpenAI, Gemini and Ollama give. A stored one may not.
    fn stops_short(&self) -> bool {
        let ends = |chunk: &Value| {
            let mut choices = chunk
                .any("choices candidates")
                .as_array()
                .into_iter()
                .flatten();
            chunk["done"] == true || choices.any(|it| it.has("finish_reason finishReason"))
        };
        let chunks = self.values();
        self.form == Form::Stream
            && chunks
                .iter()
                .any(|chunk| chunk.has("choices candidates done"))
            && !(chunks.iter().any(ends) || self.has_last_word())
    }

    /// What is wrong with a reply that came with a good status. It continues "it".
    pub fn failure(&self) -> Option<&'static str> {
        let is_error = |value: &Value| {
            let error = &value["error"];
            value.kind() == "error"
                || error.is_object()
                || error.as_str().is_some_and(|it| !it.is_empty())
        };
        if self.values().iter().any(is_error) {
            return Some("reports an error");
        }
        let chunks = self.values().iter().filter(|value| value.is_object());
        let chunks = Value::from_iter(chunks.cloned());
        let is_broken = reply::is_reply(&chunks)
            && matches!(reply::whole(&chunks, self.form), Err(Unread::Broken(_)));
        (self.lacks_end || is_broken || self.stops_short())
            .then_some("broke off, or ended in an error")
    }
}

/// The text as it is replayed: a stream's events or lines one by one, and anything else at once.
pub fn pieces<'a>(text: &'a str, content_type: &str) -> Vec<&'a str> {
    let end = match content_type {
        _ if is_events(content_type) && text.contains("\r\n\r\n") => "\r\n\r\n",
        _ if is_events(content_type) => "\n\n",
        _ if content_type.contains("ndjson") || content_type.contains("jsonl") => "\n",
        _ => return vec![text],
    };
    text.split_inclusive(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVENTS: &str = "text/event-stream";

    fn chunk(end: &str) -> String {
        let choice = format!(r#"{{"index":0,"delta":{{"content":"Hi"}},"finish_reason":{end}}}"#);
        format!("data: {{\"object\":\"chat.completion.chunk\",\"choices\":[{choice}]}}\n\n")
    }

    #[test]
    fn a_stream_is_whole_only_with_its_end() {
        let (first, last) = (chunk("null"), chunk("\"stop\""));
        let whole = format!("{first}{last}");
        assert_eq!(Body::read(&whole, EVENTS).failure(), None);
        assert_eq!(pieces(&whole, EVENTS), [&first, &last]);
        for cut in first.len()..whole.len() - 2 {
            assert!(
                Body::read(&whole[..cut], EVENTS).failure().is_some(),
                "{cut}"
            );
        }
    }

    #[test]
    fn an_error_under_a_good_status_is_a_failure() {
        for (text, content_type, fails) in [
            (
                r#"{"error":{"message":"No credit"}}"#,
                "application/json",
                true,
            ),
            (r#"{"choices":[{"mess"#, "application/json", true),
            ("event: error\ndata: {\"type\":\"error\"}\n\n", EVENTS, true),
            (r#"{"error":null,"results":[]}"#, "application/json", false),
            ("data: Hello\n\n", EVENTS, false),
            ("Hello", "text/plain", false),
        ] {
            assert_eq!(
                Body::read(text, content_type).failure().is_some(),
                fails,
                "{text}"
            );
        }
    }
}
