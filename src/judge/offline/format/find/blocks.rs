//! Finds the things that Markdown marks out, and the prose between them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::{Found, inline, lines, up_to_next};
use crate::judge::offline::format::rule::{Kind, Layout, Thing};
use crate::text::sentences::{self, trimmed};
use crate::text::words::{listed, slice};

/// A line of more words is prose, and not a label or a title.
const MAX_LABEL_WORDS: usize = 6;
const MAX_TITLE_WORDS: usize = 14;

struct Node {
    kind: Kind,
    span: Range<usize>,
    is_top: bool,
    /// How many lists it is in.
    depth: usize,
    /// A heading's level, or a code block's language.
    detail: String,
}

fn nodes(text: &str) -> Vec<Node> {
    // Both are three bytes long, so offsets stay true.
    let text = format!("\n{text}").replace("\n•", "\n-  ");
    let text = slice(&text, &(1..text.len()));
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let (mut nodes, mut open, mut depth) = (Vec::<Node>::new(), Vec::new(), 0);
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        let mut detail = String::new();
        let kind = match &event {
            Event::Start(Tag::Paragraph) => Some(Kind::Paragraph),
            Event::Start(Tag::Heading { level, .. }) => {
                detail = (*level as usize).to_string();
                Some(Kind::Heading)
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                detail = info.to_lowercase();
                Some(Kind::CodeBlock)
            }
            // Models indent prose far more often than they indent code.
            Event::Start(Tag::CodeBlock(_)) => Some(Kind::Paragraph),
            Event::Start(Tag::List(None)) => Some(Kind::BulletList),
            Event::Start(Tag::List(_)) => Some(Kind::NumberedList),
            Event::Start(Tag::Item) if open.last() == Some(&Some(Kind::BulletList)) => {
                Some(Kind::Bullet)
            }
            Event::Start(Tag::Item) => Some(Kind::Numbered),
            Event::Start(Tag::BlockQuote(_)) => Some(Kind::Quote),
            Event::Start(Tag::Table(_)) => Some(Kind::Table),
            Event::Start(Tag::TableHead) => Some(Kind::HeaderRow),
            Event::Start(Tag::TableRow) => Some(Kind::Row),
            Event::Start(Tag::TableCell) if open.last() == Some(&Some(Kind::HeaderRow)) => {
                Some(Kind::Column)
            }
            Event::Start(Tag::Strong) => Some(Kind::Bold),
            Event::Start(Tag::Emphasis) => Some(Kind::Italic),
            Event::Start(Tag::Strikethrough) => Some(Kind::Markdown),
            Event::Start(Tag::Link { .. }) if slice(text, &span).starts_with('[') => {
                Some(Kind::MarkdownLink)
            }
            Event::Start(Tag::Image { .. }) => Some(Kind::Image),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => Some(Kind::Html),
            Event::Code(_) => Some(Kind::CodeSpan),
            Event::Rule => Some(Kind::Divider),
            _ => None,
        };
        let is_list = |kind| matches!(kind, Some(Kind::BulletList | Kind::NumberedList));
        nodes.extend(kind.map(|kind| Node {
            kind,
            span: trimmed(text, span),
            is_top: open.is_empty(),
            depth,
            detail,
        }));
        match event {
            Event::Start(_) => {
                depth += usize::from(is_list(kind));
                open.push(kind);
            }
            Event::End(_) => depth -= usize::from(is_list(open.pop().flatten())),
            _ => {}
        }
    }
    nodes
}

