//! Judges the parts of a text side by side, so that the host can share them among its threads.

use adjudge_verdict::Result;
use futures_util::stream::{self, StreamExt, TryStreamExt};

use super::models::Models;

/// Enough to keep every thread busy, and few enough that a stopped test leaves little work behind.
const AT_ONCE: usize = 16;

impl Models<'_> {
    /// The results come in the order of `parts`, and so does the first error. `noun` names the
    /// parts in a long check's progress.
    pub async fn together<Part, Judged>(
        &self,
        noun: &str,
        parts: impl IntoIterator<Item = Part>,
        judge: impl AsyncFn(Part) -> Result<Judged>,
    ) -> Result<Vec<Judged>> {
        let parts = Vec::from_iter(parts);
        let total = parts.len();
        let show = |done| {
            self.0
                .host
                .show_progress(&format!("{done} of {total} {noun}"))
        };
        show(0);
        let judged = stream::iter(parts)
            .map(|part| judge(part))
            .buffered(AT_ONCE);
        let counted = judged.enumerate().map(|(at, judged)| {
            show(at + 1);
            judged
        });
        let all = counted.try_collect().await;
        self.0.host.show_progress("");
        all
    }
}
