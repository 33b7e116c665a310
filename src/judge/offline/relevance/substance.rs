//! Tells what a passage states from what merely names a subject.
//!
//! Both models take a question's keywords for its answer, and a search page's notice, a title, a
//! menu or a restated question has little else.

use adjudge_verdict::Result;

use super::Sentence;
use crate::host::Role;
use crate::judge::offline::models::Models;

/// Tells a fact, a title and a notice apart. `training/relevance-kinds.mjs` fits it.
const KINDS: &[u8] = include_bytes!("kinds.bin");
const LAYERS: u32 = 6;

/// The sentences that state something, each with the titles before it, which say what it is about.
pub async fn of<'a>(models: &Models<'_>, stretch: &[&'a Sentence]) -> Result<Vec<&'a Sentence>> {
    let read = async |sentence: &&Sentence| {
        (models.probe(Role::Entailment, LAYERS, KINDS, &[&sentence.text])).await
    };
    let kinds = models.together("sentences", stretch, read).await?;
    let (mut kept, mut titles) = (Vec::new(), Vec::new());
    for (&sentence, [fact, title, notice]) in stretch.iter().zip(kinds) {
        if sentence.is_code || fact > title + notice {
            kept.append(&mut titles);
            kept.push(sentence);
        } else if title > notice {
            titles.push(sentence);
        }
    }
    Ok(kept)
}
