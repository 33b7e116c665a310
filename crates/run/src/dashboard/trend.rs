//! Lines up tallies as the series of a chart. A series with no tally at a point has a gap there,
//! never a zero.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Figures, Tally};
use adjudge_verdict::Result;

/// More lines than this are hard to tell apart, so only those with a failure are drawn beyond it.
const MAX_SERIES: usize = 8;

#[derive(Debug, Deserialize, Tsify)]
pub struct TrendRow {
    /// A run or a day. Points sort as text.
    pub point: String,
    pub series: String,
    pub tally: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Trend {
    pub points: Vec<String>,
    /// By name.
    pub series: Vec<TrendSeries>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct TrendSeries {
    pub name: String,
    pub total: Figures,
    /// Empty if it is not drawn.
    #[tsify(type = "(Figures | null)[]")]
    pub values: Vec<Option<Figures>>,
}

impl Trend {
    pub fn new(rows: &[TrendRow]) -> Result<Self> {
        let mut points: Vec<&str> = rows.iter().map(|row| &*row.point).collect();
        points.sort_unstable();
        points.dedup();
        let mut all = BTreeMap::<&str, (Tally, BTreeMap<&str, Tally>)>::new();
        for row in rows {
            let tally = Tally::read(&row.tally)?;
            let (total, by_point) = all.entry(&row.series).or_default();
            total.add(&tally);
            by_point.entry(&row.point).or_default().add(&tally);
        }
        let mut all = Vec::from_iter(
            all.into_iter()
                .map(|(name, (total, by_point))| (name, total.figures(), by_point)),
        );
        let fails = |it: &Figures| it.failed > 0 || it.errors > 0;
        all.sort_by_key(|(_, it, _)| Reverse((fails(it), it.low > 0, it.evaluations as u64)));
        let mut ranks = [0, 0];
        let series = all.into_iter().map(|(name, total, by_point)| {
            // Those on a scale of their own have charts of their own.
            let rank = &mut ranks[usize::from(total.unbounded)];
            *rank += 1;
            let drawn = points
                .iter()
                .filter(|_| *rank <= MAX_SERIES || fails(&total));
            TrendSeries {
                name: name.into(),
                values: drawn
                    .map(|at| by_point.get(at).map(Tally::figures))
                    .collect(),
                total,
            }
        });
        let mut series: Vec<_> = series.collect();
        series.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            series,
            points: points.iter().map(|&point| point.into()).collect(),
        })
    }
}
