//! Writes a document as Typst source. The author's text appears only in strings, so it stays text.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::document::Document;
use super::markdown::Text;
use super::maths::{self, typst_string as string};
use super::samples::{DrawnBoard, Shown};
use super::sheet::Sheet;
use crate::base::dialogue::Speaker;
use crate::base::locale;

const STYLE: &str = include_str!("style.typ");
/// A sample's line is never broken, so a longer one is printed too small to read.
const LONGEST_LEGIBLE_LINE: usize = 160;

impl Document {
    /// The source expects the [`Self::picture_files`] in the folder `pictures`.
    pub fn typst(&self, pictures: &str) -> String {
        let mut writer = Writer {
            document: self,
            pictures,
            source: STYLE.to_owned(),
        };
        let title = string(&self.plain_title());
        let code = locale::main_part(&self.language).to_lowercase();
        let is_code =
            (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        let code = string(if is_code { &code } else { locale::DEFAULT_CODE });
        let has_cover = self.cover.is_some();
        writer.source += &format!("\n#show: booklet.with({title}, {code}, {has_cover})\n");
        if has_cover {
            let subtitles = array(self.subtitles().iter().map(|line| string(line)));
            let limits = writer.content(&self.table_of_limits(), None);
            writer.source += &format!("\n#cover({title}, {subtitles}, {limits})\n");
        }
        for sheet in &self.sheets {
            writer.add_sheet(sheet);
        }
        writer.source
    }

    pub fn picture_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let pictures = self.pictures.all.iter();
        pictures.map(|picture| (picture.file_name.as_str(), &picture.bytes[..]))
    }

    /// The warnings that apply only on paper.
    pub fn print_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for sheet in &self.sheets {
            for (index, sample) in sheet.samples.iter().enumerate() {
                let Shown::Files { input, answer, .. } = &sample.shown else {
                    continue;
                };
                let longest = input.lines().chain(answer.lines()).map(str::len).max();
                if let Some(length) = longest.filter(|&length| length > LONGEST_LEGIBLE_LINE) {
                    warnings.push(format!(
                        "{}: sample {} has a line of {length} characters, which is printed very \
                         small so that it still copies as one line",
                        sheet.title.plain(),
                        index + 1
                    ));
                }
            }
        }
        warnings
    }
}

struct Writer<'a> {
    document: &'a Document,
    pictures: &'a str,
    source: String,
}

impl Writer<'_> {
    fn add_sheet(&mut self, sheet: &Sheet) {
        let words = self.document.words;
        let label = sheet.label.as_deref().map_or("none".to_owned(), string);
        let title = self.content(&sheet.title, None);
        let limits = self.pairs(&sheet.limits);
        self.source += &format!("\n#problem({label}, {title}, {limits})\n");
        self.source += &format!("#{}\n", self.content(&sheet.body, Some(sheet)));
        for (index, sample) in sheet.samples.iter().enumerate() {
            let heading = string(&words.sample_heading(index, sheet.samples.len()));
            self.source += &format!("#heading(level: 2, {heading})\n");
            self.add_sample(&sample.shown);
        }
        self.source += &format!("#{}\n", self.content(&sheet.notes, Some(sheet)));
        self.source += &format!("#credits({})\n", self.pairs(&sheet.credits));
    }

    fn add_sample(&mut self, shown: &Shown) {
        let words = self.document.words;
        match shown {
            Shown::Files {
                input,
                answer,
                boards,
            } => {
                for (name, text) in [(words.input, input), (words.output, answer)] {
                    self.source += &format!("#sample({}, {})\n", string(name), string(text));
                }
                if !boards.is_empty() {
                    self.source += &format!("#boards({})\n", array(boards.iter().map(board)));
                }
            }
            Shown::Dialogue(dialogue) => {
                let turns = dialogue.turns().into_iter().map(|(speaker, text)| {
                    let column = match speaker {
                        Speaker::Judge => "0",
                        Speaker::Solution => "1",
                        Speaker::Nobody => return format!("(none, {})", string(words.next_pass)),
                    };
                    format!("({column}, {})", string(&text))
                });
                let [judge, program] = [words.judge_prints, words.program_prints].map(string);
                self.source += &format!("#dialogue({judge}, {program}, {})\n", array(turns));
            }
        }
    }

    fn pairs(&self, pairs: &[(&str, String)]) -> String {
        let colon = self.document.words.colon;
        array(pairs.iter().map(|(name, value)| {
            format!("({}, {})", string(&format!("{name}{colon}")), string(value))
        }))
    }

    /// `sheet` has the footnotes. Without it, a footnote's mark is left out.
    fn content(&self, text: &Text, sheet: Option<&Sheet>) -> String {
        let mut markup = String::from("[");
        let mut events = text.0.iter();
        while let Some(event) = events.next() {
            markup += &match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    code_block(kind, &text_up_to(&mut events, TagEnd::CodeBlock))
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    self.picture(dest_url, &text_up_to(&mut events, TagEnd::Image))
                }
                Event::Start(tag) => opening(tag),
                Event::End(tag) => closing(*tag).to_owned(),
                Event::Text(text) if text.trim_matches('\n').is_empty() => text.to_string(),
                Event::Text(text) => format!("#{}", string(&text.replace('\n', " "))),
                Event::Code(text) => format!("#raw({})", string(text)),
                Event::InlineMath(latex) => {
                    format!("${}$", maths::to_typst(latex).unwrap_or_default())
                }
                Event::DisplayMath(latex) => {
                    format!(
                        "#formula($ {} $)",
                        maths::to_typst(latex).unwrap_or_default()
                    )
                }
                Event::FootnoteReference(label) => {
                    let note = sheet.and_then(|sheet| sheet.footnotes.get(&label.to_lowercase()));
                    note.map_or(String::new(), |note| {
                        format!("#footnote({})", self.content(note, None))
                    })
                }
                Event::SoftBreak => "\n".to_owned(),
                Event::HardBreak => "#linebreak()".to_owned(),
                Event::Rule => "#line(length: 100%, stroke: rule)\n".to_owned(),
                Event::Html(_) | Event::InlineHtml(_) | Event::TaskListMarker(_) => String::new(),
            };
        }
        markup.trim_end().to_owned() + "]"
    }

    fn picture(&self, address: &str, description: &str) -> String {
        let Some(picture) = self.document.pictures.at(address) else {
            return String::new();
        };
        let path = string(&format!("{}/{}", self.pictures, picture.file_name));
        format!("#box(image({path}, alt: {}))", string(description))
    }
}

