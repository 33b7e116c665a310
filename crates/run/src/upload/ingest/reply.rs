//! Reads a dashboard's replies: what went wrong, and whether asking again could help.

use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::fit;

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum DashboardReply {
    Response {
        status: u16,
        headers: Vec<(String, String)>,
        body: String,
    },
    TimedOut,
    /// What the network failure said.
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Outage,
    /// Holds the wait that the server asked for, in milliseconds.
    RateLimited(Option<f64>),
    Quota,
    TooLarge,
    /// This request was refused, and another may do.
    Invalid,
    /// No request with this key, project and address will do.
    Denied,
    /// There is no such endpoint.
    Absent,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    pub cause: String,
}

impl DashboardReply {
    pub(super) fn lacks_the_endpoint(&self) -> bool {
        matches!(self, Self::Response { status: 404, body, .. } if !body.contains("PROJECT_NOT_FOUND"))
    }

    /// The JSON of a success. A server may echo `key`, which is kept out of the fault.
    pub fn read(&self, key: &str) -> Result<Value, Fault> {
        let quote = |text: &str| fit::text(&text.trim().replace(key, "[API_KEY]"), 300);
        let fault = |kind, cause: String| Err(Fault { kind, cause });
        let (status, headers, body) = match self {
            Self::TimedOut => return fault(Kind::Outage, "the request timed out".into()),
            Self::Failed(why) => return fault(Kind::Outage, quote(why)),
            Self::Response {
                status,
                headers,
                body,
            } => (*status, headers, body),
        };
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let error = &json["error"];
        let is_page = body.trim_start().starts_with('<');
        let is_quota =
            error["code"] == "QUOTA_EXCEEDED" || error["details"]["evaluation_limit"].is_number();
        let (kind, fix) = match status {
            200..=299 if is_page => (Kind::Absent, ", with a web page. Check `dashboardUrl`"),
            200..=299 => return Ok(json),
            300..=399 => (
                Kind::Denied,
                ", a redirect. Set `dashboardUrl` to its target",
            ),
            401 | 403 => (Kind::Denied, ". Check `apiKey`"),
            404 if error["code"].is_null() => (Kind::Absent, ". Check `dashboardUrl`"),
            404 => (Kind::Denied, ". Check `projectSlug`"),
            413 => (Kind::TooLarge, ""),
            429 if is_quota => {
                return fault(Kind::Quota, quote(&quota_exceeded(&error["details"])));
            }
            429 => (Kind::RateLimited(retry_after(headers)), ""),
            408 | 500.. => (Kind::Outage, ""),
            _ => (Kind::Invalid, ""),
        };
        let said = error["message"].as_str().or(error.as_str());
        let said = said.map(|text| format!(" ({})", quote(text)));
        fault(
            kind,
            format!("HTTP {status}{}{fix}", said.unwrap_or_default()),
        )
    }
}

fn retry_after(headers: &[(String, String)]) -> Option<f64> {
    let header = |name: &str| Some(headers.iter().find(|(key, _)| key == name)?.1.as_str());
    adjudge_retry::asked_wait_ms(header, None)
}

pub fn quota_used(quota: &Value) -> String {
    let number = |name: &str| quota[name].as_u64().map_or("?".into(), |n| n.to_string());
    let (used, limit) = (number("evaluations_used"), number("evaluation_limit"));
    let plan = quota["plan"].as_str().map(|plan| format!(" ({plan} plan)"));
    format!(
        "{used}/{limit} evaluations used{}",
        plan.unwrap_or_default()
    )
}

pub fn quota_exceeded(quota: &Value) -> String {
    let mut text = format!("Quota exceeded: {}", quota_used(quota));
    for (name, label) in [("next_reset_date", "Resets"), ("upgrade_url", "Upgrade at")] {
        text.extend(quota[name].as_str().map(|it| format!(". {label} {it}")));
    }
    text
}
