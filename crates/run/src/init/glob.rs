//! The patterns by which runners find tests: whether a path fits one, and a path that does.

const MAX_FORMS: usize = 256;
const MAX_LENGTH: usize = 200;

/// The pattern with each choice made in every way, so that only `*`, `?` and `**` are left.
/// Gives nothing for a negation, a range or a nested choice.
pub fn forms(pattern: &str) -> Option<Vec<String>> {
    let mut rest = Some(pattern).filter(|it| it.len() <= MAX_LENGTH && !it.contains('!'))?;
    let mut forms = vec![String::new()];
    while let Some(at) = rest.find(['{', '[', '(']) {
        let (before, group) = rest.split_at(at);
        let (inside, after) = group.get(1..)?.split_once(['}', ']', ')'])?;
        let mut choices = match group.chars().next()? {
            _ if inside.contains(['{', '[', '(']) => return None,
            '[' if inside.contains(['-', '^']) => return None,
            '[' => Vec::from_iter(inside.split_inclusive(|_| true)),
            _ => Vec::from_iter(inside.split([',', '|'])),
        };
        let mut plain = before;
        if group.starts_with('(') {
            plain = before.strip_suffix(['?', '*', '+', '@']).unwrap_or(before);
            choices.extend(before.ends_with(['?', '*']).then_some(""));
        }
        (forms.len() * choices.len() <= MAX_FORMS).then_some(())?;
        let each = |form| {
            choices
                .iter()
                .map(move |choice| format!("{form}{plain}{choice}"))
        };
        forms = forms.iter().flat_map(each).collect();
        rest = after;
    }
    Some(forms.into_iter().map(|form| form + rest).collect())
}

/// Whether `whole` fits `pattern`, in which `is_any` marks what stands for any run of parts.
fn fits_parts<T>(
    pattern: &[T],
    whole: &[T],
    is_any: fn(&T) -> bool,
    fits: fn(&T, &T) -> bool,
) -> bool {
    let (mut at, mut taken, mut last_any) = (0, 0, None);
    while let Some(part) = whole.get(taken) {
        match (pattern.get(at), last_any) {
            (Some(wanted), _) if is_any(wanted) => (at, last_any) = (at + 1, Some((at + 1, taken))),
            (Some(wanted), _) if fits(wanted, part) => (at, taken) = (at + 1, taken + 1),
            (_, Some((after, from))) => {
                (at, taken, last_any) = (after, from + 1, Some((after, from + 1)))
            }
            _ => return false,
        }
    }
    pattern.iter().skip(at).all(is_any)
}

/// `form` is one of [`forms`].
pub fn fits(form: &str, path: &str) -> bool {
    let [form, path] = [form, path].map(|it| Vec::from_iter(it.split('/').map(str::as_bytes)));
    fits_parts(
        &form,
        &path,
        |part| part == b"**",
        |form, name| {
            fits_parts(
                form,
                name,
                |&c| c == b'*',
                |&wanted, &c| wanted == c || wanted == b'?',
            )
        },
    )
}

/// A path that fits `form`, with `name` for its first wildcard.
pub fn example(form: &str, name: &str) -> String {
    let parts = Vec::from_iter(form.split('/').filter(|&part| part != "**"));
    parts.join("/").replacen('*', name, 1).replace('*', "")
}

/// Joins paths, and resolves `.` and `..` as far as it can.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." | "<rootDir>" => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
