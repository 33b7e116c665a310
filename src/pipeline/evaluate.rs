//! Takes one assertion from request to verdict: validate, assess, threshold, negate, redact.
//!
//! Every check goes through here, so outcomes mean the same for all of them.

use std::cell::LazyCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde::Serialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::checks::{Nature, Registry};
use crate::config::JudgeConfig;
use crate::host::Host;
use crate::judge::{self, Memory};
use crate::pii::Redactor;
use crate::pipeline::asking::Asking;
use crate::pipeline::message::{self, Failed};
use crate::pipeline::outages::Tally;
use crate::pipeline::request::{self, Assertion, Request};
use crate::pipeline::{conclude, debug, explain, turns};
use adjudge_verdict::{Error, Result};
use adjudge_verdict::{Outcome, Verdict};

#[derive(Debug, Serialize, Tsify)]
pub struct Evaluation {
    pub verdict: Verdict,
    /// The failure message. Empty if the assertion passed.
    pub message: String,
    /// What the user must be shown even though the assertion may have passed.
    pub warnings: Vec<String>,
    /// The kind and value of the private data found, for redacting records. Never shown or stored.
    pub private: Vec<(String, String)>,
    /// Each placeholder, with its value's kind and canonical form, so that a test can number all
    /// of its verdicts together. Never shown or stored.
    pub legend: Vec<(String, String, String)>,
    /// What a judged check adds to its run's count of inconclusives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<Tally>,
    /// The check's fields as they were read from a reply. Positions refer to these. Not redacted.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[tsify(optional, type = "{ output?: string } & Record<string, unknown>")]
    pub read: Map<String, Value>,
}

pub async fn evaluate(
    request: Request,
    registry: Registry,
    host: &dyn Host,
    memory: &Memory,
) -> Result<Evaluation> {
    let matcher = request.matcher.clone();
    let layers = request.config_layers();
    let (config, mut redactor) = configure(&layers, host);
    let evaluation = match config {
        Ok(config) => run(request, registry, &config, host, memory, &mut redactor).await,
        Err(error) => Err(error),
    };
    evaluation.map_err(|error| presentable(error, &matcher, &mut redactor))
}

/// Lets a bad configuration fail where it is written, not at the first assertion.
pub fn validate_config(layers: &[Value], host: &dyn Host) -> Result<()> {
    let (config, mut redactor) = configure(layers, host);
    config
        .map(drop)
        .map_err(|error| presentable(error, "configure", &mut redactor))
}

/// The redactor is made on first use: an exact check that passes never pays for reading the keys.
fn configure(
    layers: &[Value],
    host: &dyn Host,
) -> (
    Result<JudgeConfig>,
    LazyCell<Redactor, impl FnOnce() -> Redactor>,
) {
    let config = JudgeConfig::from_layers(layers);
    let keep_pii = matches!(&config, Ok(config) if config.redact == Some(false));
    let redactor = move || Redactor::new(&judge::secrets(layers, host), keep_pii);
    (config, LazyCell::new(redactor))
}

fn presentable(error: Error, caller: &str, redactor: &mut Redactor) -> Error {
    let message = message::printable(&redactor.redact(&error.message));
    Error {
        message: format!("{caller}: {message}"),
        ..error
    }
}

async fn run(
    mut request: Request,
    registry: Registry,
    config: &JudgeConfig,
    host: &dyn Host,
    memory: &Memory,
    redactor: &mut LazyCell<Redactor, impl FnOnce() -> Redactor>,
) -> Result<Evaluation> {
    let Assertion {
        parts,
        nature,
        threshold,
        transcript,
        read,
    } = request::read_check(registry, &mut request)?;
    let threshold = threshold.or_remote(request.remote);
    if nature != Nature::Immediate {
        // By the time a judge answers, the test may have taken its key out of the environment.
        LazyCell::force(redactor);
        explain::learn_secrets(redactor, parts[0].check.as_ref());
    }
    let started = host.now_ms();
    let asking = Asking {
        request: &request,
        config,
        host,
        memory,
        threshold,
    };
    let (mut trail, answers) = asking.of_each(&parts, &transcript, redactor).await?;
    let unscored = conclude::unscored(threshold, request.negated, &trail, host.now_ms() - started);
    let is_blank: Vec<_> = answers
        .iter()
        .map(|answer| matches!(answer, Ok((found, _)) if found.is_blank))
        .collect();
    let mut verdicts = asking.verdicts(&parts, answers, &unscored, redactor);
    let worst = turns::worst(&verdicts);
    let (check, verdict) = (parts[worst].check.as_ref(), &verdicts[worst]);

    let mut warnings: Vec<String> = (trail.warnings.iter())
        .map(|warning| message::warning(&redactor.redact(warning)))
        .collect();
    if !trail.exchanges.is_empty() {
        let is_cleared = |verdict: &Verdict| verdict.score >= Some(verdict.threshold);
        let checks = parts.iter().map(|part| part.check.as_ref());
        let checks = checks.zip(verdicts.iter().map(is_cleared));
        debug::redact(&mut trail.exchanges, checks, redactor);
        let exchanges = trail.exchanges.iter();
        warnings.extend(exchanges.map(|exchange| debug::describe(&request.matcher, exchange)));
    }
    if verdict.outcome == Outcome::Inconclusive && verdict.pass {
        warnings.push(message::inconclusive(&request.matcher, verdict));
    }
    let failed = Failed {
        matcher: &request.matcher,
        check,
        verdict,
        turn: turns::named(&parts, &verdicts, worst),
        is_blank: is_blank[worst],
        is_hosted: trail.was_answered_by_host(),
        threshold_source: threshold.source,
        fallback_cause: trail.fallback_cause.as_deref(),
        earlier: request.failed.as_deref(),
    };
    let message = if verdict.pass {
        String::new()
    } else {
        failed.render(redactor)
    };
    let private = (parts.iter().zip(&verdicts))
        .flat_map(|(part, verdict)| {
            crate::pipeline::redaction::private_values(part.check.as_ref(), verdict)
        })
        .collect();
    let share = check
        .counts_claims()
        .then(|| conclude::share(&verdicts, &trail));
    let mut verdict = match parts.len() {
        1 => verdicts.swap_remove(worst),
        _ => turns::combine(&parts, verdicts, worst, redactor),
    };
    verdict.share = share.flatten();
    verdict.exchanges = Some(trail.exchanges).filter(|exchanges| !exchanges.is_empty());
    Ok(Evaluation {
        tally: (nature == Nature::Judged).then(|| Tally::of(&verdict, config)),
        private,
        legend: match verdict.pass && verdict.edits.is_some() {
            true => Vec::new(),
            false => redactor.legend(),
        },
        verdict,
        message,
        warnings,
        read,
    })
}

/// The result of a future that never has to wait, such as the evaluation of an exact check.
pub fn without_waiting<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
