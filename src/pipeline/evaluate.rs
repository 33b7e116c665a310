//! Takes one assertion from request to verdict: validate, assess, threshold, negate, redact.
//!
//! Every check goes through here, so outcomes mean the same for all of them.

use std::cell::LazyCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde::Serialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::checks::{Check, Nature, Registry};
use crate::config::{JudgeConfig, OnInconclusive};
use crate::host::Host;
use crate::judge::{self, Case, Halt, Judge, Memory, Trail};
use crate::pii::Redactor;
use crate::pipeline::assessment::{Assessment, Observation};
use crate::pipeline::message::{self, Failed};
use crate::pipeline::outages::Tally;
use crate::pipeline::request::{self, Assertion, Part, Request};
use crate::pipeline::threshold::Threshold;
use crate::pipeline::{conclude, debug, turns, votes};
use crate::text::position::Positions;
use adjudge_verdict::{Citation, Finding, Outcome, Verdict};
use adjudge_verdict::{Error, Result, Spent};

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
    }
    let started = host.now_ms();
    let (mut trail, mut answers) = (Trail::default(), Vec::new());
    for Part { check, view } in &parts {
        let check = check.as_ref();
        let case = Case {
            matcher: &request.matcher,
            negated: request.negated,
            forbids_each: request.negated && check.forbids_each(),
            sample: request.sample,
            background: &transcript[view.background.clone()],
            question: &view.question,
            storable: &|assessment| storable(assessment, check, redactor.renewed()),
        };
        let judge = Judge::new(host, memory, config, threshold, case).after(trail);
        let assessed = votes::assess(check, &judge).await;
        trail = judge.into_trail();
        answers.push(match assessed {
            Ok(answer) => Ok(answer),
            Err(Halt::Inconclusive(cause)) => Err(cause),
            Err(Halt::Error(mut error)) => {
                let checks = parts.iter().map(|part| (part.check.as_ref(), false));
                debug::redact(&mut trail.exchanges, checks, redactor);
                for exchange in &trail.exchanges {
                    error.message +=
                        &format!("\n\n{}", debug::describe(&request.matcher, exchange));
                }
                let cost_usd = trail.cost_usd;
                let spent = trail.usage.map(|usage| Spent { usage, cost_usd });
                return Err(Error { spent, ..error });
            }
        });
    }
    for (part, answer) in parts.iter().zip(&answers) {
        if let Some((assessment, _)) = answer
            .as_ref()
            .ok()
            .filter(|(found, _)| found.edits.is_none())
        {
            prime(redactor, assessment, part.check.as_ref());
        }
    }
    let unscored = conclude::unscored(threshold, request.negated, &trail, host.now_ms() - started);
    let is_blank: Vec<_> = answers
        .iter()
        .map(|answer| matches!(answer, Ok((found, _)) if found.is_blank))
        .collect();
    let mut verdicts = Vec::new();
    for (part, answer) in parts.iter().zip(answers) {
        let mut verdict = unscored.clone();
        match answer {
            Ok((assessment, votes)) => {
                conclude::score(&mut verdict, &assessment, votes, threshold);
                match assessment.edits {
                    // It is our own sentence around two counts, and the texts may be huge.
                    Some(_) => verdict.reasoning = assessment.reasoning,
                    None => explain(&mut verdict, &assessment, part, threshold, redactor),
                }
                if trail.input_truncated {
                    verdict
                        .reasoning
                        .push_str(" Only the start of the input was judged.");
                }
            }
            Err(cause) => {
                verdict.pass =
                    config.on_inconclusive == OnInconclusive::Pass && request.failed.is_none();
                verdict.reasoning = redactor.redact(&cause);
            }
        }
        verdicts.push(verdict);
    }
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
    let mut verdict = match parts.len() {
        1 => verdicts.swap_remove(worst),
        _ => turns::combine(&parts, verdicts, worst, redactor),
    };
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

fn explain(
    verdict: &mut Verdict,
    assessment: &Assessment,
    Part { check, view }: &Part,
    threshold: Threshold,
    redactor: &mut Redactor,
) {
    verdict.parts = quote(assessment, check.as_ref(), threshold, redactor);
    if assessment.items.is_empty() {
        for (part, observed) in verdict.parts.iter_mut().zip(&assessment.observations) {
            part.turn = view.turn_at(observed.span.start);
        }
    }
    let is_forbidden = verdict.negated && check.forbids_each();
    verdict.findings = verdict
        .parts
        .iter()
        .filter(|part| part.pass == is_forbidden)
        .cloned()
        .collect();
    verdict.reasoning = redactor.redact(&assessment.reasoning);
}

/// Teaches `redactor` what the check found, and numbers its placeholders in the texts' order,
/// so that those in a stored answer mean the same values when it is replayed.
fn prime(redactor: &mut Redactor, assessment: &Assessment, check: &dyn Check) {
    if check.observes_private_data() {
        for part in &assessment.observations {
            let value = check.output().get(part.span.clone());
            redactor.learn(part.kind, value.unwrap_or_default());
        }
    }
    redactor.redact_span(check.output(), 0..0);
    for passage in check.passages() {
        redactor.redact_span(passage, 0..0);
    }
}

fn storable(mut assessment: Assessment, check: &dyn Check, mut redactor: Redactor) -> Assessment {
    prime(&mut redactor, &assessment, check);
    assessment.reasoning =
        redactor.redact(&check.conceal(&assessment.reasoning, &assessment.observations));
    for part in &mut assessment.observations {
        part.reason = redactor.redact(&part.reason);
    }
    assessment
}

/// Turns byte ranges into redacted quotes, with positions as JavaScript counts them.
fn quote(
    Assessment {
        observations,
        items,
        ..
    }: &Assessment,
    check: &dyn Check,
    threshold: Threshold,
    redactor: &mut Redactor,
) -> Vec<Finding> {
    if observations.is_empty() {
        return Vec::new();
    }
    let output = Positions::new(check.output());
    let passages: Vec<_> = check
        .passages()
        .iter()
        .map(|text| Positions::new(text))
        .collect();
    let finding = |(index, part): (usize, &Observation)| Finding {
        kind: part.kind.to_owned(),
        quote: match items.get(index) {
            Some(item) => redactor.redact(item),
            None => redactor.redact_span(output.text, part.span.clone()),
        },
        start: output.at(part.span.start).utf16 as u32,
        end: output.at(part.span.end).utf16 as u32,
        turn: None,
        pass: threshold.admits(part.score),
        score: part.score.get(),
        evidence: part.evidence.as_ref().and_then(|evidence| {
            let passage = passages.get(evidence.passage)?;
            let start = passage.at(evidence.span.start);
            Some(Citation {
                quote: redactor.redact_span(passage.text, evidence.span.clone()),
                passage: evidence.passage as u32,
                line: start.line as u32,
                start: start.utf16 as u32,
                end: passage.at(evidence.span.end).utf16 as u32,
            })
        }),
        reason: redactor.redact(&part.reason),
    };
    observations.iter().enumerate().map(finding).collect()
}

/// The result of a future that never has to wait, such as the evaluation of an exact check.
pub fn without_waiting<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
