//! The exports with which a runner's adapter counts inconclusive checks.

use adjudge_bridge::{from_js, respond};
use wasm_bindgen::prelude::*;

use crate::pipeline::outages::Tally;

#[wasm_bindgen(js_name = sumTallies, unchecked_return_type = "Tally")]
pub fn sum_tallies(
    #[wasm_bindgen(unchecked_param_type = "Tally[]")] tallies: JsValue,
) -> Result<JsValue, JsValue> {
    let sum = |all: Vec<Tally>| all.into_iter().fold(Tally::default(), Tally::plus);
    respond(from_js(tallies).map(sum))
}

#[wasm_bindgen(unchecked_return_type = "Outages | null")]
pub fn outages(
    #[wasm_bindgen(unchecked_param_type = "Tally")] tally: JsValue,
    place: &str,
) -> Result<JsValue, JsValue> {
    respond(from_js(tally).map(|tally: Tally| tally.outages(place)))
}
