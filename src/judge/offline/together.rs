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
        // Only one count is shown at a time, and that of a nested call would be of a single part.
        let is_shown = !self.0.shows_progress.replace(true);
        let show = |done| {
            if is_shown {
                let progress = format!("{done} of {total} {noun}");
                self.0.host.show_progress(&progress);
            }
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
        if is_shown {
            self.0.shows_progress.set(false);
            self.0.host.show_progress("");
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use crate::config::JudgeConfig;
    use crate::testing::ScriptedHost;

    #[test]
    fn a_nested_call_leaves_the_outer_count_alone() {
        let (host, config) = (ScriptedHost::default(), JudgeConfig::default());
        let judge = host.judge(&config);
        let models = judge.models();
        let inner = async |_| models.together("words", 0..3, async |at| Ok(at)).await;
        let judged = models.together("claims", 0..2, inner).now_or_never();
        assert_eq!(judged.unwrap().unwrap(), [[0, 1, 2]; 2]);
        let shown = ["0 of 2 claims", "1 of 2 claims", "2 of 2 claims", ""];
        assert_eq!(*host.progress.borrow(), shown);
    }
}
