//! Decides whether two sentences say the same thing.
//!
//! Their gist is a logistic fit over the models' outputs. Word order and the exact checks can
//! only lower it. The weights were fitted so that a margin of zero is the best cut.

use super::facts;
use super::order::{self, Order};
use super::sentence::Sentence;
use crate::judge::offline::models::Models;
use adjudge_verdict::Result;

/// The margin of a difference that a rule has found.
pub const PROVEN: f32 = -4.0;
/// Entailment with these log-odds is beyond doubt.
const SURE: f32 = 3.0;
/// Below this cosine, what the model calls a contradiction is only another subject.
const RELATED: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    Number,
    Name,
    Negation,
    Swap,
    Roles,
    Terms,
    Contradiction,
    Subject,
    Content,
}

#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    pub margin: f32,
    /// What differs, if the margin is too low.
    pub difference: Difference,
}

impl Likeness {
    pub const EQUAL: Self = Self {
        margin: f32::MAX,
        difference: Difference::Content,
    };

    const fn proven(difference: Difference) -> Self {
        Self {
            margin: PROVEN,
            difference,
        }
    }

    fn at_most(self, margin: f32, difference: Difference) -> Self {
        if margin < self.margin {
            Self { margin, difference }
        } else {
            self
        }
    }
}

/// `cosine` is that of the sentences' embeddings.
pub async fn compare(models: &Models<'_>, a: &str, b: &str, cosine: f32) -> Result<Likeness> {
    if facts::changes_number(a, b) {
        return Ok(Likeness::proven(Difference::Number));
    }
    let respelt = facts::respell_numbers(b, a);
    if respelt == a {
        return Ok(Likeness::EQUAL);
    }
    let (a, b) = (Sentence::new(a), Sentence::new(&respelt));
    if facts::changes_name(&a, &b) {
        return Ok(Likeness::proven(Difference::Name));
    }
    let both_ways = models
        .entail(
            crate::judge::offline::language::Language::English,
            &[(a.text, b.text), (b.text, a.text)],
        )
        .await?;
    Ok(weigh(&a, &b, &Signs::new(&a, &b, cosine, &both_ways)))
}

/// What the models and the words say about a pair. Entailment and contradiction are log-odds.
struct Signs {
    cosine: f32,
    /// The stronger and the weaker of the two directions.
    one_way: f32,
    mutual: f32,
    contradiction: f32,
    /// The content words of each sentence, and how many of them the other lacks.
    lengths: [usize; 2],
    unshared: [usize; 2],
}

impl Signs {
    fn new(a: &Sentence, b: &Sentence, cosine: f32, both_ways: &[f32]) -> Self {
        Self {
            cosine,
            one_way: both_ways.iter().copied().fold(f32::MIN, f32::max),
            mutual: both_ways.iter().copied().fold(f32::MAX, f32::min),
            contradiction: 0.0,
            lengths: [a, b].map(|sentence| sentence.content_length().max(1)),
            unshared: [a.words_not_in(b).len(), b.words_not_in(a).len()],
        }
    }

    /// Sentences a word apart always embed alike, so that word has to be a synonym.
    fn has_doubtful_word(&self) -> bool {
        self.unshared == [1, 1] && self.lengths[0] > 1 && self.mutual < SURE
    }

    fn overlap(&self) -> f32 {
        1.0 - self.unshared.iter().sum::<usize>() as f32 / self.lengths.iter().sum::<usize>() as f32
    }

    fn gist(&self) -> Likeness {
        let doubt = if self.has_doubtful_word() {
            SURE - self.mutual
        } else {
            0.0
        };
        // One sentence may be a little longer than the other, or much longer if it says no more.
        let imbalance = (self.lengths[0] as f32 / self.lengths[1] as f32).ln().abs();
        let surplus = if self.mutual < 0.0 {
            (imbalance - 0.5).max(0.0)
        } else {
            0.0
        };
        let fitted = 9.6 * self.cosine.min(0.85) + 0.12 * self.one_way
            - 0.31 * self.contradiction
            - 0.18 * doubt
            - 2.8 * surplus
            - 7.0;
        // A paraphrase that shares no word has a low cosine, but sure entailment both ways.
        let margin = if self.cosine > RELATED {
            fitted.max(self.mutual - SURE)
        } else {
            fitted
        };
        let difference = match (self.contradiction > 0.0, self.cosine > RELATED) {
            (true, true) => Difference::Contradiction,
            (true, false) => Difference::Subject,
            (false, _) => Difference::Content,
        };
        Likeness { margin, difference }
    }
}

fn weigh(a: &Sentence, b: &Sentence, signs: &Signs) -> Likeness {
    let Signs {
        one_way,
        mutual,
        contradiction,
        ..
    } = *signs;
    // Another word may carry the denial: "no fee" and "the fee is waived".
    let is_reworded = signs.unshared != [0, 0] && mutual > SURE;
    if !is_reworded && facts::flips_negation(a.text, b.text) {
        return Likeness::proven(Difference::Negation);
    }
    let mut likeness = signs.gist();
    if signs.has_doubtful_word() && a.differs_in_one_place(b) {
        likeness = likeness.at_most(one_way - SURE, likeness.difference);
    }
    if facts::changes_terms(a, b) {
        likeness = likeness.at_most(mutual - SURE / 2.0, Difference::Terms);
    }
    if facts::adds_statement(a, b) || facts::adds_statement(b, a) {
        likeness = likeness.at_most(mutual + SURE, Difference::Content);
    }
    // Between loose paraphrases, words cross by chance.
    match (order::compare(a, b), signs.overlap()) {
        (Order::Swapped, 0.5..) => Likeness {
            margin: likeness.margin.min(0.2 * mutual - 2.0),
            difference: Difference::Swap,
        },
        (Order::Recast, 0.7..) => likeness.at_most(mutual - SURE - 0.5, Difference::Roles),
        (Order::Moved, 0.7..) => likeness.at_most(1.0 - 0.3 * contradiction, Difference::Roles),
        _ => likeness,
    }
}

impl Difference {
    /// The entailment between whole passages that shows this to be only a matter of where the
    /// sentences break. None will do for what a rule has found.
    pub fn excused_above(self) -> Option<f32> {
        match self {
            Self::Number | Self::Name | Self::Negation | Self::Swap => None,
            Self::Roles | Self::Terms | Self::Contradiction | Self::Subject => Some(SURE),
            Self::Content => Some(-2.0),
        }
    }
}
