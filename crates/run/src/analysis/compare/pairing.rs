//! Finds each test of one run in the other: by its row's id, else by its title, and by its input
//! where titles collide. A variant is paired only with itself.
//!
//! The rules run from the surest to the weakest. A weak rule pairs only tests that are alone with
//! their key in both runs, counting those already paired, so a removed row is never taken for an
//! added one. Position decides only between tests that nothing else tells apart.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::digest::digest;
use crate::record::{Case, Identity, Run, Status};

/// One test, where each run has it.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub base: Option<&'a Case>,
    pub head: Option<&'a Case>,
}

impl<'a> Match<'a> {
    /// Only if it ran in both.
    pub fn both(&self) -> Option<(&'a Case, &'a Case)> {
        ran(self.base).zip(ran(self.head))
    }

    pub fn variant(&self) -> Option<&'a str> {
        self.head.or(self.base)?.variant_name()
    }
}

pub fn ran(case: Option<&Case>) -> Option<&Case> {
    case.filter(|case| case.status != Status::Skipped)
}

pub struct Pairing<'a> {
    /// In the base's order, and then those of the head alone.
    pub matches: Vec<Match<'a>>,
    /// Tests that share a title and have nothing else to go by, paired by their order.
    pub by_order: usize,
    /// The base's tests of that kind that are left unpaired, since their number changed.
    pub ambiguous: usize,
}

/// Which tests of a group that shares a key may be paired.
#[derive(Clone, Copy)]
enum Take {
    /// They are interchangeable.
    All,
    Lone,
    /// In order, if both runs have as many.
    SameCount,
}

#[derive(Default)]
struct Group {
    size: usize,
    unpaired: Vec<usize>,
}

struct Pairer<'a> {
    runs: [&'a [&'a Case]; 2],
    keeps_variants_apart: bool,
    /// For each run's cases, the partner's place in the other.
    partners: [Vec<Option<usize>>; 2],
}

