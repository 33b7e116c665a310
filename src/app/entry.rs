//! The file format of one stored call.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::body::Body;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Entry<Request = ShownRequest> {
    version: u32,
    /// Only to show how another request differs, so the cache does without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
    pub reply: StoredReply,
}

/// Redacted.
#[derive(Serialize, Deserialize)]
pub struct ShownRequest {
    pub method: String,
    pub url: String,
    /// A short hash of the title of the test that made it first.
    #[serde(default)]
    pub test: String,
    pub sample: u32,
    /// How many times the test had made this same request before.
    pub repeat: u32,
    /// A short hash of the headers that are part of its name, if any is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headers: Option<String>,
    pub body: Value,
}

#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StoredReply {
    pub status: u16,
    pub status_text: String,
    pub content_type: String,
    pub latency_ms: f64,
    /// Joined, they are the original.
    pub body: Vec<String>,
}

impl StoredReply {
    /// A replay has no use for the request, so that is skipped.
    pub fn in_entry(text: &str) -> Option<Self> {
        Some(Entry::<IgnoredAny>::from_json(text)?.reply)
    }

    pub fn read(&self) -> Body {
        Body::read(&self.body.concat(), &self.content_type)
    }
}

impl Entry {
    pub fn new(request: Option<ShownRequest>, reply: StoredReply) -> Self {
        Self {
            version: VERSION,
            request,
            reply,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl<Request: DeserializeOwned> Entry<Request> {
    /// None if `text` is damaged or of another version.
    pub fn from_json(text: &str) -> Option<Self> {
        let entry: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
        (entry.version == VERSION && (200..300).contains(&entry.reply.status)).then_some(entry)
    }
}
