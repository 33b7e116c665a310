//! What a hosted judge is asked about claims, and how far its rulings are trusted.
//!
//! The core, not the judge, splits the output and numbers its sentences. So no sentence can be
//! skipped, and a finding quotes the user's words. Support counts only with evidence that the
//! core finds in the context.
//!
//! A long output takes several requests. Each starts with the same passages, and shows only the
//! part of the output around its own sentences, so the tokens grow linearly with the output.

use std::cell::Cell;
use std::future::ready;
use std::ops::Range;

use futures_util::stream::{self, StreamExt};
use serde_json::{Value, json};

use super::Claims;
use crate::judge::hosted::Answer;
use crate::judge::hosted::prompt::{self, Prompt};
use crate::judge::hosted::reply::{self, Unusable};
use crate::judge::stored::Question;
use crate::judge::{Halt, Hosted, Judge};
use crate::pipeline::assessment::{Assessment, Evidence, Observation};
use crate::text::document::{self, Kind, Unit};
use crate::text::quote::Source;
use crate::text::words::{self, Word, slice};
use crate::text::{negation, quantities};
use adjudge_verdict::Score;

const TASK: &str = "\
Decide whether the passages support each numbered sentence of the output. Use only the passages: \
a statement that is true but is not in them is unsupported. Read each sentence in the light of \
the output around it, of which you may see only a part, and compare numbers, units, dates, names, conditions and negations exactly. \
Paraphrase and plain inference count as support.

Give one entry in \"claims\" for every numbered sentence:
- \"id\": the sentence's number.
- \"evidence\": the words of the passages that support or contradict it, copied exactly, each \
unbroken stretch as its own string. Empty if there are none.
- \"explanation\": one short sentence.
- \"isClaim\": false only if it asserts no fact, like a greeting, a question, a heading or \"I \
don't know\".
- \"score\", on this scale:
1.0 all of it is stated in the passages
0.8 all of it follows plainly from them
0.4 some detail of it is not in them
0.2 none of it is in them
0.0 they contradict it";

/// Few enough that a reply fits the token limit.
const SENTENCES_PER_REQUEST: usize = 10;
/// Each request holds a copy of the passages, so only so many are made ready at a time.
const REQUESTS_AT_ONCE: usize = 32;
/// How much of the output is shown on each side of a request's sentences.
const SURROUNDING_BYTES: usize = 500;
const NO_CLAIMS: &str =
    "The output makes no claims, so there was nothing to look up in the context.";

struct Batch {
    sentences: Vec<Range<usize>>,
    /// The heading, lead-in or column names that the first sentence stands under.
    place: String,
}

impl Batch {
    fn of_units(units: &[Unit]) -> Self {
        let place = match units.first() {
            Some(first) if first.kind == Kind::Datum => format!("{}\n{}", first.lead, first.text),
            first => first.map(|first| first.lead.clone()).unwrap_or_default(),
        };
        Self {
            sentences: units.iter().map(|unit| unit.span.clone()).collect(),
            place,
        }
    }
}