fn text_up_to<'a>(events: &mut impl Iterator<Item = &'a Event<'static>>, end: TagEnd) -> String {
    let inside = events.take_while(|event| **event != Event::End(end));
    Text(inside.cloned().collect()).plain()
}

fn code_block(kind: &CodeBlockKind<'_>, code: &str) -> String {
    let language = match kind {
        CodeBlockKind::Fenced(info) => info.split_whitespace().next(),
        CodeBlockKind::Indented => None,
    };
    let language = language.map_or("none".to_owned(), string);
    format!(
        "#raw(block: true, lang: {language}, {})\n",
        string(code.trim_end())
    )
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        // The first level is for the problems' titles.
        Tag::Heading { level, .. } => format!("#heading(level: {})[", (*level as usize).max(2)),
        Tag::List(None) => "#list(\n".to_owned(),
        Tag::List(Some(start)) => format!("#enum(start: {start},\n"),
        Tag::Table(columns) => format!("#data({},\n", array(columns.iter().map(alignment))),
        Tag::Link {
            dest_url,
            link_type: LinkType::Email,
            ..
        } => {
            format!("#link({})[", string(&format!("mailto:{dest_url}")))
        }
        Tag::Link { dest_url, .. } if !dest_url.starts_with('#') => {
            format!("#link({})[", string(dest_url))
        }
        Tag::Paragraph | Tag::TableRow => String::new(),
        Tag::TableHead => "table.header(".to_owned(),
        Tag::Item | Tag::TableCell => "[".to_owned(),
        Tag::BlockQuote(_) => "#quote(block: true)[".to_owned(),
        Tag::Emphasis => "#emph[".to_owned(),
        Tag::Strong => "#strong[".to_owned(),
        Tag::Strikethrough => "#strike[".to_owned(),
        _ => "#[".to_owned(),
    }
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) | TagEnd::BlockQuote(_) => "]\n",
        TagEnd::List(_) | TagEnd::Table => ")\n\n",
        TagEnd::Item => "],\n",
        TagEnd::TableCell => "], ",
        TagEnd::TableHead => "),\n",
        TagEnd::TableRow => "\n",
        _ => "]",
    }
}

fn alignment(column: &Alignment) -> String {
    let name = match column {
        Alignment::None | Alignment::Left => "left",
        Alignment::Center => "center",
        Alignment::Right => "right",
    };
    name.to_owned()
}

fn board(board: &DrawnBoard) -> String {
    let rows = board
        .rows
        .iter()
        .map(|row| array(row.iter().map(|tile| string(tile))));
    format!("({}, {})", string(&board.caption), array(rows))
}

/// Every item is followed by a comma, which tells an array of one from brackets.
fn array(items: impl Iterator<Item = String>) -> String {
    format!(
        "({})",
        items.map(|item| item + ", ").collect::<String>().trim_end()
    )
}
