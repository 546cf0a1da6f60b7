//! Writes a document as one web page that needs no other file.

use askama::Template;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::document::Document;
use super::markdown::Text;
use super::samples::Shown;
use super::sheet::Sheet;
use super::wording::Wording;
use super::{maths, picture};
use crate::base::dialogue::Speaker;
use crate::base::error::{Doing, Error};

/// The fields that end in `_html` hold markup that is already safe, so they are not escaped.
#[derive(Template)]
#[template(path = "statement/page.html")]
struct Page<'a> {
    language: &'a str,
    words: &'a Wording,
    title: String,
    /// The address of the font for formulas, if there are any.
    font: Option<String>,
    cover_html: Option<String>,
    subtitles: Vec<String>,
    articles: Vec<Article<'a>>,
}

struct Article<'a> {
    sheet: &'a Sheet,
    title_html: String,
    body_html: String,
    notes_html: String,
    /// Each footnote's anchor and text.
    footnotes_html: Vec<(String, String)>,
}

/// Writes the texts of one sheet, and numbers its footnotes as they occur.
struct Writer<'a> {
    document: &'a Document,
    /// It starts the anchors of the sheet's footnotes.
    anchor: String,
    footnotes: Vec<String>,
    has_maths: bool,
}

impl Document {
    pub fn html(&self) -> Result<String, Error> {
        let mut writer = Writer {
            document: self,
            anchor: String::new(),
            footnotes: Vec::new(),
            has_maths: false,
        };
        let mut articles = Vec::new();
        for (index, sheet) in self.sheets.iter().enumerate() {
            writer.anchor = format!("note-{}", index + 1);
            articles.push(writer.article(sheet));
        }
        let page = Page {
            language: &self.language,
            words: self.words,
            title: self.plain_title(),
            cover_html: self
                .cover
                .as_ref()
                .map(|_| writer.html(&self.table_of_limits())),
            font: writer
                .has_maths
                .then(|| picture::data_url("font/otf", latex_rust::STIX_TWO_MATH_OTF)),
            subtitles: self.subtitles(),
            articles,
        };
        page.render().doing(|| "render the statement")
    }
}

impl Writer<'_> {
    fn article<'s>(&mut self, sheet: &'s Sheet) -> Article<'s> {
        self.footnotes.clear();
        let mut article = Article {
            sheet,
            title_html: self.html(&sheet.title),
            body_html: self.html(&sheet.body),
            notes_html: self.html(&sheet.notes),
            footnotes_html: Vec::new(),
        };
        // A footnote may refer to another, which then joins the list.
        while let Some(label) = self.footnotes.get(article.footnotes_html.len()) {
            let anchor = format!("{}-{}", self.anchor, article.footnotes_html.len() + 1);
            let note = sheet.footnotes.get(label).cloned().unwrap_or_default();
            article.footnotes_html.push((anchor, self.html(&note)));
        }
        article
    }

    fn html(&mut self, text: &Text) -> String {
        let mut events = Vec::new();
        for mut event in text.0.iter().cloned() {
            match &mut event {
                Event::InlineMath(latex) => event = self.formula(latex, false),
                Event::DisplayMath(latex) => event = self.formula(latex, true),
                Event::FootnoteReference(label) => event = self.footnote_mark(label),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let picture = self.document.pictures.at(dest_url);
                    *dest_url = picture
                        .map(picture::Picture::data_url)
                        .unwrap_or_default()
                        .into();
                }
                // The first level is for the problems' titles.
                Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                    *level = HeadingLevel::H2.max(*level);
                }
                Event::Start(Tag::Table(_)) => {
                    events.push(Event::Html("<div class=\"wide\">".into()));
                }
                _ => {}
            }
            let ends_table = event == Event::End(TagEnd::Table);
            events.push(event);
            if ends_table {
                events.push(Event::Html("</div>".into()));
            }
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        html
    }

    fn formula(&mut self, latex: &str, is_block: bool) -> Event<'static> {
        self.has_maths = true;
        let mathml = maths::to_mathml(latex, is_block).unwrap_or_default();
        let class = if is_block { "wide" } else { "formula" };
        Event::InlineHtml(format!("<span class=\"{class}\">{mathml}</span>").into())
    }

    fn footnote_mark(&mut self, label: &str) -> Event<'static> {
        let label = label.to_lowercase();
        let known = self.footnotes.iter().position(|earlier| *earlier == label);
        let number = known.unwrap_or(self.footnotes.len()) + 1;
        if known.is_none() {
            self.footnotes.push(label);
        }
        let anchor = &self.anchor;
        Event::InlineHtml(format!("<sup><a href=\"#{anchor}-{number}\">{number}</a></sup>").into())
    }
}