pub fn all(thing: &Thing, text: &str, layout: &Layout) -> Vec<Found> {
    use Kind::*;
    let nodes = nodes(text);
    let outermost = |is_one: &dyn Fn(&Node) -> bool| {
        inline::merged(
            nodes
                .iter()
                .filter(|node| is_one(node))
                .map(|node| node.span.clone())
                .collect(),
        )
    };
    let of = |kinds: &[Kind]| outermost(&|node| kinds.contains(&node.kind));
    let is_item = |node: &Node| matches!(node.kind, Bullet | Numbered);
    let spans = match thing {
        Thing::Level(level) => outermost(&|node| {
            node.kind == Heading && (*level == 0 || node.detail == level.to_string())
        }),
        Thing::Code(names) => outermost(&|node| {
            node.kind == CodeBlock
                && (listed(names, &node.detail) || names.is_empty() && !node.detail.is_empty())
        }),
        Thing::Of(List) => of(&[BulletList, NumberedList]),
        Thing::Of(Item) => of(&[Bullet, Numbered]),
        Thing::Of(Bullet) if !layout.has_nesting => {
            let bullets = || {
                nodes
                    .iter()
                    .filter(|node| node.kind == Bullet)
                    .map(|node| &node.span)
            };
            let nexts = bullets().skip(1).map(|next| next.start).chain([text.len()]);
            bullets()
                .zip(nexts)
                .map(|(span, next)| trimmed(text, span.start..span.end.min(next)))
                .collect()
        }
        Thing::Of(Nested) => outermost(&|node| is_item(node) && node.depth > 1),
        Thing::Of(kind @ (Checkbox | Unchecked | Checked)) => outermost(&|node| {
            is_item(node)
                && match slice(text, &node.span).get(2..5) {
                    Some("[ ]") => *kind != Checked,
                    Some("[x]" | "[X]") => *kind != Unchecked,
                    _ => false,
                }
        }),
        Thing::Of(Body) => {
            let body = |section: Range<usize>| {
                let heading = slice(text, &section).lines().next().unwrap_or_default();
                trimmed(text, section.start + heading.len()..section.end)
            };
            Vec::from_iter(sections(text, &nodes).into_iter().flatten().map(body))
        }
        Thing::Of(Emphasis) => of(&[Bold, Italic]),
        Thing::Of(Markdown) => outermost(&|node| {
            node.kind != Paragraph
                && !(layout.has_blocks
                    && (is_item(node) || matches!(node.kind, BulletList | NumberedList)))
        }),
        Thing::Of(Heading) => {
            inline::merged([of(&[Heading]), labels(text, &nodes, false)].concat())
        }
        Thing::Of(Title) => titles(text, layout),
        Thing::Of(Section) => {
            sections(text, &nodes).unwrap_or_else(|| paragraphs(text, &nodes, layout))
        }
        Thing::Of(Paragraph) => paragraphs(text, &nodes, layout),
        Thing::Of(Sentence) => sentences(text, &nodes, layout),
        Thing::Of(Question) => sentences(text, &nodes, &Layout::default())
            .into_iter()
            .filter(|span| {
                slice(text, span)
                    .trim_end_matches(['*', '_', '"', '”', ')'])
                    .ends_with(['?', '？'])
            })
            .collect(),
        Thing::Of(kind) => of(&[*kind]),
        _ => Vec::new(),
    };
    let found = |outer: Range<usize>| Found {
        inner: contents(thing, text, outer.clone()),
        outer,
    };
    spans.into_iter().map(found).collect()
}

/// A span less the markup that makes it the thing that it is.
fn contents(thing: &Thing, text: &str, span: Range<usize>) -> Range<usize> {
    let whole = slice(text, &span);
    let rest = match thing.kind() {
        Some(Kind::Item | Kind::Bullet | Kind::Numbered | Kind::Nested) => whole
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(['-', '*', '+', '•', '.', ')']),
        Some(Kind::Checkbox | Kind::Unchecked | Kind::Checked) => whole.get(5..),
        Some(Kind::Heading | Kind::Title) => Some(whole.trim_start_matches('#')),
        Some(Kind::CodeBlock) => whole.split_once('\n').map(|(_, code)| code),
        _ => None,
    };
    let rest = rest.unwrap_or(whole);
    let length = if thing.is(&[Kind::CodeBlock]) {
        rest.trim_end_matches(['`', '~']).len()
    } else {
        rest.len()
    };
    let start = span.end - rest.len();
    trimmed(text, start..start + length)
}

