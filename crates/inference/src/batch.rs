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
    let encoder = first.model.encoder.clone();
    let mut tokens = pass.tokens;
    let (mut passes, mut jobs): (Vec<Pass>, _) = (vec![pass], vec![first]);
    for ((its_layer, pass), job) in ready {
        let is_alike = its_layer == layer && Rc::ptr_eq(&job.model.encoder, &encoder);
        if is_alike && tokens + pass.tokens <= MAX_TOKENS {
            tokens += pass.tokens;
            passes.push(pass);
            jobs.push(job);
        }
    }
    let states = Matrix::stack(encoder.width, jobs.iter().map(|job| job.states()));
    let states = encoder.run_layer(layer, &states, &passes);
    let mut start = 0;
    for (job, pass) in jobs.into_iter().zip(passes) {
        job.advance(states.part(start..start + pass.height()));
        start += pass.height();
    }
    !all.iter().all(Job::is_finished)
}
