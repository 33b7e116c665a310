//! Reads several things that share their lead, as in "no commas, colons or dashes".

use super::cursor::Reader;
use super::demand::{Demand, Given, Lead};
use super::noun::Noun;
use crate::judge::offline::format::rule::{Bounds, ITEMS, Kind, Rule, Size};

impl Reader<'_> {
    /// One thing, or several that share their lead: "no commas, colons or dashes".
    pub fn things(&mut self, lead: &Lead) -> Option<Demand> {
        let rule = |noun: Noun| {
            Rule::Count(
                noun.thing,
                noun.bounds
                    .filter(|n| *n != Bounds::ONE)
                    .unwrap_or(Bounds::SOME),
                noun.such,
            )
        };
        let ruled = self.attempt(|reader| {
            let nouns = reader.nouns(true).filter(|_| !lead.has("not"))?;
            let class = reader.reach("not none free allowed")?.class;
            let is_bare = nouns.iter().all(|noun| noun.bounds.is_none());
            let is_over = if class == "free" {
                true
            } else {
                reader.is_denial()
            };
            (is_over && is_bare).then_some((nouns, class == "allowed"))
        });
        let (mut nouns, is_negated) = match ruled {
            Some((nouns, true)) => return Some(self.permitted(&nouns)),
            Some((nouns, false)) => (nouns, true),
            None => (self.nouns(lead.has("not"))?, lead.has("not")),
        };
        let is_bare = nouns.iter().all(|noun| noun.bounds.is_none());
        if lead.has("may allowed") && !is_negated && is_bare && !lead.has("only") {
            return Some(self.permitted(&nouns));
        }
        if nouns.len() == 1 && is_negated == lead.has("not") {
            return nouns.pop().map(Demand::Thing);
        }
        let is_whole = self.is_whole(lead);
        let rules = nouns.into_iter().map(|noun| {
            if is_negated {
                Some(rule(noun))
            } else {
                self.closed(noun, lead, is_whole)
            }
        });
        Some(Demand::Whole(
            Rule::Any(rules.collect::<Option<_>>()?).negated_if(is_negated),
        ))
    }

    fn permitted(&mut self, nouns: &[Noun]) -> Demand {
        self.state.layout.allows_fence |= nouns
            .iter()
            .any(|noun| noun.thing.is(&[Kind::CodeBlock, Kind::Markdown]));
        Demand::Whole(Rule::MET)
    }

    /// Things joined by "or". Under a "no", also those joined by "and".
    pub fn nouns(&mut self, is_negated: bool) -> Option<Vec<Noun>> {
        let mut nouns = vec![self.noun()?];
        let (mut sure, mut end) = (1, self.state.clone());
        while let Some((joint, noun)) = self.attempt(|reader| {
            reader.skip("filler format whole total");
            let has_comma = reader.takes("comma");
            let joint = reader.take("or and").map(|term| term.class);
            if joint == Some("or") {
                reader.skip("a filler has with in");
            }
            let noun = reader.noun()?;
            let is_bare = noun.bounds.is_none()
                && (noun.is_plural || noun.thing.size() < Size::Sentence || joint.is_none());
            let is_listed = match joint {
                Some("or") => true,
                Some(_) => {
                    is_negated
                        && is_bare
                        && !noun.thing.is(&[Kind::Capital, Kind::Small])
                        && !reader.sees(|reader| reader.reach("only"))
                }
                None => has_comma && is_bare,
            };
            is_listed.then_some((joint, noun))
        }) {
            nouns.push(noun);
            if joint.is_some() {
                (sure, end) = (nouns.len(), self.state.clone());
            }
        }
        // "No emoji, hashtags" may forbid hashtags or ask for them.
        let is_doubtful = is_negated
            && nouns
                .get(sure)
                .is_some_and(|noun| noun.is_plural && !noun.thing.is(ITEMS))
            && self.is_at_joint();
        self.state = end;
        nouns.truncate(sure);
        // The limit of "at most 50 words or 3 lines" may or may not hold for both.
        let is_limited = nouns.first()?.bounds.is_some_and(|n| n.min != n.max);
        let shares_limit = is_limited
            && nouns
                .iter()
                .any(|noun| noun.bounds.is_some_and(|n| n.min == n.max));
        nouns.given(!is_doubtful && !shares_limit)
    }
}
