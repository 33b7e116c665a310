//! Gets one reply from one judge: waits its turn, retries passing trouble, adapts the dialect.

use serde_json::Value;

use super::budget::Permit;
use super::dialect::Dialect;
use super::endpoint::Endpoint;
use super::fault::{self, Fault, Kind, Strain};
use super::price;
use super::prompt::Prompt;
use super::schedule::{Advice, Ticket};
use crate::host::{Fetched, HttpRequest, HttpResponse};
use crate::judge::Judge;
use adjudge_verdict::{Code, Usage};

/// For one score from a vendor's default model, and for each further part of its reply.
const QUICK_TIMEOUT_MS: f64 = 10_000.0;
const MS_PER_PART: f64 = 2000.0;
/// For a judge of whose speed nothing is known.
const PATIENT_TIMEOUT_MS: f64 = 120_000.0;

#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub judge: &'a Judge<'a>,
    pub endpoint: &'a Endpoint,
    pub prompt: &'a Prompt<'a>,
    /// Whether the last reply ran out of tokens.
    pub needs_room: bool,
}

/// What a judge's model sent back, which may yet be of no use.
pub struct Reply {
    /// Its text, or the whole body if it has none.
    pub shown: String,
    pub text: Result<String, Fault>,
    pub prompt_tokens: u32,
    pub is_from_ollama: bool,
}

