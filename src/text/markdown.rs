//! Reads Markdown, and plain prose, as units.
//!
//! A model ends a line where it means a new one, so a line break ends a unit unless the sentence
//! plainly runs on.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::document::{self, Kind, Unit, under};
use super::prose::Prose;
use super::words::slice;
use super::{citations, json, sentences};

/// Blocks of code inside blocks of code are read as text down to here.
const MAX_DEPTH: usize = 2;
/// A line or label of more words is a sentence, and not the name of what follows.
const MAX_LABEL_WORDS: usize = 6;

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    depth: usize,
    units: Vec<Unit>,
    /// The paragraph, cell or block of code so far.
    prose: Prose,
    /// How much of `prose` is bold.
    bold_bytes: usize,
    bold: usize,
    /// The links not yet given to a unit: where each starts in the source, and where it points.
    links: Vec<(usize, String)>,
    /// Where in `prose` the open link or `<sup>` starts.
    opened: usize,
    heading: String,
    /// The last line, if it announces what follows.
    lead_in: Option<String>,
    /// The lead of each open list.
    lists: Vec<String>,
    header: Vec<String>,
    cells: Vec<String>,
    in_footnote: bool,
    is_struck: bool,
    /// Where the last cell ended in the source.
    cell_end: usize,
}

pub(super) fn units(source: &str, depth: usize) -> Vec<Unit> {
    let mut reader = Reader {
        source,
        depth,
        ..Reader::default()
    };
    let mut is_code = false;
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    for (event, span) in Parser::new_ext(source, options).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                reader.paragraph(Kind::Sentence);
                // Words after a fence name no language.
                if let CodeBlockKind::Fenced(tag) = &kind
                    && tag.trim().contains(' ')
                    && !tag.contains('=')
                {
                    let start = span.start + slice(source, &span).find(&**tag).unwrap_or(0);
                    reader.prose.push(tag, start..start + tag.len());
                    reader.paragraph(Kind::Sentence);
                }
                is_code = matches!(kind, CodeBlockKind::Fenced(tag) if !matches!(tag.trim(), "" | "text" | "markdown" | "md"));
            }
            Event::End(TagEnd::CodeBlock) => reader.block(is_code),
            event => reader.read(event, span),
        }
    }
    reader.paragraph(Kind::Sentence);
    reader.units
}

