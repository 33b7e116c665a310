//! Judges whether an answer agrees with a reference.
//!
//! Figures, addresses and an opening "Yes" or "No" are compared exactly. For the rest, the model
//! reads both texts as answers to the question, and its odds are weighed with what the words show.

mod literals;
mod wording;

use adjudge_verdict::{Code, Error, Result, Score};

use self::wording::{Comparison, Text};
use super::claims::{self, as_sentence};
use super::language::{self, Language};
use super::models::Models;
use super::{echo, grounding, margin, parts};
use crate::judge::HOW_TO_HOST;
use crate::pipeline::assessment::Assessment;
use crate::text::document::{self, Kind, under};
use crate::text::sentences;
use crate::text::words::{self, slice};

/// The bias, and the weight of each sign in `assess`. `training/correct.mjs` fits them.
const WEIGHTS: &[f32] = &include!("english.json");
/// The three texts have to fit a few of the model's windows.
const MAX_BYTES: usize = 8000;
/// Up to this many words, a reference is a value and no statement.
const PHRASE_WORDS: usize = 4;
const MAX_RIVALS: usize = 3;
const HEDGED: &str = "The output doesn't commit to the reference's answer.";

pub async fn assess(
    models: &Models<'_>,
    output: &str,
    reference: &str,
    question: &str,
) -> Result<Assessment> {
    language::require_english(&[output, reference, question])?;
    let [answer, wanted, asked] = [plain(output)?, plain(reference)?, plain(question)?];
    let bytes = answer.len() + wanted.len() + asked.len();
    if bytes > MAX_BYTES {
        let message = format!(
            "The output, reference and question have {bytes} bytes of text, and the offline judge \
             reads at most {MAX_BYTES} for this check. {HOW_TO_HOST}"
        );
        return Err(Error::new(Code::InputTooLarge, message));
    }
    if !wanted.contains(char::is_alphanumeric) {
        return Err(Error::invalid(
            "The reference has no words or numbers for the offline judge to read. Compare it exactly, or use a hosted judge.",
        ));
    }
    let answer = match echo::only_asks(&wanted) {
        true => answer,
        false => echo::without(&answer, &asked).trim().to_owned(),
    };
    if echo::only_asks(&answer) && !echo::only_asks(&wanted) {
        let reason = "The output only asks or repeats a question.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    if literals::is_one_wrong(output, reference, question) {
        let reason = "The output doesn't give the reference's address, file name or version.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    if let Some(assessment) = by_yes_or_no(models, output, reference, question).await? {
        return Ok(assessment);
    }
    let texts = [&answer, &wanted, &asked].map(|text| Text::new(text));
    let comparison = Comparison::new(&texts[0], &texts[1], &texts[2]);
    if comparison.has_wrong_figure() {
        let reason = "The output doesn't give the reference's number, amount or date.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    // An "or" alone may give another name for the same thing.
    if comparison.offers_another() && texts[0].has("either") && !texts[1].has("either or") {
        return Ok(Assessment::overall(Score::ZERO, HEDGED));
    }
    let is_phrase = words::split(&wanted).len() <= PHRASE_WORDS;
    let as_answer = |text: &str| match (asked.is_empty(), is_phrase) {
        (false, _) => format!("{asked} {}", as_sentence(text)),
        (true, true) => format!("The answer is {}.", text.trim_end_matches('.')),
        (true, false) => as_sentence(text),
    };
    let entail = async |premise: &str, hypothesis: &str| {
        Result::<_>::Ok(
            models
                .entail(Language::English, &[(premise, hypothesis)])
                .await?[0],
        )
    };
    let premise = format!("{asked} {}", as_sentence(&answer));
    let (premise, respelt) = (premise.trim_start(), comparison.respelt());
    let hypothesis = as_answer(&respelt);
    let odds = entail(premise, &hypothesis).await?;
    let stated = match is_phrase {
        true => format!("The answer is {}.", respelt.trim_end_matches('.')),
        false => as_sentence(&respelt),
    };
    let stated = entail(premise, &stated).await?;
    // A short answer may leave out what the reference says beyond the question.
    let back = entail(&hypothesis, premise).await?;
    let mut rival = 0.0_f32;
    for other in comparison
        .rivals()
        .into_iter()
        .take(MAX_RIVALS)
        .filter(|_| is_phrase)
    {
        rival = rival.max(entail(premise, &as_answer(other)).await? - odds);
    }
    let is_hedged = comparison.offers_another() || comparison.is_doubtful();
    let flag = |holds: bool| f32::from(u8::from(holds));
    let signs = [
        odds,
        stated,
        back.max(0.0),
        rival,
        flag(is_hedged),
        flag(comparison.is_denied()),
    ];
    let margin = models.weigh(output, WEIGHTS, signs);
    let reason = match () {
        () if margin >= 0.0 => "The output appears to give the reference's answer.",
        () if comparison.is_denied() => "The output denies the reference's answer.",
        () if is_hedged => HEDGED,
        () if rival > 0.0 => "The output appears to give another answer.",
        () => "The output doesn't appear to give the reference's answer.",
    };
    Ok(Assessment::overall(margin::score(margin), reason))
}

/// Its sentences with no markup, each lead said once.
fn plain(text: &str) -> Result<String> {
    let mut units = document::units(text);
    parts::require_words_in(&units)?;
    units.retain(|unit| unit.kind != Kind::Source);
    let is_one = units.len() == 1;
    let sentences = units.iter().map(|unit| match unit.kind {
        Kind::Datum => under(&unit.lead, &unit.text) + if is_one { "" } else { "." },
        _ if is_one || sentences::is_finished(&unit.text) || unit.text.ends_with(':') => {
            unit.text.clone()
        }
        _ => format!("{}.", unit.text),
    });
    Ok(Vec::from_iter(sentences).join(" "))
}

/// Decides if the two open with opposite answers, or the reference is no more than one.
async fn by_yes_or_no(
    models: &Models<'_>,
    output: &str,
    reference: &str,
    question: &str,
) -> Result<Option<Assessment>> {
    let Some(wanted) = claims::opening_answer(reference) else {
        return Ok(None);
    };
    let is_bare = words::split(reference).len() == 1;
    let (score, reason) = match claims::opening_answer(output) {
        Some(given) if given.is_yes != wanted.is_yes => {
            (Score::ZERO, "One text says yes, and the other no.")
        }
        _ if !is_bare => return Ok(None),
        Some(given) if Text::new(slice(output, &given.span)).has_doubt() => (Score::ZERO, HEDGED),
        Some(_) => (Score::ONE, "The output opens with the reference's answer."),
        None if question.is_empty() => {
            return Err(Error::invalid(
                "The reference is only a yes or a no, and the output opens with neither. Give the `question` option.",
            ));
        }
        None => {
            let read =
                grounding::of_reply(models, Language::English, reference, question, &[output])
                    .await?;
            match read.score >= Score::DEFAULT_THRESHOLD {
                true => (read.score, "The output implies the reference's answer."),
                false => (
                    read.score,
                    "The output doesn't appear to imply the reference's answer.",
                ),
            }
        }
    };
    Ok(Some(Assessment::overall(score, reason)))
}