impl<'a> Pairer<'a> {
    fn new(runs: [&'a [&'a Case]; 2], keeps_variants_apart: bool) -> Self {
        Self {
            runs,
            keeps_variants_apart,
            partners: runs.map(|cases| vec![None; cases.len()]),
        }
    }

    /// Returns what the last resort paired, and held back.
    fn by_every_rule(&mut self) -> (usize, usize) {
        self.by_identity();
        self.by_what_is_shown();
        self.by_last_resort()
    }

    /// Returns the number of pairs made, and of the base's tests that `take` held back.
    fn by(
        &mut self,
        take: Take,
        key: impl Fn(&Case) -> Option<Value>,
        allows: impl Fn(&Case, &Case) -> bool,
    ) -> (usize, usize) {
        let (mut paired, mut held) = (0, 0);
        if self.partners.iter().any(|side| !side.contains(&None)) {
            return (paired, held);
        }
        let mut groups = HashMap::<_, [Group; 2]>::new();
        for (side, cases) in self.runs.iter().enumerate() {
            for (at, case) in cases.iter().enumerate() {
                let Some(key) = key(case) else { continue };
                let variant = case.variant_name().filter(|_| self.keeps_variants_apart);
                let group = &mut groups.entry((variant, key.to_string())).or_default()[side];
                group.size += 1;
                if self.partners[side][at].is_none() {
                    group.unpaired.push(at);
                }
            }
        }
        for [base, head] in groups.values() {
            let is_clear = match take {
                Take::All => true,
                Take::Lone => base.size == 1 && head.size == 1,
                Take::SameCount => base.size == head.size,
            };
            let pairs = base.unpaired.iter().zip(&head.unpaired);
            let mut pairs = pairs.filter(|&(&a, &b)| allows(self.runs[0][a], self.runs[1][b]));
            if !is_clear {
                held += pairs.next().map_or(0, |_| base.unpaired.len());
                continue;
            }
            for (&a, &b) in pairs {
                (self.partners[0][a], self.partners[1][b]) = (Some(b), Some(a));
                paired += 1;
            }
        }
        (paired, held)
    }

    fn by_identity(&mut self) {
        use Take::{All, Lone};
        let key = |of: fn(&Identity) -> Option<Value>| move |case: &Case| of(identity(case)?);
        let any = |_: &Case, _: &Case| true;
        let whole = key(|it| Some(json!([it.title, it.row, it.input.as_ref()?, it.rest])));
        self.by(All, whole, any);

        self.by(
            Lone,
            key(|it| Some(json!([it.table, it.row.as_ref()?]))),
            any,
        );
        let repeated_id = key(|it| Some(json!([it.table, it.row.as_ref()?, it.input])));
        self.by(Lone, repeated_id, any);
        // Two tables may use the same ids, so an id crosses only to a table that was renamed.
        let [before, after] = self
            .runs
            .map(|cases| HashSet::<_>::from_iter(cases.iter().copied().map(table)));
        let renamed =
            |a: &Case, b: &Case| !after.contains(&table(a)) && !before.contains(&table(b));
        self.by(Lone, key(|it| Some(json!(it.row.as_ref()?))), renamed);

        self.by(
            Lone,
            key(|it| Some(json!([it.title, it.input.as_ref()?]))),
            any,
        );
        let lacks_id = |a: &Case, b: &Case| table(a).is_none() || table(b).is_none();
        self.by(Lone, key(|it| Some(json!(it.title))), lacks_id);
    }

    /// A record from 0.1.0 has only what it shows, and an id made of the title and its position.
    fn by_what_is_shown(&mut self) {
        use Take::{Lone, SameCount};
        let is_old = |a: &Case, b: &Case| a.identity.is_none() || b.identity.is_none();
        let ids = self.runs.iter().flat_map(|cases| cases.iter());
        let ids = HashSet::<&str>::from_iter(ids.map(|case| case.id.as_str()));
        // Where the title as shown gives the id, the id adds nothing but a position.
        let says_more_than_position = |a: &Case, b: &Case| {
            is_old(a, b) && !(ids.contains(first_id(a).as_str()) && shown(a) == shown(b))
        };
        let own_id = |case: &Case| Some(json!([case.id, case.input]));
        self.by(Lone, own_id, says_more_than_position);
        let example = |case: &Case| Some(json!([shown(case), case.input.as_ref()?, case.expected]));
        self.by(SameCount, example, is_old);
        self.by(
            Lone,
            |case| Some(json!([shown(case), case.input.as_ref()?])),
            is_old,
        );
        let unnumbered = |case: &Case| {
            let name = case.name.replace(|each: char| each.is_ascii_digit(), "");
            Some(json!([
                case.project,
                case.file,
                case.suite,
                name,
                case.input.as_ref()?
            ]))
        };
        self.by(Lone, unnumbered, is_old);
        // A title that is cut or numbered may have passed to another row.
        let is_whole = |case: &Case| identity(case).is_none_or(|it| it.title == first_id(case));
        let by_title = |a: &Case, b: &Case| is_old(a, b) && is_whole(a) && is_whole(b);
        self.by(Lone, |case| Some(shown(case)), by_title);

        // Redaction may have made titles alike, or hidden more of one in one run.
        let title = |case: &Case| Some(json!(identity(case).map_or(&case.id, |it| &it.title)));
        self.by(Lone, title, says_more_than_position);
    }

    /// What is left shares a title, and in one run or both its row is unknown.
    fn by_last_resort(&mut self) -> (usize, usize) {
        let may_be_same = |a: &Case, b: &Case| match identity(a).zip(identity(b)) {
            Some((a, b)) => a.title == b.title && (a.input.is_none() || b.input.is_none()),
            None => a.input.is_none() || b.input.is_none(),
        };
        let arguments = |case: &Case| {
            let first = case.samples.first()?.assertions.first()?;
            Some(json!([shown(case), first.arguments]))
        };
        self.by(Take::Lone, |case| Some(shown(case)), may_be_same);
        self.by(Take::Lone, arguments, may_be_same);
        self.by(Take::SameCount, |case| Some(shown(case)), may_be_same)
    }
}

fn identity(case: &Case) -> Option<&Identity> {
    case.identity.as_ref()
}

fn table(case: &Case) -> Option<&String> {
    identity(case)?.table.as_ref()
}

fn shown(case: &Case) -> Value {
    json!([case.project, case.file, case.suite, case.name])
}

/// The id that 0.1.0 gave the first test with this title.
fn first_id(case: &Case) -> String {
    let project = case.project.as_deref().unwrap_or_default();
    let place = json!([project, case.file, case.suite, case.name]);
    digest(&format!("{place}0"))[..16].to_owned()
}

/// For each test of one variant, its place among the tests of `others`.
pub fn across_variants(others: &[&Case], tests: &[&Case]) -> Vec<Option<usize>> {
    let mut pairer = Pairer::new([others, tests], false);
    pairer.by_every_rule();
    let [_, partners] = pairer.partners;
    partners
}

pub fn pair<'a>(base: &'a Run, head: &'a Run) -> Pairing<'a> {
    let [before, after] = [base, head].map(|run| Vec::from_iter(&run.cases));
    let mut pairer = Pairer::new([&before, &after], true);
    let (by_order, ambiguous) = pairer.by_every_rule();

    let [of_base, of_head] = pairer.partners;
    let kept = base.cases.iter().zip(of_base).map(|(case, partner)| Match {
        base: Some(case),
        head: partner.map(|at| &head.cases[at]),
    });
    let added = head.cases.iter().zip(of_head);
    let added = added.filter(|(_, partner)| partner.is_none());
    let added = added.map(|(case, _)| Match {
        base: None,
        head: Some(case),
    });
    Pairing {
        matches: kept.chain(added).collect(),
        by_order,
        ambiguous,
    }
}
