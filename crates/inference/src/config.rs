//! Reads `config.json`, and refuses any variant that the encoder would compute wrongly.

use std::{collections::BTreeMap, ops::Range};

use serde::Deserialize;

use crate::{Error, Result, math::strassen::GROUP};

/// Above any published encoder, and low enough that no product of two sizes overflows.
const MAX_SIZE: usize = 16_384;

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub enum Family {
    #[serde(rename = "bert")]
    Bert,
    #[serde(rename = "distilbert")]
    DistilBert,
    #[serde(rename = "deberta-v2")]
    Deberta,
}

#[derive(Deserialize)]
pub struct Config {
    #[serde(rename = "model_type")]
    pub family: Family,
    #[serde(rename = "hidden_size", alias = "dim")]
    pub width: usize,
    #[serde(rename = "intermediate_size", alias = "hidden_dim")]
    pub inner_width: usize,
    #[serde(rename = "num_attention_heads", alias = "n_heads")]
    pub heads: usize,
    #[serde(rename = "num_hidden_layers", alias = "n_layers")]
    pub layers: usize,
    #[serde(rename = "max_position_embeddings")]
    pub positions: usize,
    #[serde(default)]
    pub position_buckets: usize,
    #[serde(default)]
    pub type_vocab_size: usize,
    pub vocab_size: usize,
    #[serde(default = "default_epsilon")]
    pub layer_norm_eps: f32,
    #[serde(default)]
    pub architectures: Vec<String>,
    #[serde(default)]
    pub id2label: BTreeMap<usize, String>,
}

fn default_epsilon() -> f32 {
    1e-12
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::unreadable("config.json", cause)
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let config = Self::reread(json)?;
        config.check_variant(&serde_json::from_slice(json).map_err(unreadable)?)?;
        Ok(config)
    }

    /// For one that [`Config::parse`] has accepted before.
    pub fn reread(json: &[u8]) -> Result<Self> {
        let config: Self = serde_json::from_slice(json).map_err(unreadable)?;
        config.check_sizes()?;
        Ok(config)
    }

    /// DeBERTa's buckets for the distances within 64 tokens, in groups of eight.
    pub fn near_groups(&self) -> Range<usize> {
        if self.family != Family::Deberta {
            return 0..0;
        }
        let zero = self.position_buckets / 8;
        zero.saturating_sub(8)..(zero + 8).min(self.position_buckets.div_ceil(4))
    }

    /// For each layer and near group, the queries and keys of its eight buckets.
    pub fn distances_shape(&self) -> [usize; 4] {
        [self.layers, self.near_groups().len(), 2 * self.width, 8]
    }

    fn check_sizes(&self) -> Result<()> {
        let sizes = [
            self.width,
            self.inner_width,
            self.heads,
            self.layers,
            self.positions,
        ];
        let in_range = sizes.iter().all(|size| (1..=MAX_SIZE).contains(size));
        let buckets_fit =
            self.family != Family::Deberta || (4..=self.positions).contains(&self.position_buckets);
        // The kernels work on eight numbers at a time, and give sixteen outputs at a time.
        if in_range
            && buckets_fit
            && self.width.is_multiple_of(self.heads * 8)
            && self.width.is_multiple_of(GROUP)
            && self.inner_width.is_multiple_of(GROUP)
        {
            return Ok(());
        }
        Err(unreadable("its sizes are out of range"))
    }

    fn check_variant(&self, json: &serde_json::Value) -> Result<()> {
        use serde_json::json;
        let mut optional = vec![
            ("hidden_act", json!("gelu")),
            ("activation", json!("gelu")),
            ("pooler_hidden_act", json!("gelu")),
            ("position_embedding_type", json!("absolute")),
            ("conv_kernel_size", json!(0)),
            ("max_relative_positions", json!(-1)),
        ];
        optional.retain(|(key, _)| json.get(key).is_some());
        let mut expected = optional;
        if self.family == Family::Deberta {
            expected.extend([
                ("relative_attention", json!(true)),
                ("share_att_key", json!(true)),
                ("position_biased_input", json!(false)),
                ("norm_rel_ebd", json!("layer_norm")),
            ]);
            // Published as a list or as "p2c|c2p".
            let kinds = json["pos_att_type"].to_string();
            if !(kinds.contains("p2c") && kinds.contains("c2p")) {
                expected.push(("pos_att_type", json!(["p2c", "c2p"])));
            }
        }
        match expected.iter().find(|(key, value)| json[key] != *value) {
            Some((key, value)) => Err(unreadable(format!("{key} must be {value}"))),
            None => Ok(()),
        }
    }
}