impl Reader<'_> {
    fn read(&mut self, event: Event, span: Range<usize>) {
        match event {
            // "~~Old~~" is withdrawn, and "~5 to ~7" is not.
            Event::Start(Tag::Strikethrough) => {
                self.is_struck = slice(self.source, &span).starts_with("~~")
            }
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            Event::TaskListMarker(false) => self.prose.push("Not done yet: ", span),
            // "1987." is an answer, though Markdown takes it for an empty item.
            Event::End(TagEnd::Item)
                if slice(self.source, &span)
                    .trim()
                    .trim_end_matches(['.', ')'])
                    .parse::<u32>()
                    .is_ok() =>
            {
                let span = sentences::trimmed(self.source, span);
                let number = slice(self.source, &span).to_owned();
                self.add(Kind::Datum, span, number, "");
            }
            Event::Text(text) | Event::Code(text) if !self.is_struck => {
                self.bold_bytes += if self.bold > 0 { text.len() } else { 0 };
                self.prose.push(&text, span);
            }
            Event::SoftBreak | Event::HardBreak => self.line_break(span),
            Event::Html(_) | Event::InlineHtml(_) => self.html(span),
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold = self.bold.saturating_sub(1),
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.opened = self.prose.text.len();
                self.links.push((span.start, dest_url.into_string()));
            }
            Event::End(TagEnd::Link) if self.drop_number() => drop(self.links.pop()),
            Event::Start(Tag::List(_)) => {
                self.paragraph(Kind::Sentence);
                let lead = self.lead();
                self.lists.push(lead);
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.lead_in = None;
            }
            Event::Start(Tag::Item) => self.lead_in = None,
            Event::Start(Tag::FootnoteDefinition(_)) => self.in_footnote = true,
            Event::End(TagEnd::FootnoteDefinition) => self.in_footnote = false,
            Event::End(TagEnd::TableCell) => {
                let cell = std::mem::take(&mut self.prose).without_citations();
                self.cells.push(cell.text.trim().to_owned());
                self.cell_end = span.end;
            }
            Event::End(TagEnd::TableHead) => self.header = std::mem::take(&mut self.cells),
            Event::End(TagEnd::TableRow) => self.row(span),
            Event::End(TagEnd::Table) => self.end_table(span),
            Event::End(TagEnd::Heading(_)) => self.paragraph(Kind::Heading),
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => {
                self.paragraph(Kind::Sentence)
            }
            _ => {}
        }
    }

    fn lead(&self) -> String {
        let outer = self.lists.last().unwrap_or(&self.heading);
        match &self.lead_in {
            Some(line) if outer != line && is_label(outer) => under(outer, line),
            Some(line) => line.clone(),
            None => outer.clone(),
        }
    }

    fn line_break(&mut self, span: Range<usize>) {
        let next = slice(self.source, &(span.end..self.source.len()));
        let line = self.prose.text.as_str();
        let runs_on = sentences::is_wrapped(line, next) || line.ends_with([',', '，', '、']);
        match runs_on && marker_length(next.trim_start_matches([' ', '\t'])) == 0 {
            true => self.prose.push(" ", span),
            false => self.paragraph(Kind::Sentence),
        }
    }

    /// Tags are dropped, but for their links and their text for a picture.
    fn html(&mut self, span: Range<usize>) {
        let mut at = span.start;
        for piece in slice(self.source, &span).split_inclusive('>') {
            let (text, tag) = piece
                .rfind('<')
                .filter(|_| piece.ends_with('>'))
                .map_or((piece, ""), |at| piece.split_at(at));
            self.prose.push(text, at..at + text.len());
            let attribute = |name| {
                tag.split_once(name)
                    .and_then(|(_, rest): (_, &str)| rest.split(['"', '\'']).nth(1))
            };
            self.links
                .extend(attribute("href=").map(|link| (at, link.to_owned())));
            // "List<String>" is no tag.
            let is_text = tag.get(1..).is_some_and(|name| {
                name.starts_with(char::is_uppercase)
                    && name.contains(char::is_lowercase)
                    && !name.contains('=')
            });
            let kept = if is_text {
                tag
            } else {
                attribute("alt=").unwrap_or_default()
            };
            self.prose.push(kept, at + text.len()..at + piece.len());
            at += piece.len();
            match tag {
                "<sup>" => self.opened = self.prose.text.len(),
                "</sup>" => drop(self.drop_number()),
                _ if tag.starts_with("</") || tag.starts_with("<br") => {
                    self.prose.push(" ", at - 1..at)
                }
                _ => {}
            }
        }
    }

    /// Drops the text of a link or superscript if it is only a citation's number, and says so.
    fn drop_number(&mut self) -> bool {
        let text = slice(&self.prose.text, &(self.opened..self.prose.text.len()));
        let is_number = text.trim_matches(['[', ']', '^']).parse::<u8>().is_ok();
        if is_number {
            let kept = slice(&self.prose.text, &(0..self.opened)).trim_end().len();
            self.prose.truncate(kept);
        }
        is_number
    }

    fn paragraph(&mut self, kind: Kind) {
        let (whole, bold_bytes) = (
            std::mem::take(&mut self.prose),
            std::mem::take(&mut self.bold_bytes),
        );
        let marker = marker_length(&whole.text);
        let is_footnote = self.in_footnote
            || citations::marks(&whole.text)
                .first()
                .is_some_and(|mark| mark.start == 0);
        let prose = whole.part(marker..whole.text.len()).without_citations();
        let line = prose.text.trim();
        if line.is_empty() {
            return;
        }
        let is_item = marker > 0 || !self.lists.is_empty();
        let is_bold_title = !is_item
            && bold_bytes >= line.trim_end_matches(':').len()
            && !sentences::is_finished(line);
        let is_heading = kind == Kind::Heading || is_bold_title;
        let outer = self.lists.last().cloned().unwrap_or_else(|| self.lead());
        let is_listed =
            citations::opens_sources(&outer) && (is_item || !sentences::is_finished(line));
        let kind = match () {
            () if (is_footnote || is_listed || citations::opens_sources(line))
                && citations::is_title(line) =>
            {
                Kind::Source
            }
            () if is_heading => Kind::Heading,
            () if is_item => Kind::Item,
            () => Kind::Sentence,
        };
        let mut lead = if is_heading { String::new() } else { outer };
        let mut last = "";
        for span in sentences::split(&prose.text) {
            last = slice(&prose.text, &span);
            self.add(
                kind,
                prose.origin(&span, self.source),
                last.to_owned(),
                &lead,
            );
            // "Express: $15. Arrives the next day."
            if let Some((label, _)) = last
                .split_once(": ")
                .filter(|(label, _)| is_item && is_label(label))
            {
                lead = label.to_owned();
            }
        }
        let announces = last.ends_with([':', '：']) || !self.lists.is_empty();
        if is_heading {
            (self.heading, self.lead_in) = (line.trim_end_matches([':', '：']).to_owned(), None);
        } else if announces
            || (!is_item && is_label(last) && !last.contains(':') && !sentences::is_finished(last))
        {
            self.lead_in = Some(last.trim_end_matches([':', '：']).to_owned());
        } else if !is_item && sentences::is_finished(last) && kind != Kind::Source {
            self.lead_in = None;
        }
    }

    fn row(&mut self, span: Range<usize>) {
        let cells = std::mem::take(&mut self.cells);
        // Markdown drops the cells that have no header.
        let extra = slice(self.source, &(self.cell_end..span.end))
            .trim_matches(|c: char| c == '|' || c.is_whitespace());
        let row = Some(document::row(&self.header, &cells)).filter(|row| !row.is_empty());
        let extra = Some(extra.to_owned()).filter(|extra| !extra.is_empty());
        let text = Vec::from_iter(row.into_iter().chain(extra)).join(", ");
        if !text.is_empty() {
            self.add(
                Kind::Datum,
                sentences::trimmed(self.source, span),
                text,
                &self.lead(),
            );
            if let Some(row) = self.units.last_mut() {
                row.record = document::record(&self.header, &cells);
            }
        }
    }

    /// A header with no rows under it may still say something.
    fn end_table(&mut self, span: Range<usize>) {
        if self
            .units
            .last()
            .is_none_or(|unit| unit.span.start < span.start)
            && self.header.iter().any(|name| !name.is_empty())
        {
            self.add(
                Kind::Sentence,
                sentences::trimmed(self.source, span),
                self.header.join(", "),
                "",
            );
        }
        (self.lead_in, self.bold_bytes) = (None, 0);
    }

    /// Indentation, as of a template literal, and a plain fence both hold text as often as code.
    fn block(&mut self, is_code: bool) {
        let block = std::mem::take(&mut self.prose);
        let whole = sentences::trimmed(&block.text, 0..block.text.len());
        if self.depth < MAX_DEPTH && (!is_code || json::is_json(&block.text)) {
            for unit in document::nested(&block.text, self.depth + 1) {
                let span = block.origin(&unit.span, self.source);
                self.units.push(Unit { span, ..unit });
            }
        } else if !whole.is_empty() {
            let kind = if is_code { Kind::Code } else { Kind::Sentence };
            self.add(
                kind,
                block.origin(&whole, self.source),
                slice(&block.text, &whole).to_owned(),
                "",
            );
        }
    }

    fn add(&mut self, kind: Kind, span: Range<usize>, text: String, lead: &str) {
        // A quote should not start or end inside its emphasis.
        let marks = ['*', '_', '`'];
        let start = slice(self.source, &(0..span.start))
            .trim_end_matches(marks)
            .len();
        let rest = slice(self.source, &(span.end..self.source.len())).trim_start_matches(marks);
        let after_last = self.units.last().map_or(0, |unit| unit.span.end);
        let span = start.max(after_last.min(span.start))..self.source.len() - rest.len();
        let count = self.links.partition_point(|&(at, _)| at < span.end);
        let links = self.links.drain(..count).map(|(_, link)| link).collect();
        self.units.push(Unit {
            links,
            ..Unit::new(kind, span, text, lead)
        });
    }
}

