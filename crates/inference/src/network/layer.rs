//! One encoder layer: attention, then a feed-forward block, each added to its input and normalised.

use std::cell::RefCell;

use super::{
    attention::attend,
    relative::{Distances, Projected},
};
use crate::{
    Result,
    config::{Config, Family},
    math::{Matrix, float, integer::Activations},
    weights::{Prepared, Quantised},
};

pub struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mixed_norm: Norm,
    expand: Linear,
    contract: Linear,
    final_norm: Norm,
    /// DeBERTa's distances as this layer sees them. They depend on no input, so they are kept.
    projected: RefCell<Projected>,
}

impl Layer {
    pub fn read(prepared: &Prepared, config: &Config, index: usize) -> Result<Self> {
        let (stack, names) = names(config.family);
        let [
            query,
            key,
            value,
            mix,
            mixed_norm,
            expand,
            contract,
            final_norm,
        ] = names.map(|name| format!("{stack}.layer.{index}.{name}"));
        let (width, inner) = (config.width, config.inner_width);
        Ok(Self {
            heads: config.heads,
            query: Linear::read(prepared, &query, width, width)?,
            key: Linear::read(prepared, &key, width, width)?,
            value: Linear::read(prepared, &value, width, width)?,
            mix: Linear::read(prepared, &mix, width, width)?,
            mixed_norm: Norm::read(prepared, config, &mixed_norm)?,
            expand: Linear::read(prepared, &expand, width, inner)?,
            contract: Linear::read(prepared, &contract, inner, width)?,
            final_norm: Norm::read(prepared, config, &final_norm)?,
            projected: RefCell::default(),
        })
    }

    /// The new states of the first `wanted` tokens, which attend to all of them.
    #[inline(never)]
    pub fn run(
        &self,
        prepared: &Prepared,
        states: &Matrix,
        wanted: usize,
        distances: Option<&Distances>,
    ) -> Matrix {
        let input = Activations::new(states);
        let [keys, values] = [&self.key, &self.value].map(|linear| linear.apply(prepared, &input));
        let asking = match wanted < states.height() {
            true => Activations::new(&states.part(0..wanted)),
            false => input,
        };
        let queries = self.query.apply(prepared, &asking);

        let mut projected = self.projected.borrow_mut();
        let relative = distances.map(|distances| {
            distances.for_length(states.height(), &mut projected, |vectors| {
                let vectors = Activations::new(vectors);
                [&self.query, &self.key].map(|linear| linear.apply(prepared, &vectors))
            })
        });
        let attended = attend(&queries, &keys, &values, self.heads, relative.as_ref());

        let mut mixed = self.mix.apply(prepared, &Activations::new(&attended));
        float::add(&mut mixed.values, &states.values);
        self.mixed_norm.apply(&mut mixed);

        let mut expanded = self.expand.apply(prepared, &Activations::new(&mixed));
        float::gelu(&mut expanded.values);
        let mut output = self.contract.apply(prepared, &Activations::new(&expanded));
        float::add(&mut output.values, &mixed.values);
        self.final_norm.apply(&mut output);
        output
    }
}

/// What a family calls its stack of layers, and the parts of each in the order of [`Layer`].
fn names(family: Family) -> (&'static str, [&'static str; 8]) {
    let like_bert = |query, key, value| {
        let names = [
            query,
            key,
            value,
            "attention.output.dense",
            "attention.output.LayerNorm",
            "intermediate.dense",
            "output.dense",
            "output.LayerNorm",
        ];
        ("encoder", names)
    };
    match family {
        Family::Bert => like_bert(
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
        ),
        Family::Deberta => like_bert(
            "attention.self.query_proj",
            "attention.self.key_proj",
            "attention.self.value_proj",
        ),
        Family::DistilBert => (
            "transformer",
            [
                "attention.q_lin",
                "attention.k_lin",
                "attention.v_lin",
                "attention.out_lin",
                "sa_layer_norm",
                "ffn.lin1",
                "ffn.lin2",
                "output_layer_norm",
            ],
        ),
    }
}

struct Linear {
    weights: Quantised,
    bias: Vec<f32>,
}

impl Linear {
    fn read(prepared: &Prepared, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            weights: prepared.quantised(&format!("{name}.weight"), outputs, inputs)?,
            bias: prepared.vector(&format!("{name}.bias"), outputs)?,
        })
    }

    fn apply(&self, prepared: &Prepared, input: &Activations) -> Matrix {
        input.multiply(
            prepared.values(&self.weights),
            &self.weights.scales,
            &self.bias,
        )
    }
}

pub struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn read(prepared: &Prepared, config: &Config, name: &str) -> Result<Self> {
        Ok(Self {
            gain: prepared.vector(&format!("{name}.weight"), config.width)?,
            bias: prepared.vector(&format!("{name}.bias"), config.width)?,
            epsilon: config.layer_norm_eps,
        })
    }

    pub fn apply(&self, states: &mut Matrix) {
        for row in states.rows_mut() {
            float::normalise(row, &self.gain, &self.bias, self.epsilon);
        }
    }
}