fn is_label(line: &str, may_be_plain: bool) -> bool {
    let is_bold = line
        .strip_prefix("**")
        .and_then(|line| line.trim_end_matches(':').strip_suffix("**"))
        .is_some_and(|inside| !inside.contains("**") && !sentences::is_finished(inside));
    let words = line.split_whitespace().take(MAX_TITLE_WORDS + 1).count();
    let is_numbered = line.split_once(' ').is_some_and(|(word, rest)| {
        listed("section part", &word.to_lowercase())
            && rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let is_title = is_bold || line.starts_with("<<") && line.ends_with(">>");
    !line.contains('\n')
        && (words <= MAX_TITLE_WORDS && (is_title || may_be_plain && is_numbered)
            || may_be_plain && words <= MAX_LABEL_WORDS && line.ends_with(':'))
}

/// Lines that serve as headings without being marked as such.
fn labels(text: &str, nodes: &[Node], may_be_plain: bool) -> Vec<Range<usize>> {
    let first_line = |node: &Node| {
        node.span.start
            ..node.span.start
                + slice(text, &node.span)
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_end()
                    .len()
    };
    let tops = nodes
        .iter()
        .filter(|node| node.is_top && node.kind == Kind::Paragraph);
    tops.map(first_line)
        .filter(|line| line.end < text.len() && is_label(slice(text, line), may_be_plain))
        .collect()
}

fn titles(text: &str, layout: &Layout) -> Vec<Range<usize>> {
    let marked = inline::enclosed(text, "<<", ">>");
    let lines = lines(text);
    let first = lines.first().filter(|&line| {
        let line = slice(text, line);
        let is_bare = !line.ends_with(['.', ',', ':', '!', '?', '|', ';'])
            && line.starts_with(char::is_alphabetic);
        let is_short = line.split_whitespace().nth(MAX_TITLE_WORDS).is_none();
        line.trim_start_matches('#').starts_with(' ')
            || is_label(line, false)
            || is_short
                && (is_bare || lines.len() == 1 && !line.ends_with('.'))
                && (!layout.forbids_title
                    || text
                        .lines()
                        .nth(1)
                        .is_some_and(|next| next.trim().is_empty()))
    });
    if marked.is_empty() {
        first.cloned().into_iter().collect()
    } else {
        marked
    }
}

/// From each heading of the highest level to the next. A lone heading above the rest is a title.
fn sections(text: &str, nodes: &[Node]) -> Option<Vec<Range<usize>>> {
    let mut headings: Vec<_> = nodes
        .iter()
        .filter(|node| node.is_top && node.kind == Kind::Heading)
        .collect();
    if let [first, rest @ ..] = &headings[..]
        && !rest.is_empty()
        && rest.iter().all(|next| next.detail > first.detail)
    {
        headings.remove(0);
    }
    let level = headings.iter().map(|node| &node.detail).min();
    let mut starts: Vec<_> = headings
        .iter()
        .filter(|node| Some(&node.detail) == level)
        .map(|node| node.span.start)
        .collect();
    let labels = labels(text, nodes, true);
    if starts.len() < 2 && labels.len() > starts.len() {
        starts = labels.iter().map(|label| label.start).collect();
    }
    (!starts.is_empty()).then(|| up_to_next(text, &starts))
}

fn is_prose(text: &str, node: &Node) -> bool {
    node.is_top
        && matches!(node.kind, Kind::Paragraph | Kind::Html | Kind::Quote)
        && (node.span == (0..text.len()) || !is_label(slice(text, &node.span), false))
}

/// Blocks but for headings, labels and rules. With no prose among them there are none.
fn paragraphs(text: &str, nodes: &[Node], layout: &Layout) -> Vec<Range<usize>> {
    if !nodes.iter().any(|node| is_prose(text, node)) {
        return Vec::new();
    }
    let is_one = |node: &&Node| match layout.has_blocks {
        true => is_prose(text, node),
        false => {
            node.is_top
                && !matches!(node.kind, Kind::Heading | Kind::Divider)
                && (node.span == (0..text.len()) || !is_label(slice(text, &node.span), true))
        }
    };
    let mut blocks: Vec<_> = nodes.iter().filter(is_one).collect();
    // A sentence that only leads into a list belongs to it.
    blocks.dedup_by(|next, block| {
        let words = slice(text, &block.span);
        let is_lead = words.ends_with(':')
            && sentences::split(words).len() == 1
            && block.span.start > 0
            && matches!(next.kind, Kind::BulletList | Kind::NumberedList);
        *block = if is_lead { next } else { block };
        is_lead
    });
    blocks.iter().map(|node| node.span.clone()).collect()
}

fn sentences(text: &str, nodes: &[Node], layout: &Layout) -> Vec<Range<usize>> {
    let skips_lists = layout.has_blocks && nodes.iter().any(|node| is_prose(text, node));
    let mut passages = Vec::new();
    for node in nodes.iter().filter(|node| node.is_top) {
        if is_prose(text, node) {
            passages.push(node.span.clone());
        } else if matches!(node.kind, Kind::BulletList | Kind::NumberedList) && !skips_lists {
            let lines = lines(slice(text, &node.span)).into_iter();
            passages
                .extend(lines.map(|line| node.span.start + line.start..node.span.start + line.end));
        }
    }
    let split = |passage: Range<usize>| {
        sentences::split(slice(text, &passage))
            .into_iter()
            .map(move |span| passage.start + span.start..passage.start + span.end)
    };
    passages
        .into_iter()
        .flat_map(split)
        .filter(|span| slice(text, span).contains(char::is_alphanumeric))
        .collect()
}

/// The first paragraph after any title, or the last one, provided that no other block is outside it.
pub fn prose_at_edge(text: &str, is_start: bool) -> Option<Range<usize>> {
    let nodes = nodes(text);
    let is_subject = |node: &Node| {
        slice(text, &node.span).starts_with("Subject:") && !slice(text, &node.span).contains('\n')
    };
    let mut blocks = nodes.iter().filter(|node| {
        node.is_top
            && !matches!(node.kind, Kind::Heading | Kind::Divider)
            && (node.kind != Kind::Paragraph || is_prose(text, node) && !is_subject(node))
    });
    let block = if is_start {
        blocks.next()
    } else {
        blocks.next_back()
    };
    block
        .filter(|node| is_prose(text, node))
        .map(|node| node.span.clone())
}
