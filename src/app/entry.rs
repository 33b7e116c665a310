//! The file format of one stored call.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    /// Only to show how another request differs, so the cache does without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<ShownRequest>,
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
    pub body: Value,
}

impl ShownRequest {
    pub fn title(&self) -> String {
        format!("{} {:.200}", self.method, self.url)
    }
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

    /// None if `text` is damaged or of another version.
    pub fn from_json(text: &str) -> Option<Self> {
        let entry: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
        (entry.version == VERSION && (200..300).contains(&entry.reply.status)).then_some(entry)
    }
}
