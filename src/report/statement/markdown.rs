//! Markdown with maths, as HTML in which the author's text stays text and pictures are carried inside.

use std::ops::Range;
use std::path::Path;

use base64::Engine;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{Content, Event as Latex};

use super::wording::NOTE_HEADINGS;
use crate::base::diagnostic::Diagnostic;
use crate::base::{text, units};

const LARGEST_PICTURE: u64 = 16 * units::MIB;
const LONGEST_FORMULA: usize = 10_000;
/// The maths parser recurses into braces.
const DEEPEST_FORMULA: i32 = 50;
const PICTURES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("svg", "svg+xml"),
];
const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_STRIKETHROUGH);

pub(super) struct Document {
    /// A first-level heading at the very start.
    pub title: Option<String>,
    pub body: String,
    pub notes: String,
}

pub(super) struct Renderer<'a> {
    path: &'a Path,
    source: &'a str,
    pub warnings: Vec<String>,
}

impl<'a> Renderer<'a> {
    pub fn new(path: &'a Path, source: &'a str) -> Self {
        Self {
            path,
            source,
            warnings: Vec::new(),
        }
    }

    pub fn document(&mut self) -> Result<Document, Diagnostic> {
        let mut events: Vec<_> = Parser::new_ext(self.source, OPTIONS)
            .into_offset_iter()
            .collect();
        let mut title = None;
        if let Some((
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }),
            _,
        )) = events.first()
        {
            let (text, length) = heading(&events);
            events.drain(..length);
            title = Some(text);
        }
        let starts_notes = |&at: &usize| {
            matches!(events[at].0, Event::Start(Tag::Heading { .. }))
                && NOTE_HEADINGS.contains(&&*heading(&events[at..]).0.to_lowercase())
        };
        let notes = events.split_off((0..events.len()).find(starts_notes).unwrap_or(events.len()));
        Ok(Document {
            title,
            body: self.html(events)?,
            notes: self.html(notes)?,
        })
    }

    fn html(&mut self, events: Vec<(Event<'a>, Range<usize>)>) -> Result<String, Diagnostic> {
        let safe: Result<Vec<_>, _> = events
            .into_iter()
            .map(|(event, span)| self.made_safe(event, span))
            .collect();
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, safe?.into_iter());
        Ok(html)
    }

    fn made_safe(
        &mut self,
        mut event: Event<'a>,
        span: Range<usize>,
    ) -> Result<Event<'a>, Diagnostic> {
        let (path, source) = (self.path, self.source);
        let here = |mistake: Diagnostic| {
            mistake.at(
                &path.display().to_string(),
                source.as_bytes(),
                span.start,
                span.len(),
            )
        };
        match &mut event {
            Event::Html(_) | Event::InlineHtml(_)
                if source[span.start..].starts_with("<!--")
                    && source[..span.end].trim_end().ends_with("-->") =>
            {
                return Ok(Event::Text("".into()));
            }
            Event::Html(text) | Event::InlineHtml(text) => return Ok(Event::Text(text.clone())),
            Event::InlineMath(latex) => return maths(latex, DisplayMode::Inline).map_err(here),
            Event::DisplayMath(latex) => return maths(latex, DisplayMode::Block).map_err(here),
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = self.picture(dest_url).map_err(here)?.into()
            }
            Event::Start(Tag::Link {
                dest_url,
                link_type,
                ..
            }) if *link_type != LinkType::Email && !is_web(dest_url) => {
                let why = format!(
                    "the link to `{dest_url}` is left out; a page can link only to the web"
                );
                self.warnings.push(here(Diagnostic::new(why)).to_string());
                *dest_url = "#".into();
            }
            _ => {}
        }
        Ok(event)
    }

    /// The picture as a `data:` address.
    fn picture(&self, name: &str) -> Result<String, Diagnostic> {
        let folder = self
            .path
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .unwrap_or_default();
        let path = folder
            .join(name.replace("%20", " "))
            .canonicalize()
            .ok()
            .filter(|path| path.starts_with(&folder));
        let path = path.ok_or_else(|| {
            Diagnostic::new(format!(
                "there is no picture `{name}` in the problem's folder"
            ))
            .help("the page carries its pictures, so keep the file there")
        })?;
        let kind = PICTURES.iter().find(|(ending, _)| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(ending))
        });
        let (_, kind) = kind.ok_or_else(|| {
            Diagnostic::new(format!("`{name}` is not a picture"))
                .help("use PNG, JPEG, GIF, WebP or SVG")
        })?;
        let bytes = text::read_bytes(&path, LARGEST_PICTURE)?;
        Ok(format!(
            "data:image/{kind};base64,{}",
            base64::engine::general_purpose::STANDARD.encode(bytes)
        ))
    }
}

fn is_web(address: &str) -> bool {
    ["http://", "https://", "mailto:", "#"]
        .iter()
        .any(|start| address.to_lowercase().starts_with(start))
}

/// One line of Markdown that the judge wrote. Maths that it cannot set is shown as it is.
pub(super) fn inline(line: &str) -> String {
    let events = Parser::new_ext(line, OPTIONS).filter_map(|event| match event {
        Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => None,
        Event::InlineMath(latex) | Event::DisplayMath(latex) => {
            Some(maths(&latex, DisplayMode::Inline).unwrap_or(Event::Code(latex)))
        }
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// The text of the heading that `events` start with, and how many events it takes.
fn heading(events: &[(Event<'_>, Range<usize>)]) -> (String, usize) {
    let end = events
        .iter()
        .position(|(event, _)| matches!(event, Event::End(TagEnd::Heading(_))))
        .unwrap_or(0);
    let words = events[..end].iter().filter_map(|(event, _)| match event {
        Event::Text(text)
        | Event::Code(text)
        | Event::InlineMath(text)
        | Event::InlineHtml(text) => Some(&**text),
        _ => None,
    });
    (words.collect(), end + 1)
}

fn maths<'a>(latex: &str, display_mode: DisplayMode) -> Result<Event<'a>, Diagnostic> {
    let bad = |why: &str| {
        Diagnostic::new(format!("bad maths: {why}"))
            .help("mend the LaTeX; a dollar sign itself is written \\$")
    };
    let mut depths = latex.bytes().scan(0, |depth, byte| {
        *depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        Some(*depth)
    });
    if latex.len() > LONGEST_FORMULA || depths.any(|depth| depth > DEEPEST_FORMULA) {
        return Err(bad(&format!(
            "a formula has at most {LONGEST_FORMULA} bytes and {DEEPEST_FORMULA} levels of braces"
        )));
    }
    let storage = pulldown_latex::Storage::new();
    let parsed: Result<Vec<_>, _> = pulldown_latex::Parser::new(latex, &storage).collect();
    let parsed =
        parsed.map_err(|error| bad(error.to_string().lines().next().unwrap_or_default()))?;
    let (mut mathml, config) = (
        String::new(),
        RenderConfig {
            display_mode,
            ..RenderConfig::default()
        },
    );
    // The renderer escapes text, but neither a function's name nor a lone `<`.
    let escaped = parsed.into_iter().map(|event| match event {
        Latex::Content(Content::Function(name)) if name.contains(['<', '&']) => {
            Latex::Content(Content::Text(name))
        }
        other => other,
    });
    let events = escaped.map(Ok::<_, pulldown_latex::ParserError>);
    pulldown_latex::push_mathml(&mut mathml, events, config)
        .map_err(|error| bad(&error.to_string()))?;
    Ok(Event::InlineHtml(mathml.replace("<</", "&lt;</").into()))
}
