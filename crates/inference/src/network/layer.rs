//! One encoder layer: attention, then a feed-forward block, each added to its input and normalised.

use std::{cell::RefCell, ops::Range};

use self::Product::{Contract, Expand, Key, Mix, Query, Value};
use super::{
    adapter::Corrections,
    attention::attend,
    relative::{Distances, Projected},
};
use crate::{
    Result,
    config::Family,
    math::{Matrix, float, integer::Activations},
    weights::{Prepared, Stored},
};

/// One sequence among the rows that enter a layer.
pub struct Pass {
    pub tokens: usize,
    /// The tokens that are to come out. They attend to all of them.
    pub wanted: Range<usize>,
}

/// A place among a layer's products, and among their [`Corrections`].
#[derive(Clone, Copy)]
enum Product {
    Query,
    Key,
    Value,
    Mix,
    Expand,
    Contract,
}

pub struct Layer {
    heads: usize,
    products: [Linear; 6],
    mixed_norm: Norm,
    final_norm: Norm,
    /// DeBERTa's distances as this layer sees them. They depend on no input, so they are kept.
    projected: RefCell<Projected>,
}

impl Layer {
    pub fn read(prepared: &Prepared, index: usize) -> Result<Self> {
        let config = &prepared.config;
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
            products: [
                Linear::read(prepared, &query, width, width)?,
                Linear::read(prepared, &key, width, width)?,
                Linear::read(prepared, &value, width, width)?,
                Linear::read(prepared, &mix, width, width)?,
                Linear::read(prepared, &expand, width, inner)?,
                Linear::read(prepared, &contract, inner, width)?,
            ],
            mixed_norm: Norm::read(prepared, &mixed_norm)?,
            final_norm: Norm::read(prepared, &final_norm)?,
            projected: Projected::read(prepared, index)?.into(),
        })
    }

    /// `states` has the rows of one pass after another, and so has the result.
    #[inline(never)]
    pub fn run(
        &self,
        states: &Matrix,
        passes: &[Pass],
        distances: Option<&Distances>,
        corrections: Option<&Corrections>,
    ) -> Matrix {
        let starts = passes.iter().scan(0, |next, pass| {
            Some((std::mem::replace(next, *next + pass.tokens), pass))
        });
        let multiply = |product: Product, input: &Matrix, rounded: &Activations| {
            let mut output = self.products[product as usize].apply(rounded);
            if let Some(corrections) = corrections {
                corrections[product as usize].add(input, &mut output);
            }
            output
        };
        let apply = |product, input: &Matrix| multiply(product, input, &Activations::new(input));

        let rounded = Activations::new(states);
        let [keys, values] = [Key, Value].map(|product| multiply(product, states, &rounded));
        let fewer = (passes.iter().any(|pass| pass.wanted.len() < pass.tokens)).then(|| {
            let wanted = starts.clone().map(|(start, Pass { wanted, .. })| {
                states.part(start + wanted.start..start + wanted.end).values
            });
            Matrix::stack(states.columns, wanted)
        });
        let states = fewer.as_ref().unwrap_or(states);
        let queries = multiply(
            Query,
            states,
            &fewer.as_ref().map_or(rounded, Activations::new),
        );

        let mut attended = Matrix::zeros(states.height(), states.columns);
        let mut projected = self.projected.borrow_mut();
        let mut done = 0;
        for (start, Pass { tokens, wanted }) in starts {
            let relative = distances.map(|distances| {
                distances.for_length(*tokens, &mut projected, |vectors| self.project(vectors))
            });
            let [keys, values] = [&keys, &values].map(|all| all.part(start..start + tokens));
            let queries = queries.part(done..done + wanted.len());
            let out = &mut attended.values[done * states.columns..][..queries.values.len()];
            let relative = relative.as_ref().map(|relative| (relative, wanted.start));
            attend([queries, keys, values], self.heads, relative, out);
            done += wanted.len();
        }

        let mut mixed = apply(Mix, &attended);
        float::add(&mut mixed.values, &states.values);
        self.mixed_norm.apply(&mut mixed);

        let mut expanded = apply(Expand, &mixed);
        float::gelu(&mut expanded.values);
        let mut output = apply(Contract, &expanded);
        float::add(&mut output.values, &mixed.values);
        self.final_norm.apply(&mut output);
        output
    }

    /// The queries and keys of some vectors.
    pub fn project(&self, vectors: &Matrix) -> [Matrix; 2] {
        let vectors = Activations::new(vectors);
        [Query, Key].map(|product| self.products[product as usize].apply(&vectors))
    }
}

/// What a family calls its stack of layers, and the parts of each in the order that they run.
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
    weights: Stored<i8>,
    scales: Stored<f32>,
    bias: Stored<f32>,
}

impl Linear {
    fn read(prepared: &Prepared, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            weights: prepared.quantised(&format!("{name}.weight"), outputs, inputs)?,
            scales: prepared.vector(&format!("{name}.weight.scales"), outputs)?,
            bias: prepared.vector(&format!("{name}.bias"), outputs)?,
        })
    }

    fn apply(&self, input: &Activations) -> Matrix {
        input.multiply(&self.weights, &self.scales, &self.bias)
    }
}

pub struct Norm {
    gain: Stored<f32>,
    bias: Stored<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn read(prepared: &Prepared, name: &str) -> Result<Self> {
        let config = &prepared.config;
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
