//! Judges each claim of an output against its context.
//!
//! An entailment model reads the claim beside the few sentences that bear on it. Word evidence and
//! the exact checks can only lower what the model finds.

mod answer;
mod conditions;
mod context;
mod entailment;
mod evidence;
mod exact;
mod figures;
mod forms;
mod multilingual;
mod records;
mod statement;
mod stretches;

use std::ops::Range;
use std::rc::Rc;

use adjudge_verdict::{Error, Result, Score};

use self::context::{Context, Contexts};
use self::entailment::Reading;
use self::evidence::Selection;
use self::statement::Statement;
use super::claims::{self, Claim};
use super::language::Language;
use super::models::Models;
use super::{margin, noise};
use crate::pipeline::assessment::{Assessment, Evidence, Observation};
use crate::text::{citations, negation};

const NO_CLAIMS: &str = "The output makes no claims, so there was nothing to check.";
/// Beyond these log-odds, more evidence would not change the model's mind.
const SURE: f32 = 3.0;

/// A claim may pass on the promises of so many sentences, each with its own condition.
const MAX_SOURCES: usize = 2;

/// How well the context supports one claim.
struct Support {
    margin: f32,
    fault: Option<String>,
    /// The words that fail it, if the model can point to a few.
    doubted: Option<String>,
    evidence: Option<Evidence>,
}

/// Whether a claim that fails an exact check still needs the model's reading.
#[derive(Clone, Copy, PartialEq)]
enum Faults {
    Decide,
    MayBeExcused,
}

/// An output with its claims found.
pub struct Reply<'a> {
    language: Language,
    output: &'a str,
    /// What it answers. May be empty.
    question: &'a str,
    /// The sentence that opens it with a yes or a no.
    answer: Option<Range<usize>>,
    claims: Vec<Claim>,
    /// One for each claim.
    statements: Rc<[Statement]>,
    contexts: Contexts<'a>,
}

impl<'a> Reply<'a> {
    pub async fn read(
        models: &Models<'_>,
        language: Language,
        output: &'a str,
        question: &'a str,
    ) -> Result<Self> {
        if !output.contains(char::is_alphanumeric) {
            return Err(Error::invalid(
                "The output has no words or numbers, so the offline judge can't tell what it says. Compare it exactly, or use a hosted judge.",
            ));
        }
        let mut claims = claims::find(models, language, output).await?;
        let answer = claims::opening_answer(output).map(|answer| answer.span);
        // Green with nothing checked is the worst mistake, so it takes more to be sure of that.
        if claims.is_empty() && answer.is_none() {
            claims = claims::find_doubtful(models, language, output).await?;
            let may_be_noise = claims.is_empty() && language == Language::English;
            if may_be_noise && noise::is_all(models, output).await? {
                return Err(Error::invalid(
                    "The text makes no claims, and looks like an error or a stray value. Check where it came from.",
                ));
            }
        }
        answer::complete(&mut claims, question);
        let statements = claims.iter().map(|it| Statement::new(it.text.clone()));
        Ok(Self {
            statements: statements.collect(),
            contexts: Contexts::default(),
            answer,
            language,
            output,
            question,
            claims,
        })
    }

