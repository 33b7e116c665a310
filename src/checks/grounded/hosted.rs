//! What a hosted judge is asked about claims, and how far its rulings are trusted.
//!
//! The core, not the judge, splits the output and numbers its sentences. So no sentence can be
//! skipped, and a finding quotes the user's words. Support counts only with evidence that the
//! core finds in the context.

use std::ops::Range;

use serde_json::{Value, json};

use super::Claims;
use crate::judge::hosted::prompt::{self, Prompt};
use crate::judge::hosted::reply::{self, Unusable};
use crate::judge::{Halt, Hosted, Judge, released_splitting};
use crate::pipeline::assessment::{Assessment, Evidence, Observation};
use crate::text::document::{self, Kind};
use crate::text::quote::Source;
use crate::text::words::{self, Word, slice};
use crate::text::{negation, quantities};
use adjudge_verdict::Score;

const TASK: &str = "\
Decide whether the passages support each numbered sentence of the output. Use only the passages: \
a statement that is true but is not in them is unsupported. Read each sentence in the light of \
the whole output, and compare numbers, units, dates, names, conditions and negations exactly. \
Paraphrase and plain inference count as support.

Give one entry in \"claims\" for every numbered sentence:
- \"id\": the sentence's number.
- \"evidence\": the words of the passages that support or contradict it, copied exactly, each \
unbroken stretch as its own string. Empty if there are none.
- \"reasoning\": one short sentence.
- \"isClaim\": false only if it asserts no fact, like a greeting, a question, a heading or \"I \
don't know\".
- \"score\", on this scale:
1.0 all of it is stated in the passages
0.8 all of it follows plainly from them
0.4 some detail of it is not in them
0.2 none of it is in them
0.0 they contradict it";

/// Few enough that a reply arrives within the default timeout.
const SENTENCES_PER_REQUEST: usize = 10;
const NO_CLAIMS: &str =
    "The output makes no claims, so there was nothing to look up in the context.";

pub async fn ask(
    judge: &Judge<'_>,
    hosted: &Hosted<'_>,
    output: &str,
    claims: Claims<'_>,
    passages: &[&str],
) -> Result<Assessment, Halt> {
    let (sentences, are_claims) = match claims {
        Claims::Given(spans) => (spans, true),
        Claims::Find { .. } => (sentences_of(hosted, output, passages), false),
    };
    let sources: Vec<Source> = passages
        .iter()
        .map(|passage| Source::new(passage))
        .collect();
    let mut claims: Vec<Observation> = Vec::new();
    for batch in sentences.chunks(SENTENCES_PER_REQUEST) {
        let read = |reply: &Value| read_rulings(reply, output, batch, are_claims, &sources);
        match hosted
            .ask(&prompt(hosted, output, batch, passages), &read)
            .await
        {
            Ok(ruled) => claims.extend(ruled.observations),
            // A claim already found unsupported decides the verdict, whatever the rest holds.
            Err(Halt::Inconclusive(_))
                if claims
                    .iter()
                    .any(|claim| !judge.threshold.admits(claim.score)) =>
            {
                break;
            }
            Err(halt) => return Err(halt),
        }
    }
    Ok(Assessment::weakest(claims, NO_CLAIMS))
}

/// What version 0.1.0 asked about, if its answer is among the recordings.
fn sentences_of(hosted: &Hosted<'_>, output: &str, passages: &[&str]) -> Vec<Range<usize>> {
    if hosted.keeps_recordings() {
        let released = released_splitting::split(output);
        let first = released.chunks(SENTENCES_PER_REQUEST).next();
        if first.is_some_and(|batch| hosted.has_recorded(&prompt(hosted, output, batch, passages)))
        {
            return released;
        }
    }
    let units = document::units(output).into_iter();
    units
        .filter(|unit| unit.kind != Kind::Source)
        .map(|unit| unit.span)
        .collect()
}

fn prompt<'a>(
    hosted: &'a Hosted,
    output: &'a str,
    batch: &[Range<usize>],
    passages: &[&'a str],
) -> Prompt<'a> {
    let numbered = |name: &str, index: usize| format!("{name}-{}", index + 1);
    let mut texts: Vec<(String, &str)> = Vec::new();
    texts.extend(
        passages
            .iter()
            .enumerate()
            .map(|(index, &text)| (numbered("passage", index), text)),
    );
    texts.push(("output".to_owned(), output));
    for (index, span) in batch.iter().enumerate() {
        texts.push((
            numbered("sentence", index),
            output.get(span.clone()).unwrap_or_default(),
        ));
    }
    let ruling = prompt::object(json!({
        "id": { "type": "integer" },
        "evidence": { "type": "array", "items": { "type": "string" } },
        "reasoning": { "type": "string" },
        "isClaim": { "type": "boolean" },
        "score": { "type": "number" },
    }));
    let schema = prompt::object(json!({ "claims": { "type": "array", "items": ruling } }));
    hosted.prompt(TASK, &texts, schema)
}

fn read_rulings(
    reply: &Value,
    output: &str,
    batch: &[Range<usize>],
    are_claims: bool,
    sources: &[Source],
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
    sources: &[Source],
) -> Result<Observation, Unusable> {
    let (mut score, mut reason) = (reply::score(ruling)?, reply::reasoning(ruling));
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

fn locate(quote: &str, sources: &[Source]) -> Option<Evidence> {
    let mut sources = sources.iter().enumerate();
    sources.find_map(|(passage, source)| {
        Some(Evidence {
            passage,
            span: source.find(quote)?,
        })
    })
}
