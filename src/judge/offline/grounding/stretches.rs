//! Chooses the parts of a context to read for a claim, when the two may share no word.

use std::cmp::Reverse;
use std::collections::HashSet;

use adjudge_verdict::Result;

use super::context::Context;
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

const STRETCH_BYTES: usize = 800;
/// Only so many, of those with most of a claim's letters, are considered for it.
const MAX_CANDIDATES: usize = 16;
/// Of those, so many are read for their letters, and so many more for their meaning.
pub const BY_LETTERS: usize = 2;
const BY_MEANING: usize = 3;
/// The middle layers are the most alike across languages.
const LAYERS: u32 = 8;

/// A run of units, which shares its first with the run before it.
pub struct Stretch {
    pub units: Vec<usize>,
    pub premise: String,
    letters: Letters,
}

/// The pairs of letters in a text. They tell texts apart in any script, with or without spaces.
pub struct Letters(HashSet<(char, char)>);

impl Letters {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase();
        let pairs = lower.chars().zip(lower.chars().skip(1));
        Self(
            pairs
                .filter(|(a, b)| a.is_alphanumeric() && b.is_alphanumeric())
                .collect(),
        )
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }
}

fn cut(context: &Context) -> Vec<Stretch> {
    let (mut stretches, mut next) = (Vec::new(), 0_usize);
    while next < context.units.len() {
        let (start, mut length) = (next.saturating_sub(1), 0);
        while let Some(unit) = context.units.get(next).filter(|_| length < STRETCH_BYTES) {
            length += unit.statement.text.len();
            next += 1;
        }
        let units = Vec::from_iter(start..next);
        let premise = context.premise(&units);
        let letters = Letters::of(&premise);
        stretches.push(Stretch {
            units,
            premise,
            letters,
        });
    }
    stretches
}

/// The candidates, starting with the one that has most of the claim's letters.
pub fn by_letters<'a>(context: &'a Context, claim: &Letters) -> Vec<&'a Stretch> {
    let mut stretches = Vec::from_iter(context.stretches.get_or_init(|| cut(context)));
    stretches.sort_by_cached_key(|stretch| Reverse(stretch.letters.shared(claim)));
    stretches.truncate(MAX_CANDIDATES);
    stretches
}

/// The few of `candidates` that have the sentences nearest in meaning to `claim`.
pub async fn by_meaning<'a>(
    models: &Models<'_>,
    context: &Context<'_>,
    candidates: &[&'a Stretch],
    claim: &str,
) -> Result<Vec<&'a Stretch>> {
    if candidates.len() <= BY_MEANING {
        return Ok(candidates.to_vec());
    }
    let mut ranked = Vec::new();
    for &stretch in candidates {
        let embedder = (Language::Other.reader(), Some(LAYERS));
        let each = context
            .similarities(models, embedder, &stretch.units, claim)
            .await?;
        ranked.push((each.into_iter().fold(f64::MIN, f64::max), stretch));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(ranked.iter().take(BY_MEANING).map(|it| it.1).collect())
}
