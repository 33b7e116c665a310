//! Gets one reply's text from one judge: waits its turn, retries outages, adapts the dialect.

use serde_json::Value;

use super::budget::Permit;
use super::dialect::Dialect;
use super::endpoint::Endpoint;
use super::fault::{Fault, Kind};
use super::price;
use super::prompt::{MAX_REPLY_AND_REASONING_TOKENS, Prompt};
use crate::host::{Fetched, HttpRequest, HttpResponse};
use crate::judge::trail::FailureReason;
use crate::judge::{Judge, size};
use adjudge_retry::{Policy, Retries, asked_wait_ms};
use adjudge_verdict::Code;
use adjudge_verdict::Usage;

pub struct Exchange<'a> {
    pub judge: &'a Judge<'a>,
    pub endpoint: &'a Endpoint,
    pub prompt: &'a Prompt<'a>,
}

impl Exchange<'_> {
    pub async fn text(&self) -> Result<String, Fault> {
        let Self {
            judge, endpoint, ..
        } = *self;
        let memory = judge.memory;
        let known = memory.dialect(&endpoint.identity());
        let mut dialect = known.unwrap_or_else(|| Dialect::first_guess(&endpoint.model));
        let mut retries = Retries::default();
        loop {
            let (fault, response) = match self.send(dialect).await? {
                Fetched::Response(response) => match self.read(&response) {
                    Ok(text) => {
                        memory.keep_dialect(endpoint.identity(), dialect);
                        return Ok(text);
                    }
                    Err(fault) => (fault, Some(response)),
                },
                Fetched::Failed(failure) => (Fault::of_network(&failure, endpoint), None),
                // Waiting as long again is unlikely to help; the fallback may.
                Fetched::TimedOut => {
                    let cause = format!("timed out after {} s", judge.config.timeout_ms() / 1000.0);
                    return Err(Fault::outage(FailureReason::Timeout, cause));
                }
            };
            match (fault.kind, response) {
                (Kind::Outage(_), response) => {
                    let header = |name: &str| response.as_ref()?.header(name);
                    if header("x-should-retry") == Some("false") {
                        return Err(fault);
                    }
                    let asked = asked_wait_ms(header, Some(judge.host.now_ms()));
                    self.wait(retries.next(Policy::JUDGE, asked).ok_or(fault)?)
                        .await;
                }
                (Kind::Permanent(Code::RequestRejected), Some(response)) => {
                    dialect = dialect
                        .after(&response.body.to_ascii_lowercase())
                        .ok_or(fault)?;
                }
                _ => return Err(fault),
            }
        }
    }

    async fn send(&self, mut dialect: Dialect) -> Result<Fetched, Fault> {
        let Self {
            judge,
            endpoint,
            prompt,
        } = *self;
        if let Some(limit) = judge.config.rate_limit {
            let limiter = &judge.memory.limiter;
            self.wait(limiter.reserve(limit, judge.host.now_ms())).await;
        }
        judge.check_cancelled()?;
        dialect.temperature &= !judge.wants_variety();
        let mut headers = (endpoint.protocol.headers)(endpoint);
        headers.push(("content-type", "application/json".to_owned()));
        let request = HttpRequest {
            url: endpoint.request_url(),
            headers: headers
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            body: (endpoint.protocol.body)(&endpoint.model, prompt, dialect).to_string(),
            timeout_ms: judge.config.timeout_ms(),
        };
        let fetched = match judge.config.max_cost_usd {
            Some(limit) => self.fetch_within(limit, request).await?,
            None => judge.host.fetch(request).await,
        };
        judge.check_cancelled()?;
        Ok(fetched)
    }

    async fn fetch_within(&self, limit_usd: f64, request: HttpRequest) -> Result<Fetched, Fault> {
        let (judge, endpoint) = (self.judge, self.endpoint);
        let cost =
            |usage| price::cost_usd(&endpoint.model, usage, &judge.config.pricing).unwrap_or(0.0);
        // Generous, since text has more than two bytes to a token.
        let tokens = |text: &str| (text.len() / 2) as u32;
        let input_tokens = tokens(&request.body);
        let at_most = cost(Usage {
            input_tokens,
            output_tokens: MAX_REPLY_AND_REASONING_TOKENS,
        });
        let permit = Permit::obtain(judge, limit_usd, at_most).await?;
        let fetched = judge.host.fetch(request).await;
        let usage = match &fetched {
            Fetched::Response(HttpResponse {
                status: 200, body, ..
            }) => {
                let reported =
                    (endpoint.protocol.usage)(&serde_json::from_str(body).unwrap_or_default());
                reported.unwrap_or(Usage {
                    input_tokens,
                    output_tokens: tokens(body),
                })
            }
            // The provider may well finish, and bill, a request that we stopped waiting for.
            Fetched::TimedOut => Usage {
                input_tokens,
                output_tokens: 0,
            },
            _ => Usage::default(),
        };
        permit.pay(judge, cost(usage))?;
        Ok(fetched)
    }

    fn read(&self, response: &HttpResponse) -> Result<String, Fault> {
        let Self {
            judge,
            endpoint,
            prompt,
        } = *self;
        let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let sent = format!("{}\n{}", prompt.system, prompt.user);
        let characters = sent.chars().count();
        if let Some(fault) = Fault::of_response(response, &body, endpoint, characters) {
            return Err(fault);
        }
        if let Some(usage) = (endpoint.protocol.usage)(&body) {
            let cost = price::cost_usd(&endpoint.model, usage, &judge.config.pricing);
            judge.note(|trail| trail.spend(usage, cost));
            // The vendors reject a long prompt; only other servers cut it.
            if endpoint.url_source.is_some() && size::was_cut(&sent, usage.input_tokens) {
                let cause = format!(
                    "read only {} tokens of a prompt of {characters} characters, so the server \
                     truncated it. Raise the server's context size (for Ollama, \
                     OLLAMA_CONTEXT_LENGTH) or shorten the texts",
                    usage.input_tokens
                );
                return Err(Fault::permanent(Code::PromptTruncated, cause));
            }
        }
        (endpoint.protocol.text)(&body)
    }

    async fn wait(&self, ms: f64) {
        if ms > 0.0 {
            self.judge.note(|trail| trail.backoff_ms += ms);
            self.judge.host.sleep(ms).await;
        }
    }
}
