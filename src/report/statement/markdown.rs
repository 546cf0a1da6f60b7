//! Renders Markdown with maths as HTML. The author's own HTML is shown as text.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;

use super::wording::NOTE_HEADINGS;
use super::{maths, picture};
use crate::base::diagnostic::Diagnostic;

pub(super) const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH);
const ALLOWED_LINK_PREFIXES: [&str; 4] = ["http://", "https://", "mailto:", "#"];
/// Finding the line of each warning takes a pass over the statement.
const MOST_WARNINGS: usize = 100;

/// An event, and the bytes of the source that it comes from.
type SpannedEvent<'a> = (Event<'a>, Range<usize>);

pub(super) struct RenderedMarkdown {
    /// The text of a first-level heading at the very start.
    pub title: Option<String>,
    pub body_html: String,
    /// Everything from the first of [`NOTE_HEADINGS`] onwards.
    pub notes_html: String,
    pub warnings: Vec<String>,
}

/// `source` is the text of the file `path`.
pub(super) fn render(path: &Path, source: &str) -> Result<RenderedMarkdown, Diagnostic> {
    let parser = Parser::new_ext(source, OPTIONS);
    let mut events: Vec<SpannedEvent<'_>> = parser.into_offset_iter().collect();
    let title = take_title(&mut events);
    let notes = events.split_off(start_of_notes(&events));
    let mut renderer = Renderer {
        path,
        source,
        warnings: Vec::new(),
        picture_bytes: 0,
    };
    Ok(RenderedMarkdown {
        title,
        body_html: renderer.html(events)?,
        notes_html: renderer.html(notes)?,
        warnings: renderer.warnings,
    })
}

fn take_title(events: &mut Vec<SpannedEvent<'_>>) -> Option<String> {
    let Some((Event::Start(Tag::Heading { level, .. }), _)) = events.first() else {
        return None;
    };
    if *level != HeadingLevel::H1 {
        return None;
    }
    let (title, event_count) = read_heading(events);
    events.drain(..event_count);
    Some(title)
}

fn start_of_notes(events: &[SpannedEvent<'_>]) -> usize {
    for (index, (event, _)) in events.iter().enumerate() {
        if let Event::Start(Tag::Heading { .. }) = event {
            let (heading, _) = read_heading(&events[index..]);
            if NOTE_HEADINGS.contains(&heading.to_lowercase().as_str()) {
                return index;
            }
        }
    }
    events.len()
}

/// Returns the text of the heading that `events` start with, and its number of events.
fn read_heading(events: &[SpannedEvent<'_>]) -> (String, usize) {
    let mut heading = String::new();
    for (index, (event, _)) in events.iter().enumerate() {
        match event {
            Event::End(TagEnd::Heading(_)) => return (heading, index + 1),
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::InlineHtml(text) => heading.push_str(text),
            _ => {}
        }
    }
    (heading, events.len())
}

struct Renderer<'a> {
    path: &'a Path,
    source: &'a str,
    warnings: Vec<String>,
    picture_bytes: u64,
}

impl<'a> Renderer<'a> {
    fn html(&mut self, events: Vec<SpannedEvent<'a>>) -> Result<String, Diagnostic> {
        let mut safe_events = Vec::new();
        for (event, span) in events {
            let safe_event = self.make_safe(event, &span);
            safe_events.push(safe_event.map_err(|error| self.locate(error, &span))?);
        }
        Ok(to_html(safe_events))
    }

    fn make_safe(
        &mut self,
        mut event: Event<'a>,
        span: &Range<usize>,
    ) -> Result<Event<'a>, Diagnostic> {
        match &mut event {
            Event::Html(_) | Event::InlineHtml(_) if self.is_comment(span) => {
                return Ok(Event::Text("".into()));
            }
            Event::Html(text) | Event::InlineHtml(text) => return Ok(Event::Text(text.clone())),
            Event::InlineMath(latex) => return formula(latex, DisplayMode::Inline),
            Event::DisplayMath(latex) => return formula(latex, DisplayMode::Block),
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = picture::data_url(self.path, dest_url, &mut self.picture_bytes)?.into();
            }
            Event::Start(Tag::Link {
                dest_url,
                link_type,
                ..
            }) if *link_type != LinkType::Email && !is_allowed_link(dest_url) => {
                self.warn_of_link(dest_url, span);
                *dest_url = "#".into();
            }
            _ => {}
        }
        Ok(event)
    }

    fn is_comment(&self, span: &Range<usize>) -> bool {
        self.source[span.start..].starts_with("<!--")
            && self.source[..span.end].trim_end().ends_with("-->")
    }

    fn warn_of_link(&mut self, url: &str, span: &Range<usize>) {
        if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push("more links are left out".to_owned());
        }
        if self.warnings.len() > MOST_WARNINGS {
            return;
        }
        let message = format!("the link to `{url}` is left out; a page can link only to the web");
        let warning = self.locate(Diagnostic::new(message), span);
        self.warnings.push(warning.to_string());
    }

    fn locate(&self, diagnostic: Diagnostic, span: &Range<usize>) -> Diagnostic {
        let file = self.path.display().to_string();
        diagnostic.at(&file, self.source.as_bytes(), span.start, span.len())
    }
}

/// Renders one line that the judge wrote. A formula that cannot be rendered is shown as code.
pub(super) fn render_inline(line: &str) -> String {
    let mut events = Vec::new();
    for event in Parser::new_ext(line, OPTIONS) {
        match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
            Event::InlineMath(latex) | Event::DisplayMath(latex) => {
                events.push(formula(&latex, DisplayMode::Inline).unwrap_or(Event::Code(latex)));
            }
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            other => events.push(other),
        }
    }
    to_html(events)
}

fn to_html(events: Vec<Event<'_>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

fn formula<'a>(latex: &str, display_mode: DisplayMode) -> Result<Event<'a>, Diagnostic> {
    let mathml = maths::to_mathml(latex, display_mode)?;
    Ok(Event::InlineHtml(mathml.into()))
}

fn is_allowed_link(url: &str) -> bool {
    let url = url.to_lowercase();
    ALLOWED_LINK_PREFIXES
        .iter()
        .any(|prefix| url.starts_with(prefix))
}