impl Exchange<'_> {
    pub async fn reply(&self) -> Result<Reply, Fault> {
        let Self {
            judge, endpoint, ..
        } = *self;
        let mut ticket = Ticket::new(judge, endpoint, self.timeout_ms(self.known_dialect()));
        let mut adapted = None;
        loop {
            ticket.turn().await?;
            // Read only now, since a request ahead in the line may have found it out.
            let dialect = adapted.unwrap_or_else(|| self.known_dialect());
            let fetched = self.send(dialect, &mut ticket).await?;
            let (fault, advice) = match self.read(&fetched, dialect) {
                Ok(reply) => {
                    ticket.answered();
                    judge.keep_exchange(&endpoint.model, self.prompt, &reply.shown);
                    if !self.needs_room || reply.text.is_ok() {
                        judge.memory.keep_dialect(endpoint.manner(), dialect);
                    }
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            let heard = format!("(no reply: it {})", fault.cause);
            judge.keep_exchange(&endpoint.model, self.prompt, &heard);
            let plainer = match (fault.kind, &fetched) {
                (Kind::Outage(strain), _) => {
                    ticket.failed(fault, strain, advice).await?;
                    continue;
                }
                (Kind::Permanent(Code::RequestRejected), Fetched::Response(response)) => {
                    dialect.after(&response.body.to_ascii_lowercase(), judge.config)
                }
                (Kind::Permanent(Code::InputTooLarge), _) => dialect.with_less_room(judge.config),
                _ => None,
            };
            adapted = Some(plainer.ok_or(fault)?);
        }
    }

    fn known_dialect(&self) -> Dialect {
        let (judge, endpoint) = (self.judge, self.endpoint);
        let dialect = (judge.memory.dialect(&endpoint.manner()))
            .unwrap_or_else(|| (endpoint.protocol.dialect)(&endpoint.model, endpoint.effort));
        match self.needs_room {
            true => dialect.with_more_room(judge.config),
            false => dialect,
        }
    }

    fn timeout_ms(&self, dialect: Dialect) -> f64 {
        let default = match self.endpoint.is_vendors_default() && !dialect.thinks() {
            true => QUICK_TIMEOUT_MS + MS_PER_PART * self.prompt.parts as f64,
            false => PATIENT_TIMEOUT_MS,
        };
        self.judge.config.timeout_ms().unwrap_or(default)
    }

    async fn send(&self, mut dialect: Dialect, ticket: &mut Ticket<'_>) -> Result<Fetched, Fault> {
        let (judge, endpoint) = (self.judge, self.endpoint);
        if let Some(limit) = judge.config.rate_limit {
            let wait_ms = judge.memory.limiter.reserve(limit, judge.host.now_ms());
            judge.back_off(wait_ms).await;
        }
        judge.check_cancelled()?;
        dialect.temperature &= !judge.wants_variety();
        let max_tokens = dialect.max_tokens(judge.config);
        let body = (endpoint.protocol.body)(endpoint, self.prompt, dialect, max_tokens);
        let request = HttpRequest {
            url: endpoint.request_url(),
            headers: endpoint.headers(),
            body: body.to_string(),
            timeout_ms: self.timeout_ms(dialect),
        };
        let input_tokens = most_tokens(&request.body);
        let at_most = self.cost(Usage {
            input_tokens,
            output_tokens: max_tokens,
        });
        let permit = match judge.config.max_cost_usd {
            Some(limit) => Some(Permit::obtain(judge, limit, at_most, request.timeout_ms).await?),
            None => None,
        };
        ticket.sending(request.timeout_ms);
        let fetched = judge.host.fetch(request).await;
        if let Some(permit) = permit {
            permit.pay(judge, self.cost(self.billed(&fetched, input_tokens)))?;
        }
        judge.check_cancelled()?;
        Ok(fetched)
    }

    fn cost(&self, usage: Usage) -> f64 {
        price::cost_usd(&self.endpoint.model, usage, &self.judge.config.pricing).unwrap_or(0.0)
    }

    fn billed(&self, fetched: &Fetched, input_tokens: u32) -> Usage {
        match fetched {
            Fetched::Response(HttpResponse {
                status: 200, body, ..
            }) => {
                let reported =
                    (self.endpoint.protocol.usage)(&serde_json::from_str(body).unwrap_or_default());
                reported.unwrap_or(Usage {
                    input_tokens,
                    output_tokens: most_tokens(body),
                })
            }
            // The provider may well finish, and bill, a request that we stopped waiting for.
            Fetched::TimedOut => Usage {
                input_tokens,
                output_tokens: 0,
            },
            _ => Usage::default(),
        }
    }

    fn read(&self, fetched: &Fetched, dialect: Dialect) -> Result<Reply, (Fault, Advice)> {
        let (judge, endpoint) = (self.judge, self.endpoint);
        let response = match fetched {
            Fetched::Response(response) => response,
            Fetched::Failed(failure) => {
                return Err((fault::of_network(failure, endpoint), Advice::default()));
            }
            Fetched::TimedOut => {
                let cause = format!("timed out after {} s", self.timeout_ms(dialect) / 1000.0);
                return Err((Fault::outage(Strain::Timeout, cause), Advice::default()));
            }
        };
        let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let advice = fault::advice(response, judge.host.now_ms());
        let (text, flaw) = match fault::of_response(response, &body, self, advice) {
            None => (
                (endpoint.protocol.text)(&body),
                (endpoint.protocol.flaw)(&body),
            ),
            Some(fault) if matches!(fault.kind, Kind::Unusable(_)) => {
                let text = body["error"]["failed_generation"].as_str();
                (text.unwrap_or_default().to_owned(), Some(fault))
            }
            Some(fault) => return Err((fault, advice)),
        };
        let usage = (endpoint.protocol.usage)(&body);
        if let Some(usage) = usage {
            let cost = price::cost_usd(&endpoint.model, usage, &judge.config.pricing);
            judge.note(|trail| trail.spend(usage, cost));
        }
        Ok(Reply {
            shown: match text.trim() {
                "" => response.body.clone(),
                _ => text.clone(),
            },
            text: flaw.map_or(Ok(text), Err),
            prompt_tokens: usage.map_or(0, |usage| usage.input_tokens),
            is_from_ollama: body["system_fingerprint"] == "fp_ollama",
        })
    }
}

/// Generous, since text has more than two bytes to a token.
fn most_tokens(text: &str) -> u32 {
    (text.len() / 2) as u32
}
