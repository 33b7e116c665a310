//! Which dashboard a run talks to, and the two questions asked of it before the tests.

use std::collections::BTreeMap;

use adjudge_retry::{Policy, Retries};
use serde::Serialize;
use tsify::Tsify;

use super::reply::{self, DashboardReply, Fault, Kind};
use super::{Level, MAX_EVALUATIONS, Notice, Preflight, Severity, TYPES, fit, limits};
use crate::options::ReporterOptions;
use adjudge_verdict::{Error, Result};

const DEFAULT_HOST: &str = "llmassert.com";
const OWN_KEY_PREFIX: &str = "adj_";
/// The largest delay that JavaScript timers can hold.
const MAX_TIMEOUT_MS: u32 = i32::MAX as u32;

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DashboardRequest {
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// A request without one is a GET.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    pub timeout_ms: u32,
    /// How long to wait before sending it.
    pub delay_ms: f64,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RemoteThresholds {
    #[tsify(type = "Record<string, number>")]
    pub by_kind: BTreeMap<&'static str, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<Notice>,
}

#[derive(Clone)]
pub struct Dashboard {
    pub(super) url: String,
    pub(super) key: String,
    pub slug: String,
    pub(super) options: ReporterOptions,
    /// Set if the preflight showed that no upload can succeed.
    pub(super) refusal: Option<Fault>,
}

impl Dashboard {
    /// `None` in local-only mode, which is when there is no key.
    pub fn of(options: &ReporterOptions) -> Result<Option<Self>> {
        let invalid = |message: &str| Err(Error::invalid(message));
        if (options.batch_size).is_some_and(|size| size == 0) {
            return invalid("`reporter.batchSize` must be at least 1.");
        }
        if [options.timeout, options.preflight_timeout].contains(&Some(0)) {
            return invalid("`reporter.timeout` and `preflightTimeout` must be above 0.");
        }
        let Some(key) = given(&options.api_key) else {
            return Ok(None);
        };
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return invalid("`apiKey` holds a space or another character that no key has.");
        }
        let is_slug = |slug: &&str| limits::is_slug(slug);
        let Some(slug) = given(&options.project_slug).filter(is_slug) else {
            return invalid(
                "With an `apiKey`, `projectSlug` is required: 1 to 100 lowercase letters, digits \
                 and hyphens.",
            );
        };
        let default = format!("https://{DEFAULT_HOST}");
        let url = given(&options.dashboard_url).unwrap_or(&default);
        let Some(host) = host_of(url) else {
            return invalid(
                "`dashboardUrl` must be an http:// or https:// address with no password or query.",
            );
        };
        let is_default = format!(".{host}").ends_with(&format!(".{DEFAULT_HOST}"));
        if is_default && key.starts_with(OWN_KEY_PREFIX) {
            return invalid(&format!(
                "`apiKey` was issued by an adjudge dashboard, so it is not sent to {default}. \
                 Set `dashboardUrl` to that dashboard's address."
            ));
        }
        Ok(Some(Self {
            url: url.trim_end_matches('/').into(),
            key: key.into(),
            slug: slug.into(),
            options: options.clone(),
            refusal: None,
        }))
    }

    pub fn is_ours(&self) -> bool {
        self.key.starts_with(OWN_KEY_PREFIX)
    }

    pub(super) fn batch_size(&self) -> usize {
        (self.options.batch_size.unwrap_or(50) as usize).min(MAX_EVALUATIONS)
    }

    pub(super) fn request(&self, path: &str) -> DashboardRequest {
        DashboardRequest {
            url: format!("{}{path}", self.url),
            headers: vec![("authorization".into(), format!("Bearer {}", self.key))],
            body: None,
            timeout_ms: self.options.timeout.unwrap_or(10_000).min(MAX_TIMEOUT_MS),
            delay_ms: 0.0,
        }
    }

    pub fn thresholds_request(&self) -> DashboardRequest {
        self.request(&format!("/api/projects/{}/thresholds", self.slug))
    }

    /// The request to send after `reply`, if that is a failure which may pass.
    pub fn thresholds_retry(
        &self,
        reply: &DashboardReply,
        retries: u32,
    ) -> Option<DashboardRequest> {
        let (policy, asked_ms) = self.retry_policy(&reply.read(&self.key).err()?.kind)?;
        Some(DashboardRequest {
            delay_ms: Retries::after(retries).next(policy, asked_ms)?,
            ..self.thresholds_request()
        })
    }

    /// With the wait that the dashboard asked for. None for a fault that waiting will not mend.
    pub(super) fn retry_policy(&self, kind: &Kind) -> Option<(Policy, Option<f64>)> {
        match *kind {
            Kind::Outage => Some((
                Policy::DASHBOARD_OUTAGE.with_retries(self.options.retries),
                None,
            )),
            Kind::RateLimited(asked_ms) => Some((Policy::DASHBOARD_RATE_LIMIT, asked_ms)),
            _ => None,
        }
    }

    /// One unusable threshold spoils them all: half a policy would be nobody's choice.
    pub fn read_thresholds(&self, reply: &DashboardReply) -> RemoteThresholds {
        let invalid = |cause: String| Fault {
            kind: Kind::Invalid,
            cause,
        };
        let read = reply.read(&self.key).and_then(|json| {
            let data = json["data"].as_object();
            let data = data.ok_or_else(|| invalid("its reply has no `data`".into()))?;
            let given = TYPES.iter().filter_map(|&(kind, name)| {
                let value = data.get(name).filter(|value| !value.is_null())?;
                let score = value.as_f64().filter(|it| (0.0..=1.0).contains(it));
                let problem = || invalid(format!("`{name}` is not a number from 0 to 1"));
                Some(score.map(|score| (kind, score)).ok_or_else(problem))
            });
            given.collect()
        });
        let notice = read.as_ref().err().map(|Fault { cause, .. }| {
            let chosen = self.options.on_threshold_fetch_error.map(Level::from);
            // The default thresholds may be lower than the user's, so even an outage is an error.
            let level = chosen.unwrap_or(Level::Error);
            let then = match (level, chosen) {
                (Level::Error, Some(_)) => "`onThresholdFetchError` is \"throw\"",
                (Level::Error, None) => {
                    "To go on with the default thresholds, set `onThresholdFetchError` to \"warn\""
                }
                _ => "The default thresholds apply",
            };
            let text = format!(
                "Could not fetch thresholds from {}: {cause}. {then}.",
                self.url
            );
            Notice::new(level, text)
        });
        let by_kind = read.unwrap_or_default();
        RemoteThresholds { by_kind, notice }
    }

    pub(super) fn preflight_level(&self) -> Option<Level> {
        match self.options.preflight {
            Some(Preflight::Switch(false)) => None,
            Some(Preflight::On(severity)) => Some(severity.into()),
            _ => Some(Severity::default().into()),
        }
    }

    pub fn preflight_request(&self) -> Option<DashboardRequest> {
        self.preflight_level()?;
        let timeout_ms = self.options.preflight_timeout.unwrap_or(5000);
        Some(DashboardRequest {
            timeout_ms: timeout_ms.min(MAX_TIMEOUT_MS),
            ..self.request(&format!("/api/ingest/preflight?project_slug={}", self.slug))
        })
    }

    pub fn read_preflight(&mut self, reply: &DashboardReply) -> Option<Notice> {
        let level = self.preflight_level()?;
        self.refusal = None;
        let fault = match reply.read(&self.key) {
            // An older dashboard has no such endpoint.
            Err(fault) if fault.kind == Kind::Absent => return None,
            Err(fault) => fault,
            Ok(json) => {
                let quota = &json["data"]["quota"];
                let quote = |text: String| fit::text(&text.replace(&self.key, "[API_KEY]"), 300);
                let (kind, cause) = match json["data"]["status"].as_str() {
                    Some("quota_warning") => {
                        let used = quote(reply::quota_used(quota));
                        let text = format!("The dashboard's quota is nearly spent: {used}.");
                        return Some(Notice::new(Level::Warning, text));
                    }
                    Some("quota_exceeded") => (Kind::Quota, quote(reply::quota_exceeded(quota))),
                    Some(_) => return None,
                    None => (Kind::Invalid, "its reply has no status".into()),
                };
                Fault { kind, cause }
            }
        };
        let level = match fault.kind {
            Kind::Quota => self.options.on_quota_exhausted.unwrap_or_default().into(),
            _ => level,
        };
        let text = format!("Preflight check of {} failed: {}.", self.url, fault.cause);
        self.refusal = matches!(fault.kind, Kind::Denied | Kind::Quota).then_some(fault);
        Some(Notice::new(level, text))
    }
}

/// An unset variable often arrives as an empty string.
fn given(option: &Option<String>) -> Option<&str> {
    option.as_deref().map(str::trim).filter(|it| !it.is_empty())
}

/// `None` unless `url` is plain enough for every parser to agree on its host.
fn host_of(url: &str) -> Option<String> {
    let url = url.to_ascii_lowercase();
    let rest = (url.strip_prefix("https://")).or(url.strip_prefix("http://"))?;
    let authority = rest.split('/').next()?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
    let host = authority.split(':').next()?.trim_end_matches('.');
    (!host.is_empty() && authority.chars().all(is_plain) && !rest.contains(['?', '#']))
        .then(|| host.into())
}