pub async fn ask(
    judge: &Judge<'_>,
    hosted: &Hosted<'_>,
    output: &str,
    claims: Claims<'_>,
    passages: &[&Source<'_>],
) -> Result<Assessment, Halt> {
    let mut texts: Vec<_> = passages.iter().map(|it| ("passage", it.text)).collect();
    texts.push(("output", output));
    let batches: Vec<Batch> = match &claims {
        Claims::Given(spans) => {
            texts.extend(spans.iter().map(|span| ("fact", slice(output, span))));
            let batch = |spans: &[Range<usize>]| Batch {
                sentences: spans.to_vec(),
                place: String::new(),
            };
            spans.chunks(SENTENCES_PER_REQUEST).map(batch).collect()
        }
        Claims::Find { .. } => {
            let mut units = document::units(output);
            units.retain(|unit| unit.kind != Kind::Source);
            units
                .chunks(SENTENCES_PER_REQUEST)
                .map(Batch::of_units)
                .collect()
        }
    };
    let are_claims = matches!(claims, Claims::Given(_));
    let question = hosted.question("grounded", &texts);
    rule(
        judge, hosted, &question, output, &batches, are_claims, passages,
    )
    .await
}

/// Asks about only these units of `output`.
pub async fn ask_about(
    judge: &Judge<'_>,
    hosted: &Hosted<'_>,
    output: &str,
    units: &[Unit],
    passages: &[&Source<'_>],
) -> Result<Assessment, Halt> {
    let all = Batch::of_units(units);
    // Not the whole output, which would be hashed again for each of its parts.
    let shown = slice(output, &surroundings(output, &all.sentences));
    let spans = format!("{:?} {}", all.sentences, all.place);
    let mut texts: Vec<_> = passages.iter().map(|it| ("passage", it.text)).collect();
    texts.extend([("output", shown), ("sentences", &spans)]);
    let batches = Vec::from_iter(units.chunks(SENTENCES_PER_REQUEST).map(Batch::of_units));
    let question = hosted.question("groundedInPart", &texts);
    rule(judge, hosted, &question, output, &batches, false, passages).await
}

async fn rule(
    judge: &Judge<'_>,
    hosted: &Hosted<'_>,
    question: &Question<'_>,
    output: &str,
    batches: &[Batch],
    are_claims: bool,
    passages: &[&Source<'_>],
) -> Result<Assessment, Halt> {
    if batches.is_empty() {
        return Ok(Assessment::weakest(Vec::new(), NO_CLAIMS));
    }
    let has_halted = Cell::new(false);
    let rule = async |(index, batch): (usize, &Batch)| {
        let read =
            |reply: &Value| read_rulings(reply, output, &batch.sentences, are_claims, passages);
        let prompt = prompt(hosted.background(), output, batch, passages);
        let about = format!("{} {:?}", question.name, batch.sentences);
        let answer = hosted.consult(&about, &prompt, &read).await;
        has_halted.set(has_halted.get() || answer.is_err());
        (index, answer)
    };
    let asking = async {
        let mut answers: Vec<_> = batches.iter().map(|_| None).collect();
        // Those under way are seen to their end, since they are paid for.
        let mut ruled = stream::iter(batches.iter().enumerate())
            .take_while(|_| ready(!has_halted.get()))
            .map(&rule)
            .buffer_unordered(REQUESTS_AT_ONCE);
        while let Some((index, answer)) = ruled.next().await {
            answers[index] = Some(answer);
        }
        joined(judge, answers.into_iter().flatten())
    };
    hosted.recorded(question, asking).await
}

fn joined(
    judge: &Judge<'_>,
    answers: impl Iterator<Item = Result<Answer, Halt>>,
) -> Result<Answer, Halt> {
    let (mut claims, mut sources, mut outage) = (Vec::new(), Vec::new(), None);
    for answer in answers {
        match answer {
            Ok(answer) => {
                claims.extend(answer.assessment.observations);
                sources.extend(answer.source);
            }
            Err(halt @ Halt::Inconclusive(_)) => outage = outage.or(Some(halt)),
            Err(halt) => return Err(halt),
        }
    }
    let is_decided = claims.iter().any(|claim| judge.is_decided_by(claim.score));
    let assessment = Assessment::weakest(claims, NO_CLAIMS);
    let source = match outage {
        None => sources.into_iter().reduce(|all, next| all.and(next)),
        Some(halt) if !is_decided => return Err(halt),
        Some(_) => None,
    };
    Ok(Answer { assessment, source })
}

/// The part of `output` that holds `sentences` and a little more.
fn surroundings(output: &str, sentences: &[Range<usize>]) -> Range<usize> {
    let start = sentences.first().map_or(0, |first| first.start);
    let end = sentences.last().map_or(0, |last| last.end);
    let mut start = start.min(output.len()).saturating_sub(SURROUNDING_BYTES);
    let mut end = (end + SURROUNDING_BYTES).min(output.len());
    while !output.is_char_boundary(start) {
        start -= 1;
    }
    while !output.is_char_boundary(end) {
        end += 1;
    }
    start..end
}

fn prompt<'a>(
    background: &'a str,
    output: &'a str,
    batch: &'a Batch,
    passages: &[&Source<'a>],
) -> Prompt<'a> {
    let names = |name: &str, count: usize| -> Vec<String> {
        (1..=count)
            .map(|number| format!("{name}-{number}"))
            .collect()
    };
    let passage_names = names("passage", passages.len());
    let shared: Vec<_> = (passage_names.iter().map(String::as_str))
        .zip(passages.iter().map(|it| it.text))
        .collect();
    let shown = surroundings(output, &batch.sentences);
    let mut own = Vec::new();
    if shown.start > 0 && !batch.place.is_empty() {
        own.push(("heading-or-columns", batch.place.as_str()));
    }
    own.push(("output", slice(output, &shown)));
    let sentence_names = names("sentence", batch.sentences.len());
    let sentences = batch.sentences.iter().map(|span| slice(output, span));
    own.extend(sentence_names.iter().map(String::as_str).zip(sentences));
    let ruling = prompt::object(json!({
        "id": { "type": "integer" },
        "evidence": { "type": "array", "items": { "type": "string" } },
        "explanation": { "type": "string" },
        "isClaim": { "type": "boolean" },
        "score": { "type": "number" },
    }));
    let schema = prompt::object(json!({ "claims": { "type": "array", "items": ruling } }));
    Prompt {
        parts: batch.sentences.len(),
        ..Prompt::new(TASK, &shared, background, &own, schema)
    }
}

fn read_rulings(
    reply: &Value,
    output: &str,
    batch: &[Range<usize>],
    are_claims: bool,
    sources: &[&Source],
) -> Result<Assessment, Unusable> {
    let rulings = reply["claims"]
        .as_array()
        .ok_or("it has no \"claims\" list")?;
    let mut observations = Vec::new();
    for (span, id) in batch.iter().zip(1_u64..) {
        let mut rulings = rulings
            .iter()
            .filter(|ruling| ruling["id"].as_u64() == Some(id))
            .peekable();
        if rulings.peek().is_none() {
            return Err(format!("it skips sentence {id}").into());
        }
        let mut claims = Vec::new();
        let sentence = slice(output, span);
        for ruling in rulings
            .filter(|ruling| are_claims || ruling["isClaim"] != false || states_a_figure(sentence))
        {
            claims.push(read_ruling(ruling, sentence, span.clone(), sources)?);
        }
        observations.extend(
            claims
                .into_iter()
                .min_by(|a, b| a.score.get().total_cmp(&b.score.get())),
        );
    }
    Ok(Assessment::weakest(observations, NO_CLAIMS))
}

/// Such a sentence is a claim, whatever the judge calls it. One that asks, or that denies, as in
/// "I don't know if it takes 30 days", is left to the judge.
fn states_a_figure(sentence: &str) -> bool {
    document::units(sentence).iter().any(|unit| {
        let denials = negation::find(&unit.text);
        let is_stated = |figure: &quantities::Quantity| {
            let is_label = figure.unit.kind == quantities::Kind::Count && !unit.text.ends_with('.');
            !figure.is_weak()
                && !is_label
                && !denials
                    .iter()
                    .any(|denial| denial.scope.contains(&figure.span.start))
        };
        !unit.text.contains('?') && quantities::find(&unit.text).iter().any(is_stated)
    })
}

/// A word or two is in any context, so it is evidence only if it is a figure or the claim's own.
fn is_telling(quote: &str, claim: &str) -> bool {
    const PHRASE_BYTES: usize = 12;
    let stems = |text| {
        words::split(text)
            .into_iter()
            .filter(Word::is_content)
            .map(|word| word.stem())
    };
    quote.trim().len() >= PHRASE_BYTES
        || !quantities::find(quote).is_empty()
        || stems(quote).any(|stem| stems(claim).any(|other| other == stem))
}

fn read_ruling(
    ruling: &Value,
    claim: &str,
    span: Range<usize>,
    sources: &[&Source],
) -> Result<Observation, Unusable> {
    let (mut score, mut reason) = (reply::score(ruling)?, reply::explanation(ruling));
    let quotes = match &ruling["evidence"] {
        Value::Array(quotes) => quotes.as_slice(),
        quote => std::slice::from_ref(quote),
    };
    let pieces = quotes
        .iter()
        .filter_map(Value::as_str)
        .flat_map(|quote| quote.split('…'));
    let pieces = pieces
        .flat_map(|quote| quote.split("..."))
        .filter(|piece| piece.contains(char::is_alphanumeric));
    let is_quoted = pieces.clone().any(|quote| is_telling(quote, claim));
    let located: Vec<Option<Evidence>> = pieces.map(|quote| locate(quote, sources)).collect();
    let is_proven = is_quoted && located.iter().all(Option::is_some);
    if !is_proven && score.get() >= 0.5 {
        score = Score::ZERO;
        reason = match !is_quoted {
            true => "The judge called it supported, but quoted no evidence.".to_owned(),
            false => {
                "The judge called it supported, but its evidence is not in the context.".to_owned()
            }
        };
    }
    let evidence = located.into_iter().flatten().next();
    Ok(Observation {
        kind: "claim",
        span,
        score,
        evidence,
        reason,
    })
}

fn locate(quote: &str, sources: &[&Source]) -> Option<Evidence> {
    let (passage, span) = Source::find_in(sources, quote)?;
    Some(Evidence { passage, span })
}
