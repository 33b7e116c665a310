//! The file format of one stored answer.
//!
//! It holds positions in the user's texts, never the texts, and its reasons are redacted.

use serde_json::{Value, json};

use crate::judge::Memory;
use crate::pipeline::assessment::{Assessment, Evidence, Observation};
use adjudge_verdict::Score;

const VERSION: u64 = 1;

#[derive(Clone)]
pub struct Entry {
    pub matcher: String,
    pub source: Source,
    pub assessment: Assessment,
}

/// The judge that gave an answer.
#[derive(Clone)]
pub struct Source {
    pub model: String,
    /// A hash of the judge's URL and model, since a URL may hold a secret.
    pub endpoint: String,
    pub fallback: bool,
}

impl Source {
    /// The source of an answer of which `other` gave a part.
    pub fn and(mut self, other: Self) -> Self {
        if !self.model.split(", ").any(|model| model == other.model) {
            self.model = format!("{}, {}", self.model, other.model);
        }
        self.fallback |= other.fallback;
        self
    }
}

impl Entry {
    pub fn to_json(&self) -> String {
        let Assessment {
            score,
            reasoning,
            observations,
            ..
        } = &self.assessment;
        let file = json!({
            "version": VERSION,
            "matcher": self.matcher,
            "judge": self.source.model,
            "endpoint": self.source.endpoint,
            "fallback": self.source.fallback,
            "score": score.get(),
            "reasoning": reasoning,
            "parts": observations.iter().map(write_part).collect::<Vec<_>>(),
        });
        format!("{file:#}\n")
    }

    /// None if `text` is damaged or of another version.
    pub fn from_json(text: &str, memory: &Memory) -> Option<Self> {
        let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
        (file["version"].as_u64()? == VERSION).then_some(Self {
            matcher: string(&file["matcher"])?,
            source: Source {
                model: string(&file["judge"])?,
                endpoint: string(&file["endpoint"])?,
                fallback: file["fallback"].as_bool()?,
            },
            assessment: Assessment {
                observations: file["parts"]
                    .as_array()?
                    .iter()
                    .map(|part| read_part(part, memory))
                    .collect::<Option<_>>()?,
                ..Assessment::overall(score(&file)?, string(&file["reasoning"])?)
            },
        })
    }
}

pub fn write_part(part: &Observation) -> Value {
    let evidence = part.evidence.as_ref().map(|Evidence { passage, span }| {
        json!({ "passage": passage, "start": span.start, "end": span.end })
    });
    json!({
        "kind": part.kind,
        "start": part.span.start,
        "end": part.span.end,
        "score": part.score.get(),
        "reason": part.reason,
        "evidence": evidence,
    })
}

pub fn read_part(part: &Value, memory: &Memory) -> Option<Observation> {
    let index = |value: &Value| usize::try_from(value.as_u64()?).ok();
    let span = |object: &Value| Some(index(&object["start"])?..index(&object["end"])?);
    let evidence = match &part["evidence"] {
        Value::Null => None,
        found => Some(Evidence {
            passage: index(&found["passage"])?,
            span: span(found)?,
        }),
    };
    Some(Observation {
        kind: memory.intern(part["kind"].as_str()?),
        span: span(part)?,
        score: score(part)?,
        evidence,
        reason: string(&part["reason"])?,
    })
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn score(object: &Value) -> Option<Score> {
    Score::new(object["score"].as_f64()?)
}
