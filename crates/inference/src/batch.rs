//! Advances several jobs a layer at a time, and runs their short passes as one.
//!
//! Fetching and unpacking a layer's weights costs as much as six tokens, however many follow. Every
//! row of a product is computed exactly, so a job's answer does not depend on its companions.

use std::rc::Rc;

use crate::{Job, math::Matrix, network::Pass};

/// With more, sharing gains little, and the host would wait too long for a step to end.
const MAX_TOKENS: usize = 192;

/// Runs one layer of the first unfinished job, and of any that have reached the same layer of
/// the same model. False once there is nothing left that can be run.
pub fn step(all: &mut [Job]) -> bool {
    let mut ready = all
        .iter_mut()
        .filter_map(|job| Some((job.next_layer()?, job)));
    let Some(((layer, pass), first)) = ready.next() else {
        return false;
    };
    let (encoder, adapter) = (first.model.encoder.clone(), first.adapter().cloned());
    let corrections = adapter.as_ref().and_then(|it| it.corrections(layer));
    let mut tokens = pass.tokens;
    let (mut passes, mut jobs): (Vec<Pass>, _) = (vec![pass], vec![first]);
    for ((its_layer, pass), job) in ready {
        // A model has only one adapter.
        let its_corrections = job.adapter().and_then(|it| it.corrections(layer));
        let is_alike = its_layer == layer
            && Rc::ptr_eq(&job.model.encoder, &encoder)
            && its_corrections.is_some() == corrections.is_some();
        if is_alike && tokens + pass.tokens <= MAX_TOKENS {
            tokens += pass.tokens;
            passes.push(pass);
            jobs.push(job);
        }
    }
    let states = Matrix::stack(encoder.width, jobs.iter().map(|job| job.states()));
    let states = encoder.run_layer(layer, &states, &passes, corrections);
    let mut start = 0;
    for (job, pass) in jobs.into_iter().zip(passes) {
        job.advance(states.part(start..start + pass.wanted.len()));
        start += pass.wanted.len();
    }
    !all.iter().all(Job::is_finished)
}
