//! Reads a claim when it, or its context, is not in English.
//!
//! The two may share no word, so the model reads the context a stretch at a time, until it
//! is sure or has read the likeliest.

use std::collections::HashSet;

use adjudge_verdict::Result;

use super::context::Context;
use super::statement::Statement;
use super::stretches::{self, BY_LETTERS, Letters, Stretch};
use super::{SURE, Support, exact};
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// The bias, and the weight of the model's log-odds. `training/grounding.mjs` fits them.
const WEIGHTS: &[f32] = &include!("other.json");
/// Above this, a number is seldom written as a word.
const SPELT_OUT: u64 = 12;

pub async fn read(
    models: &Models<'_>,
    context: &Context<'_>,
    claim: &Statement,
) -> Result<Support> {
    let wanted = Letters::of(&claim.text);
    let candidates = stretches::by_letters(context, &wanted);
    let (first, rest) = candidates.split_at(BY_LETTERS.min(candidates.len()));
    let mut best = read_in_turn(models, claim, first, (f32::MIN, &[])).await?;
    if best.0 < SURE {
        let nearest = stretches::by_meaning(models, context, rest, &claim.text).await?;
        best = read_in_turn(models, claim, &nearest, best).await?;
    }
    let (odds, place) = best;
    let units = place.iter().filter_map(|&at| context.units.get(at));
    Ok(Support {
        margin: models.weigh(&claim.text, WEIGHTS, [odds]),
        fault: unknown_number(claim, context),
        doubted: None,
        evidence: units
            .rev()
            .max_by_key(|unit| Letters::of(&unit.statement.text).shared(&wanted))
            .map(|unit| unit.place.clone()),
    })
}

/// The highest log-odds so far, and the units that gave them.
type Best<'a> = (f32, &'a [usize]);

async fn read_in_turn<'a>(
    models: &Models<'_>,
    claim: &Statement,
    stretches: &[&'a Stretch],
    mut best: Best<'a>,
) -> Result<Best<'a>> {
    for Stretch { units, premise, .. } in stretches {
        let odds = models
            .entail(Language::Other, &[(premise, &claim.text)])
            .await?[0];
        if odds > best.0 {
            best = (odds, units);
        }
        if odds >= SURE {
            break;
        }
    }
    Ok(best)
}

/// Each run of digits, since languages group and punctuate numbers in their own ways.
fn numbers(text: &str) -> impl Iterator<Item = (&str, u64)> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter_map(|run| Some((run, run.parse().ok()?)))
}

fn unknown_number(claim: &Statement, context: &Context) -> Option<String> {
    let mut known = HashSet::new();
    for unit in &context.units {
        known.extend(numbers(&unit.statement.text).map(|(_, number)| number));
        let values = unit
            .statement
            .quantities
            .iter()
            .flat_map(|found| [found.low, found.high]);
        known.extend(values.map(|value| value as u64));
    }
    // "2.500" and "2500" are one number, and so are "2万" and "20,000".
    let is_scaled = |number: u64| {
        [10, 100, 1000, 10_000].iter().any(|scale| {
            known.contains(&number.saturating_mul(*scale))
                && claim.text.contains(['万', '千', '億', '亿'])
        })
    };
    let is_grouped = |number: u64| {
        known.contains(&(number / 1000)) && known.contains(&(number % 1000))
            || known
                .iter()
                .any(|&whole| whole >= 1000 && (whole % 1000 == number || whole / 1000 == number))
    };
    // "2,40 €" is 2.4.
    let is_padded = |number: u64| {
        let is_decimal = [',', '.']
            .iter()
            .any(|mark| claim.text.contains(&format!("{mark}{number}")));
        is_decimal && number.is_multiple_of(10) && known.contains(&(number / 10))
    };
    let is_afternoon = |number: u64| number <= 24 && known.contains(&(number - 12));
    let (run, _) = numbers(&claim.text).find(|&(_, number)| {
        number > SPELT_OUT
            && !known.contains(&number)
            && !is_grouped(number)
            && !is_scaled(number)
            && !is_padded(number)
            && !is_afternoon(number)
    })?;
    let start = run.as_ptr() as usize - claim.text.as_ptr() as usize;
    Some(exact::absent(claim.cite(&(start..start + run.len()))))
}