    /// Judges the claims whose spans are chosen.
    pub async fn judge(
        &self,
        models: &Models<'_>,
        passages: &[&'a str],
        is_chosen: impl Fn(&Range<usize>) -> bool,
    ) -> Result<Vec<Observation>> {
        let Self {
            language,
            output,
            question,
            ref claims,
            ..
        } = *self;
        let context = self.contexts.of(passages, Some(&self.statements));
        let mut observations = Vec::new();
        if self.answer.as_ref().is_some_and(&is_chosen) {
            let is_alone = claims.is_empty();
            observations.extend(
                answer::judge(models, language, &context, output, question, is_alone).await?,
            );
        }
        let runs = claims.split(|claim| !is_chosen(&claim.span));
        for run in runs.filter(|run| !run.is_empty()) {
            observations.extend(observe(models, language, &context, run).await?);
        }
        Ok(observations)
    }

    /// Judges `span` as a claim, whatever was found in it.
    pub async fn judge_given(
        &self,
        models: &Models<'_>,
        passages: &[&'a str],
        span: &Range<usize>,
    ) -> Result<Vec<Observation>> {
        let claims = Vec::from_iter(Claim::given(self.output, span));
        let context = self.contexts.of(passages, None);
        observe(models, self.language, &context, &claims).await
    }
}

/// Finds the claims of `output`, which answers `question` if that is not empty, and judges them.
pub async fn of_reply(
    models: &Models<'_>,
    language: Language,
    output: &str,
    question: &str,
    passages: &[&str],
) -> Result<Assessment> {
    let reply = Reply::read(models, language, output, question).await?;
    let observations = reply.judge(models, passages, |_| true).await?;
    Ok(Assessment::weakest(observations, NO_CLAIMS))
}

pub async fn of_claims(
    models: &Models<'_>,
    language: Language,
    claims: &[Claim],
    passages: &[&str],
) -> Result<Assessment> {
    let observations = observe(models, language, &Context::new(passages, None), claims).await?;
    Ok(Assessment::weakest(observations, NO_CLAIMS))
}

async fn observe(
    models: &Models<'_>,
    language: Language,
    context: &Context<'_>,
    claims: &[Claim],
) -> Result<Vec<Observation>> {
    // A claim that points back has to wait for the one that it points to.
    let chains = claims.chunk_by(|_, next| claims::refers_back(&next.text));
    let judge = async |chain| observe_in_turn(models, language, context, chain).await;
    let judged = models.together("claims", chains, judge).await?;
    Ok(judged.into_iter().flatten().collect())
}

async fn observe_in_turn(
    models: &Models<'_>,
    language: Language,
    context: &Context<'_>,
    claims: &[Claim],
) -> Result<Vec<Observation>> {
    let mut observations = Vec::new();
    let mut subject = "";
    for claim in claims {
        let before = subject;
        let Support {
            margin,
            fault,
            doubted,
            evidence,
        } = support(models, language, context, claim, before, Faults::Decide).await?;
        if before.is_empty() {
            subject = if margin >= 0.0 && fault.is_none() && claim.text.len() < 200 {
                &claim.text
            } else {
                ""
            };
        }
        let score = margin::score(margin);
        let (score, reason) = match (fault, doubted) {
            (Some(fault), _) => (Score::ZERO, fault),
            (None, Some(words)) => (
                score,
                format!("The context doesn't appear to imply \"{words}\"."),
            ),
            (None, None) => (score, reason(margin).to_owned()),
        };
        observations.push(Observation {
            kind: "claim",
            span: claim.span.clone(),
            score,
            evidence,
            reason,
        });
    }
    Ok(observations)
}

fn reason(margin: f32) -> &'static str {
    match margin {
        f32::MAX => "The context says this word for word.",
        2.0.. => "The context supports this, though not word for word.",
        0.0.. => "The context more likely supports this than not.",
        _ => "The context doesn't appear to imply this.",
    }
}

async fn support(
    models: &Models<'_>,
    language: Language,
    context: &Context<'_>,
    claim: &Claim,
    before: &str,
    faults: Faults,
) -> Result<Support> {
    // A lead that names nothing in the context, such as "Quick recap:", only puzzles the model.
    let (lead, rest) = claim
        .text
        .split_at_checked(claim.lead_bytes)
        .unwrap_or(("", &claim.text));
    let terms = Statement::new(lead.to_owned()).terms;
    let is_needed = !negation::find(lead).is_empty()
        || lead.contains(char::is_numeric)
        || language == Language::Other
        || terms.iter().any(|term| context.knows(&term.stem));
    let statement = Statement::new(
        if is_needed {
            &claim.text
        } else {
            rest.trim_start()
        }
        .to_owned(),
    );
    let support = match (
        context.repeating(&statement).filter(|_| before.is_empty()),
        language,
    ) {
        (Some(unit), _) => Support {
            margin: f32::MAX,
            fault: match language {
                Language::English => conditions::dropped(models, context, &statement, unit).await?,
                Language::Other => None,
            },
            doubted: None,
            evidence: Some(unit.place.clone()),
        },
        (None, _) if citations::names_barely(&statement.text) => look_up(context, &statement),
        (None, Language::English) => read(models, context, &statement, before, faults).await?,
        (None, Language::Other) => multilingual::read(models, context, &statement).await?,
    };
    let fault = exact::unknown_address(&statement, &claim.links, context).or(support.fault);
    Ok(Support { fault, ..support })
}

/// A name under "Sources" is no sentence for a model to read. The context has to have its words.
fn look_up(context: &Context, claim: &Statement) -> Support {
    let name = Vec::from_iter(claim.terms.iter().skip(1));
    let is_known = name.iter().all(|term| context.knows(&term.stem))
        || context.forms.has_alias(claim.quote_name(&name));
    Support {
        margin: SURE,
        fault: (!is_known).then(|| exact::absent(claim.quote_terms(&name))),
        doubted: None,
        evidence: None,
    }
}

async fn read(
    models: &Models<'_>,
    context: &Context<'_>,
    claim: &Statement,
    before: &str,
    faults: Faults,
) -> Result<Support> {
    let selection = Selection::new(models, context, claim).await?;
    let mut fault = exact::fault(claim, context, &selection)
        .or_else(|| context.records.mixed(claim, before))
        .or_else(|| context.records.crossed(claim));
    for source in selection.units().take(MAX_SOURCES) {
        if fault.is_none() {
            fault = conditions::dropped(models, context, claim, source).await?;
        }
    }
    let unknown = Vec::from_iter(claim.terms.iter().filter(|term| !context.knows(&term.stem)));
    let Reading { margin, doubted } = if fault.is_some() && faults == Faults::Decide {
        Reading::new(f32::MIN, "")
    } else {
        entailment::read(models, claim, before, &selection, &unknown).await?
    };
    Ok(Support {
        margin,
        fault,
        doubted,
        evidence: selection.nearest(),
    })
}