fn is_label(text: &str) -> bool {
    !text.is_empty()
        && text.len() <= 12 * MAX_LABEL_WORDS
        && text.split_whitespace().nth(MAX_LABEL_WORDS).is_none()
}

/// The length of a list marker that Markdown doesn't know, such as "•", "a)", "(2)" or "Step 3:".
fn marker_length(line: &str) -> usize {
    let is_bullet = |c: char| {
        matches!(
            c,
            '•' | '◦' | '▪' | '‣' | '·' | '・' | '●' | '–' | '—' | '→' | '①'..='⑳'
        )
    };
    let numbered = || {
        let rest = line
            .strip_prefix("Step ")
            .or(line.strip_prefix('('))
            .unwrap_or(line);
        let (label, after) = rest.split_at_checked(
            rest.bytes()
                .take(3)
                .position(|byte| !byte.is_ascii_alphanumeric())?,
        )?;
        let is_number = label.parse::<u8>().is_ok();
        let is_letter = label.len() == 1 && label.starts_with(char::is_lowercase);
        let closers: &[&str] = match () {
            () if line.starts_with("Step ") => &[": ", ". ", " - "],
            () => &[") ", ". ", "、", "）"],
        };
        closers
            .iter()
            .find_map(|closer| after.strip_prefix(closer))
            .filter(|_| is_number || is_letter)
    };
    let rest = line.strip_prefix(is_bullet).or_else(numbered);
    rest.map_or(0, |rest| line.len() - rest.trim_start().len())
}
