//! Tells judges apart.
//!
//! An offline verdict names the models that it needed, and those vary with the output. They are
//! all one judge.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::record::{Outcome, Verdict};

const OFFLINE: &str = "offline";
const RULES: &str = "rules";
/// Their model follows from the setup and not from the output: `embeddingModel`, and whether the
/// model for names could be had.
const OF_ONE_MODEL: [&str; 2] = ["toBeSemanticCloseTo", "toBeFreeOfPII"];

#[derive(Default)]
pub struct Judge<'a> {
    pub name: &'a str,
    /// The offline judge's.
    pub models: BTreeSet<&'a str>,
    pub verdicts: Vec<&'a Verdict>,
}

impl Judge<'_> {
    pub fn full_name(&self) -> String {
        match &Vec::from_iter(self.models.iter().copied())[..] {
            [] => self.name.into(),
            models => format!("{} ({})", self.name, models.join(", ")),
        }
    }
}

fn offline_models(judge: &str) -> Option<&str> {
    let rest = judge.strip_prefix(OFFLINE)?;
    rest.strip_prefix(" (")?.strip_suffix(')')
}

/// Those that answered, the busiest first.
pub fn of<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> Vec<Judge<'a>> {
    let mut judges = BTreeMap::<&str, Judge>::new();
    for verdict in verdicts.filter(|verdict| verdict.outcome != Outcome::Inconclusive) {
        let models = offline_models(&verdict.judge);
        let name = models.map_or(&*verdict.judge, |_| OFFLINE);
        let judge = judges.entry(name).or_default();
        judge.name = name;
        (judge.models).extend(models.into_iter().flat_map(|all| all.split(", ")));
        judge.verdicts.push(verdict);
    }
    let mut judges = Vec::from_iter(judges.into_values());
    judges.sort_by_key(|judge| Reverse(judge.verdicts.len()));
    judges
}

/// What two runs must share to be judged alike. A rule may spare the offline judge every model.
pub fn identity<'a>(judge: &'a str, matcher: Option<&str>) -> &'a str {
    let is_offline = judge == RULES || offline_models(judge).is_some();
    match is_offline && !matcher.is_some_and(|name| OF_ONE_MODEL.contains(&name)) {
        true => OFFLINE,
        false => judge,
    }
}
