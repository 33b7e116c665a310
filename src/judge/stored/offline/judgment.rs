//! A whole assessment with the models that gave it, as JSON.

use serde_json::{Value, json};

use crate::judge::Memory;
use crate::judge::stored::entry::{read_part, write_part};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Score;

pub struct Judgment {
    pub models: Vec<String>,
    pub assessment: Assessment,
}

impl Judgment {
    pub fn to_value(&self) -> Value {
        let Assessment {
            score,
            reasoning,
            observations,
            items,
            edits,
            is_blank,
            has_no_claims,
        } = &self.assessment;
        let parts = Vec::from_iter(observations.iter().map(write_part));
        let flags = [is_blank, has_no_claims];
        json!([
            self.models,
            score.get(),
            reasoning,
            parts,
            items,
            edits,
            flags
        ])
    }

    pub fn read(value: &Value, memory: &Memory) -> Option<Self> {
        let [models, score, reasoning, parts, items, edits, flags] = &value.as_array()?[..] else {
            return None;
        };
        let parts = parts.as_array()?.iter().map(|part| read_part(part, memory));
        Some(Self {
            models: strings(models)?,
            assessment: Assessment {
                score: Score::new(score.as_f64()?)?,
                reasoning: reasoning.as_str()?.to_owned(),
                observations: parts.collect::<Option<_>>()?,
                items: strings(items)?,
                edits: edits.as_u64().map(|edits| edits as usize),
                is_blank: flags[0].as_bool()?,
                has_no_claims: flags[1].as_bool()?,
            },
        })
    }
}

pub fn strings(list: &Value) -> Option<Vec<String>> {
    let string = |value: &Value| value.as_str().map(str::to_owned);
    list.as_array()?.iter().map(string).collect()
}
