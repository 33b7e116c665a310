//! The cosine similarity of two texts' embeddings.
//!
//! A hosted judge is never asked, so that scores don't move with the environment.

use async_trait::async_trait;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tsify::Tsify;

use super::{Check, Wording, compare_blanks, compare_equals};
use crate::judge::offline::language;
use crate::judge::offline::models::cosine;
use crate::judge::offline::parts;
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use crate::pipeline::threshold::Threshold;
use adjudge_verdict::Score;
use adjudge_verdict::Verdict;
use adjudge_verdict::{Code, Error, Result};

const DEFAULT_SIMILARITY: Score = Score::clamped(0.85);
/// A key is no fix here, as it is for the other checks.
const ONLY_ENGLISH: &str = "The default embedding model reads only English, and some of this text \
    is in another language. Set `embeddingModel` to \
    \"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2\", pass your own `embeddings`, \
    or use toSemanticMatch.";

/// The two agree on vectors of length 1, such as the offline model's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum VectorSimilarity {
    #[default]
    Cosine,
    DotProduct,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SemanticCloseCheck {
    output: String,
    reference: String,
    /// Present if the check's callback embeds texts.
    #[serde(default)]
    #[tsify(type = "unknown")]
    embeddings: Option<IgnoredAny>,
    /// The least cosine similarity that passes: another name for `threshold`.
    #[serde(default)]
    min_similarity: Option<f64>,
    /// The greatest cosine distance, 1 - similarity, that passes.
    #[serde(default)]
    max_distance: Option<f64>,
    /// How the vectors of `embeddings` are compared. Default: "cosine".
    #[serde(default)]
    algorithm: VectorSimilarity,
}

#[async_trait(?Send)]
impl Check for SemanticCloseCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn reference(&self) -> Option<&str> {
        Some(&self.reference)
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_similarity(
            inline,
            self.min_similarity,
            self.max_distance,
            DEFAULT_SIMILARITY,
        )
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        if let Some(assessment) = compare_blanks(&self.output, &self.reference) {
            return Ok(assessment);
        }
        let texts = judge.fit([&self.output, &self.reference])?;
        let similarity = if self.embeddings.is_some() {
            by_users_embeddings(judge, texts, self.algorithm).await?
        } else if let Some(assessment) = compare_equals(texts[0], texts[1]) {
            return Ok(assessment);
        } else if let Some(similarity) = judge.models().similarity_by_named(texts).await? {
            similarity
        } else {
            language::require_english(&texts)
                .map_err(|error| Error::new(error.code, ONLY_ENGLISH))?;
            texts.into_iter().try_for_each(parts::require_words)?;
            let vectors = judge.models().embed(&texts).await?;
            cosine(&vectors[0], &vectors[1])
        };
        let measure = match self.algorithm {
            VectorSimilarity::Cosine => "cosine similarity",
            VectorSimilarity::DotProduct => "dot product",
        };
        let reasoning = format!("The {measure} of the embeddings is {similarity:.3}.");
        Ok(Assessment::overall(Score::clamped(similarity), reasoning))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "expected",
            score: "cosine similarity",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => "The texts are not close enough in meaning.".to_owned(),
            true => "The texts are close in meaning, but they should not be.".to_owned(),
        }
    }
}

async fn by_users_embeddings(
    judge: &Judge<'_>,
    texts: [&str; 2],
    algorithm: VectorSimilarity,
) -> Result<f64> {
    let failed =
        |problem: &str| Error::new(Code::EmbeddingsFailed, format!("`embeddings` {problem}"));
    let reply = judge.host.call_back(json!(texts)).await;
    let reply = reply.map_err(|cause| failed(&format!("failed: {cause}")))?;
    let vectors: Vec<Vec<f64>> = serde_json::from_value(reply)
        .map_err(|_| failed("must give an array of finite numbers for a text."))?;
    judge.credit("the embeddings option");
    let has_direction = |vector: &[f64]| vector.iter().any(|&value| value != 0.0);
    match vectors.as_slice() {
        [a, b] if a.len() != b.len() => Err(failed(&format!(
            "gave vectors of different lengths, {} and {}.",
            a.len(),
            b.len()
        ))),
        [a, b] if has_direction(a) && has_direction(b) => Ok(match algorithm {
            VectorSimilarity::Cosine => cosine(a, b),
            VectorSimilarity::DotProduct => a.iter().zip(b).map(|(x, y)| x * y).sum(),
        }),
        _ => Err(failed(
            "gave an empty or all-zero vector, which has no similarity to anything.",
        )),
    }
}
