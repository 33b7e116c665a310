//! Picks the headers that are part of a call's name.
//!
//! Any header may change the reply, so all count but those that are known to differ between
//! machines or between tries. To count one too many is a miss, and one too few a wrong reply.

use crate::judge::digest::digest;
use crate::pii::secret_names::names_a_credential;

/// A star stands for any start or end.
const INCIDENTAL: &[&str] = &[
    // The client, and its telemetry.
    "*user-agent",
    "*useragent",
    "x-stainless-*",
    "x-fern-*",
    "x-goog-api-client",
    "ai-o11y-*",
    // The account that a key is billed to, which comes from the environment as the key does.
    "openai-organization",
    "openai-project",
    "anthropic-workspace-id",
    "x-goog-user-project",
    "x-vercel-ai-gateway-team",
    // What is signed along with a key.
    "date",
    "x-amz-date",
    "x-ms-date",
    "x-amz-content-sha256",
    // Tracing.
    "traceparent",
    "tracestate",
    "baggage",
    "b3",
    "x-b3-*",
    "sentry-trace",
    "langsmith-trace",
    "newrelic",
    "x-datadog-*",
    "x-cloud-trace-context",
    "*trace-id",
    "*span-id",
    "*request-id",
    "*correlation-id",
    // Retries. The usual `idempotency-key` is left out as any key is.
    "amz-sdk-*",
    "*retry-count",
    "*retry-attempt",
    "x-retry*",
    "idempotency*",
    "x-idempotency*",
    // The connection. A replay has no headers, so it opens no MCP session.
    "host",
    "connection",
    "keep-alive",
    "content-length",
    "transfer-encoding",
    "accept-encoding",
    "mcp-session-id",
];

#[derive(Default)]
pub struct Headers {
    pub content_type: String,
    /// Those that count, in the order of their names.
    counted: Vec<(String, String)>,
}

impl Headers {
    /// Each line is a name, a colon and a value.
    pub fn new(lines: &str) -> Self {
        let mut headers = Self::default();
        for (name, value) in lines.lines().filter_map(|line| line.split_once(':')) {
            let (name, mut value) = (name.to_ascii_lowercase(), value.trim());
            if name == "content-type" {
                value.clone_into(&mut headers.content_type);
                // A form's boundary is new each time, and `fetch` may add the type of a string.
                value = value.split(';').next().unwrap_or_default();
                if matches!(value, "application/json" | "text/plain") {
                    continue;
                }
            }
            if !is_incidental(&name) && !names_a_credential(&name) {
                let place = headers.counted.partition_point(|(it, _)| *it <= name);
                headers.counted.insert(place, (name, value.to_owned()));
            }
        }
        headers
    }

    pub fn names(&self) -> Vec<&str> {
        self.counted.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// None if no header counts.
    pub fn digest(&self) -> Option<String> {
        let texts = self.counted.iter().flat_map(|(a, b)| [&**a, &**b]);
        (!self.counted.is_empty()).then(|| digest(&Vec::from_iter(texts)))
    }
}

fn is_incidental(name: &str) -> bool {
    INCIDENTAL.iter().any(
        |pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(end), _) => name.ends_with(end),
            (_, Some(start)) => name.starts_with(start),
            _ => name == *pattern,
        },
    )
}
