//! Recognises the Markdown that starts a line, so that it isn't read as prose.

/// Whether `line` opens or closes a block of code.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    ["```", "~~~"].iter().any(|fence| {
        line.strip_prefix(fence)
            .is_some_and(|rest| !rest.trim_start_matches(['`', '~']).contains(fence))
    })
}

/// Whether `line` is the `|---|---|` under a table's header.
pub fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.trim().chars().all(|c| "|-: ".contains(c))
}

/// Whether `line` is a heading: "## Fees", or "**Fees**" alone.
pub fn is_heading(line: &str) -> bool {
    let bold = line
        .strip_prefix("**")
        .and_then(|rest| rest.strip_suffix("**"));
    line.starts_with('#')
        || bold.is_some_and(|title| !title.contains('*') && !title.ends_with(['.', '!']))
}

/// The bytes taken by a leading bullet, item number, "#" or ">", or else 0.
pub fn marker_length(line: &str) -> usize {
    let Some((marker, rest)) = line.trim_start().split_once([' ', '\t']) else {
        return 0;
    };
    let number = marker.trim_start_matches('*').strip_suffix(['.', ')']);
    let is_marker = matches!(marker, "-" | "*" | "+" | "•" | "–" | ">")
        || marker.bytes().all(|byte| byte == b'#')
        || number.is_some_and(|number| number.parse::<u8>().is_ok());
    if is_marker {
        line.len() - rest.trim_start().len()
    } else {
        0
    }
}
