//! Reads how many: "three", "3 to 5", "at least 2 but under 10", "50 or fewer".

use super::cursor::Reader;
use super::tokens::Form;
use crate::judge::offline::format::rule::Bounds;

const LIMITS: &str = "min max over under exactly roughly";
/// How far "about 100" reaches to either side.
const LEEWAY: f64 = 0.2;

impl Reader<'_> {
    pub fn amount(&mut self) -> Option<Bounds> {
        let first = self.attempt(Self::bound)?;
        let second = self.attempt(|reader| {
            reader.takes("comma");
            reader.takes("and");
            let second = reader.bound()?;
            let is_closed =
                |low: Bounds, high: Bounds| low.max.is_infinite() && high.min.is_infinite();
            (is_closed(first, second) || is_closed(second, first)).then_some(second)
        });
        let second = second.unwrap_or(first);
        Some(Bounds {
            min: first.min.max(second.min),
            max: first.max.min(second.max),
        })
    }

    fn bound(&mut self) -> Option<Bounds> {
        if self.takes("several") {
            return Some(Bounds::at_least(2.0));
        }
        let is_between = self.takes("between");
        let is_kept = self.is_just_after("to in into", 2)
            && self.is_just_after("keep kept fit hold", 4)
            && self.is_at("n");
        let limit = match self.takes_mark("about") {
            true => "roughly",
            false => self.take(LIMITS).map_or("", |term| term.class),
        };
        if !limit.is_empty() {
            self.skip("filler whole total of colon a the be count");
        }
        // "No longer than a sentence".
        let is_one = !limit.is_empty() && self.is_just_after("a", 1) && self.is_at("thing");
        let n = if is_one { 1.0 } else { self.number()? };
        let upper = self.attempt(|reader| {
            let is_choice = reader.takes("or");
            let is_range =
                is_choice || reader.takes_mark("to") || (is_between && reader.takes("and"));
            reader
                .number()
                .filter(|&upper| is_range && upper > n && (!is_choice || upper == n + 1.0))
        });
        let bounds = match (limit, upper) {
            ("" | "exactly" | "roughly", Some(max)) => Bounds { min: n, max },
            ("max", Some(max)) => Bounds::at_most(max),
            (_, Some(_)) => return None,
            _ if is_between => return None,
            _ if is_kept => Bounds::at_most(n),
            _ => limited(limit, n),
        };
        Some(self.limit_after(bounds))
    }

    /// The "or fewer" of "50 or fewer", and the "max" of "50 words max".
    pub fn limit_after(&mut self, bounds: Bounds) -> Bounds {
        self.reaches("inclusive");
        let limit = self.attempt(|reader| {
            reader.skip("filler close");
            reader.takes("comma");
            let limit = reader.reach("or-more or-less min max exactly")?.class;
            let is_next_amount =
                !limit.starts_with("or-") && reader.sees(|reader| reader.reach("n"));
            let fits = bounds.min == bounds.max
                || (matches!(limit, "max" | "or-less") && bounds.max.is_finite())
                || (limit == "min" && bounds.max.is_infinite());
            (fits && !is_next_amount).then_some(limit)
        });
        limit.map_or(bounds, |limit| {
            limited(
                limit,
                if bounds.max.is_finite() {
                    bounds.max
                } else {
                    bounds.min
                },
            )
        })
    }

    fn number(&mut self) -> Option<f64> {
        if let Form::Number(n) = self.rest().first()?.form {
            self.state.at += 1;
            return Some(n);
        }
        // "twice" is left for `times` to take, so only its value is read here.
        if self.is_at("times") {
            return self.term().value.parse().ok();
        }
        let mut total: f64 = self.take("n")?.value.parse().ok()?;
        while let Some(n) = self.attempt(|reader| {
            let n: f64 = reader.take("n")?.value.parse().ok()?;
            (n >= 100.0 || (total >= 20.0 && total % 10.0 == 0.0)).then_some(n)
        }) {
            total = if n >= 100.0 { total * n } else { total + n };
        }
        Some(total)
    }

    /// "at least twice", "3 times or more", "at least 2 and at most 4 times".
    pub fn times(&mut self) -> Option<Bounds> {
        self.attempt(|reader| {
            reader.skip_links();
            reader.takes("only");
            let bounds = reader.amount()?;
            reader.take("times")?;
            Some(reader.limit_after(bounds))
        })
    }
}

fn limited(limit: &str, n: f64) -> Bounds {
    match limit {
        "min" | "or-more" => Bounds::at_least(n),
        "max" | "or-less" => Bounds::at_most(n),
        "over" => Bounds::at_least(n.next_up()),
        "under" => Bounds::at_most(n.next_down()),
        "roughly" => Bounds {
            min: n * (1.0 - LEEWAY),
            max: n * (1.0 + LEEWAY),
        },
        _ => Bounds::exactly(n),
    }
}
