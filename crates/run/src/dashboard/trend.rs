//! Lines up tallies as the series of a chart. A series with no tally at a point has a gap there,
//! never a zero.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Figures, Tally};
use adjudge_verdict::Result;

/// More lines than this can't be told apart.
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
    /// Those with the most evaluations, by name.
    pub series: Vec<TrendSeries>,
    /// How many series were left out.
    pub hidden: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct TrendSeries {
    pub name: String,
    pub total: Figures,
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
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by_cached_key(|(_, (total, _))| -(total.figures().evaluations as i64));
        let hidden = all.len().saturating_sub(MAX_SERIES);
        all.truncate(MAX_SERIES);
        all.sort_unstable_by_key(|(name, _)| *name);
        let series = all.iter().map(|(name, (total, by_point))| TrendSeries {
            name: (*name).into(),
            total: total.figures(),
            values: points
                .iter()
                .map(|at| by_point.get(at).map(Tally::figures))
                .collect(),
        });
        Ok(Self {
            series: series.collect(),
            points: points.iter().map(|&point| point.into()).collect(),
            hidden,
        })
    }
}
