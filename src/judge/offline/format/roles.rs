//! Tells what a phrase of a description does, where the grammar doesn't know its words.
//!
//! The classifier was fitted to `training/format/`. A phrase that may be about form stays unread.

use std::cell::RefCell;
use std::collections::BTreeMap;

use adjudge_verdict::Result;

use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// `training/format.mjs` has this too.
const LAYERS: u32 = 6;
pub const SURE: f32 = 0.85;
/// Each costs a pass of the model. A long description has a fifth as many.
const MAX_PHRASES: usize = 100;

#[derive(Clone, Copy)]
pub enum Role {
    /// Why the format is wanted: "our parser is strict".
    Aside = 1,
    /// What the output or its items are called: "release notes", "cities".
    Name,
    /// What the output is to say: "thanks the customer".
    Content,
}

/// The probabilities for each phrase, or None while the model is yet to read it.
#[derive(Default)]
pub struct Roles(RefCell<BTreeMap<String, Option<[f32; 4]>>>);

impl Roles {
    /// How likely `phrase` is to have one of `roles`. None if that is not known yet.
    pub fn odds(&self, phrase: &str, roles: &[Role]) -> Option<f32> {
        let (mut phrases, phrase) = (self.0.borrow_mut(), phrase.to_lowercase());
        if phrases.len() >= MAX_PHRASES && !phrases.contains_key(&phrase) {
            return None;
        }
        let odds = (*phrases.entry(phrase).or_default())?;
        Some(roles.iter().map(|&role| odds[role as usize]).sum())
    }

    /// Reads the phrases that were asked about, and says whether there were any.
    pub async fn learn(&mut self, models: &Models<'_>) -> Result<bool> {
        let (role, mut is_wiser) = (Language::English.reader(), false);
        for (phrase, odds) in self.0.get_mut() {
            if odds.is_none() {
                let weights = include_bytes!("roles.bin");
                *odds = Some(models.probe(role, LAYERS, weights, &[phrase]).await?);
                is_wiser = true;
            }
        }
        Ok(is_wiser)
    }
}
