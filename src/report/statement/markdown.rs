//! Reads Markdown with maths. The author's own HTML is text, and its comments are dropped.

use std::ops::Range;

use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::maths;
use crate::base::locale::is_unspaced;

pub(super) const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH);
/// Unicode never assigns this, so no text needs it. Markdown takes it for a letter.
const FILLER: char = '\u{FDD0}';

/// Formatted text, as the events of the Markdown parser.
#[derive(Clone, Default)]
pub(super) struct Text(pub Vec<Event<'static>>);

/// Each event, with the bytes of `source` that it comes from.
pub(crate) fn parse(source: &str) -> Vec<(Event<'static>, Range<usize>)> {
    let (filled, fillers) = with_fillers(source);
    let original = |offset: usize| {
        offset - FILLER.len_utf8() * fillers.partition_point(|&filler| filler < offset)
    };
    let mut events = Vec::new();
    let mut is_in_comment = false;
    for (event, span) in Parser::new_ext(&filled, OPTIONS).into_offset_iter() {
        let span = original(span.start)..original(span.end);
        let event = match event {
            Event::Html(html) | Event::InlineHtml(html) => Event::Text(without_fillers(
                &without_comments(&html, &mut is_in_comment),
            )),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Text(text) => Event::Text(without_fillers(&text)),
            Event::Code(text) => Event::Code(without_fillers(&text)),
            Event::InlineMath(text) => Event::InlineMath(without_fillers(&text)),
            Event::DisplayMath(text) => Event::DisplayMath(without_fillers(&text)),
            Event::SoftBreak if joins_chinese(source, &span) => continue,
            other => other.into_static(),
        };
        events.push((event, span));
    }
    events
}

/// Markdown wants a space on the far side of `**` that touches punctuation, as in `**注意：**答案`.
/// Chinese has no spaces, so a filler goes between the two. Returns where each filler is too.
fn with_fillers(source: &str) -> (String, Vec<usize>) {
    let mut filled = String::new();
    let mut fillers = Vec::new();
    let mut rest = source;
    while let Some(start) = rest.find(['*', '~']) {
        let (before, from_run) = rest.split_at(start);
        let after = from_run.trim_start_matches(['*', '~']);
        let [last, next] = [before.chars().next_back(), after.chars().next()];
        filled += before;
        if needs_filler(last, next) {
            fillers.push(filled.len());
            filled.push(FILLER);
        }
        filled += &from_run[..from_run.len() - after.len()];
        if needs_filler(next, last) {
            fillers.push(filled.len());
            filled.push(FILLER);
        }
        rest = after;
    }
    (filled + rest, fillers)
}

fn needs_filler(this_side: Option<char>, far_side: Option<char>) -> bool {
    let (Some(this), Some(far)) = (this_side, far_side) else {
        return false;
    };
    let is_punctuation = !this.is_alphanumeric() && !this.is_whitespace() && this != '\\';
    is_punctuation && far.is_alphanumeric() && (is_unspaced(this) || is_unspaced(far))
}

fn without_fillers(text: &str) -> CowStr<'static> {
    text.replace(FILLER, "").into()
}

/// A comment may go on over several events.
fn without_comments(mut html: &str, is_in_comment: &mut bool) -> String {
    let mut kept = String::new();
    loop {
        let mark = if *is_in_comment { "-->" } else { "<!--" };
        let (before, after) = html.split_once(mark).unzip();
        if !*is_in_comment {
            kept += before.unwrap_or(html);
        }
        let Some(after) = after else {
            return kept;
        };
        *is_in_comment = !*is_in_comment;
        html = after;
    }
}

/// A line break between two Chinese characters stands for no space.
fn joins_chinese(source: &str, line_end: &Range<usize>) -> bool {
    source[..line_end.start].ends_with(is_unspaced)
        && source[line_end.end..].trim_start().starts_with(is_unspaced)
}

impl Text {
    pub fn literal(text: &str) -> Self {
        Self(vec![Event::Text(text.to_owned().into())])
    }

    /// One line of Markdown from the YAML or from the judge. A formula that cannot be rendered is
    /// shown as code, and pictures and links as their text.
    pub fn line(line: &str) -> Self {
        let mut events = Vec::new();
        for (event, _) in parse(line) {
            match event {
                Event::InlineMath(latex) | Event::DisplayMath(latex) => {
                    events.push(match maths::check(&latex) {
                        Ok(()) => Event::InlineMath(latex),
                        Err(_) => Event::Code(latex),
                    });
                }
                Event::Text(_)
                | Event::Code(_)
                | Event::SoftBreak
                | Event::Start(Tag::Emphasis | Tag::Strong)
                | Event::End(TagEnd::Emphasis | TagEnd::Strong) => events.push(event),
                _ => {}
            }
        }
        Self(events)
    }

    /// A title from the YAML is Markdown only if it has a formula.
    pub fn title(title: &str) -> Self {
        let text = Self::line(title);
        if text
            .0
            .iter()
            .any(|event| matches!(event, Event::InlineMath(_)))
        {
            text
        } else {
            Self::literal(title)
        }
    }

    pub fn plain(&self) -> String {
        let mut plain = String::new();
        for event in &self.0 {
            if let Event::Text(text) | Event::Code(text) | Event::InlineMath(text) = event {
                plain += text;
            }
        }
        plain
    }

    fn add(&mut self, tag: Tag<'static>, content: Self) {
        let end = tag.to_end();
        self.0.push(Event::Start(tag));
        self.0.extend(content.0);
        self.0.push(Event::End(end));
    }

    pub fn add_paragraph(&mut self, content: Self) {
        self.add(Tag::Paragraph, content);
    }

    pub fn add_heading(&mut self, heading: &str) {
        let tag = Tag::Heading {
            level: HeadingLevel::H2,
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        };
        self.add(tag, Self::literal(heading));
    }

    pub fn add_list(&mut self, items: impl Iterator<Item = Self>) {
        self.add(Tag::List(None), Self::each_in(&Tag::Item, items));
    }

    pub fn table(headings: &[&str], rows: Vec<Vec<Self>>) -> Self {
        let mut content = Self::default();
        let cells = headings.iter().map(|heading| Self::literal(heading));
        content.add(Tag::TableHead, Self::each_in(&Tag::TableCell, cells));
        for row in rows {
            content.add(
                Tag::TableRow,
                Self::each_in(&Tag::TableCell, row.into_iter()),
            );
        }
        let mut table = Self::default();
        table.add(Tag::Table(vec![Alignment::None; headings.len()]), content);
        table
    }

    fn each_in(tag: &Tag<'static>, contents: impl Iterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for content in contents {
            all.add(tag.clone(), content);
        }
        all
    }
}
