//! Reads a mark off each token of a pair's second text, with a linear probe that the caller fitted.

use serde::Serialize;

use crate::math::{Rows, float};

/// The probe reads a token's states after these layers, counted back from the last.
pub const TAPS: [usize; 2] = [2, 0];

/// One window of a pair.
#[derive(Debug, PartialEq, Serialize)]
pub struct Marked {
    /// The probability of each label.
    pub labels: Vec<f32>,
    /// For each token of the second text, the byte at which its word starts.
    pub starts: Vec<usize>,
    /// For each, the product of the probe and its states. With no probe, the states, to fit one to.
    pub marks: Vec<Vec<f32>>,
}

pub(crate) struct Marker {
    pub probe: Vec<f32>,
    /// One for each pass.
    pub windows: Vec<Marked>,
}

impl Marker {
    /// Takes the states of the second text's tokens after a layer of the pass `at`.
    pub fn tap(&mut self, at: usize, layers_left: usize, states: Rows) {
        let Some(tap) = TAPS.iter().position(|&left| left == layers_left) else {
            return;
        };
        let window = &mut self.windows[at];
        window.marks.resize(window.starts.len(), Vec::new());
        let probe = self.probe.chunks(states.columns).nth(tap);
        for (mark, state) in window.marks.iter_mut().zip(states.rows()) {
            match probe {
                Some(probe) => {
                    *mark = vec![mark.iter().sum::<f32>() + float::dot(probe, state)];
                }
                None => mark.extend(state),
            }
        }
    }
}
