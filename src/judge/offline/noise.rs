//! Tells a reply from what a broken app prints in its place, such as `undefined` or an error line.
//!
//! Nothing in such a text spoils a tone or makes a claim, so it would pass. The classifier is fitted
//! to `training/tone/replies/`.

use adjudge_verdict::Result;

use crate::host::Role;
use crate::judge::offline::classifier;
use crate::judge::offline::models::Models;

/// Enough to hold the start of a stack trace.
const OPENING_CHARS: usize = 300;

pub async fn is_all(models: &Models<'_>, output: &str) -> Result<bool> {
    if !output.contains(char::is_alphanumeric) {
        return Ok(true);
    }
    let opening: String = output.trim().chars().take(OPENING_CHARS).collect();
    let vectors = models.embed_as(Role::Register, None, &[&opening]).await?;
    let [reply, noise] = classifier::probabilities(include_bytes!("noise.bin"), &vectors[0])?;
    Ok(noise > reply)
}
