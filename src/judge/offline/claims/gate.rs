//! Tells a claim from small talk, by a classifier that was fitted to `training/claims/`.

use adjudge_verdict::Result;

use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// The middle layers know most about what a sentence does. `training/claims.mjs` has this too.
const LAYERS: u32 = 6;

/// What is left of the probability is that it is a part of a claim, such as its condition.
#[derive(Clone, Copy)]
pub struct Odds {
    pub claim: f32,
    pub talk: f32,
}

pub async fn read(models: &Models<'_>, language: Language, text: &str) -> Result<Odds> {
    let weights: &[u8] = match language {
        Language::English => include_bytes!("english.bin"),
        Language::Other => include_bytes!("other.bin"),
    };
    let [claim, _, talk] = models
        .probe(language.reader(), LAYERS, weights, &[text])
        .await?;
    Ok(Odds { claim, talk })
}
