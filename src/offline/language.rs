pub fn require_english(_: &[&str]) -> crate::error::Result<()> {
    Ok(())
}
