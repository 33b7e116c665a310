//! Tells what a passage states from what merely names a subject.
//!
//! Both models take a question's keywords for its answer, and a search page's notice, a title, a
//! menu or a restated question has little else.

use adjudge_verdict::Result;

use super::Sentence;
use crate::host::Role;
use crate::judge::offline::classifier::probabilities;
use crate::judge::offline::models::Models;

/// Tells a fact, a title and a notice apart. `training/relevance-kinds.mjs` fits it.
const KINDS: &[u8] = include_bytes!("kinds.bin");
const LAYERS: u32 = 6;

/// The sentences that state something, each with the titles before it, which say what it is about.
pub async fn of<'a>(models: &Models<'_>, stretch: &[&'a Sentence]) -> Result<Vec<&'a Sentence>> {
    let texts = Vec::from_iter(stretch.iter().map(|sentence| sentence.text.as_str()));
    let vectors = (models.embed_as(Role::Entailment, Some(LAYERS), &texts)).await?;
    let (mut kept, mut titles) = (Vec::new(), Vec::new());
    for (&sentence, vector) in stretch.iter().zip(vectors) {
        let [fact, title, notice] = probabilities(KINDS, &vector)?;
        if sentence.is_code || fact > title + notice {
            kept.append(&mut titles);
            kept.push(sentence);
        } else if title > notice {
            titles.push(sentence);
        }
    }
    Ok(kept)
}
