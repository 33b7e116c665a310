//! Tells a claim from small talk, by a classifier that was fitted to `training/claims/`.

use adjudge_verdict::Result;

use crate::host::Role;
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// The middle layers know most about what a sentence does. `training/claims.mjs` has this too.
const LAYERS: u32 = 6;
/// As is this, of a model that takes an eighth of the time.
const GLANCE_LAYERS: u32 = 3;

/// What is left of the probability is that it is a part of a claim, such as its condition.
#[derive(Clone, Copy)]
pub struct Odds {
    pub claim: f32,
    pub talk: f32,
}

/// A small model glances at English text first, and `is_plain` says whether that settles it. It
/// must never settle that a text is small talk.
pub async fn read(
    models: &Models<'_>,
    language: Language,
    text: &str,
    is_plain: fn(Odds) -> bool,
) -> Result<Odds> {
    if language == Language::English {
        let weights = include_bytes!("glance.bin");
        let glance = probe(models, Role::Embedding, GLANCE_LAYERS, weights, text).await?;
        if is_plain(glance) {
            return Ok(glance);
        }
    }
    let weights: &[u8] = match language {
        Language::English => include_bytes!("english.bin"),
        Language::Other => include_bytes!("other.bin"),
    };
    probe(models, language.reader(), LAYERS, weights, text).await
}

async fn probe(
    models: &Models<'_>,
    role: Role,
    layers: u32,
    weights: &[u8],
    text: &str,
) -> Result<Odds> {
    let [claim, _, talk] = models.probe(role, layers, weights, &[text]).await?;
    Ok(Odds { claim, talk })
}
