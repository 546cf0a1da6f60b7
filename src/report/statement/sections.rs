//! Splits a statement into its title, its body, its notes on the samples and its footnotes.

use std::collections::HashMap;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::markdown::Text;

/// The sections under these headings explain the samples. They are compared without their blanks,
/// digits and punctuation.
const NOTE_HEADINGS: [&str; 16] = [
    "note",
    "notes",
    "explanation",
    "explanations",
    "sampleexplanation",
    "explanationofsample",
    "explanationofthesample",
    "explanationofthesamples",
    "notesonthesample",
    "notesonthesamples",
    "说明",
    "提示",
    "说明提示",
    "样例说明",
    "样例解释",
    "样例分析",
];

/// Each footnote's text, by its label in lower case.
pub(super) type Footnotes = HashMap<String, Text>;

#[derive(Default)]
pub(super) struct Sections {
    /// A first-level heading at the very start.
    pub title: Option<Text>,
    pub body: Text,
    pub notes: Text,
    pub footnotes: Footnotes,
}

impl Sections {
    pub fn split(text: Text, has_samples: bool) -> Self {
        let mut sections = Self::default();
        // While a note is being read, this is the level of its heading.
        let mut note_level = None;
        let mut depth = 0;
        let mut events = text.0.into_iter();
        while let Some(event) = events.next() {
            let mut part = vec![event.clone()];
            match event {
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    let note = take_until(&mut events, TagEnd::FootnoteDefinition);
                    sections
                        .footnotes
                        .entry(label.to_lowercase())
                        .or_insert(note);
                    continue;
                }
                Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                    let heading = take_until(&mut events, TagEnd::Heading(level));
                    let is_first =
                        sections.title.is_none() && sections.body.plain().trim().is_empty();
                    if is_first && level == HeadingLevel::H1 && sections.notes.0.is_empty() {
                        sections.title = Some(heading);
                        continue;
                    }
                    if note_level.is_none_or(|outer| level <= outer) {
                        note_level = (has_samples && is_note(&heading)).then_some(level);
                    }
                    part.extend(heading.0);
                    part.push(Event::End(TagEnd::Heading(level)));
                }
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
            match note_level {
                Some(_) => sections.notes.0.extend(part),
                None => sections.body.0.extend(part),
            }
        }
        sections
    }
}

fn take_until(events: &mut impl Iterator<Item = Event<'static>>, end: TagEnd) -> Text {
    Text(
        events
            .take_while(|event| *event != Event::End(end))
            .collect(),
    )
}

fn is_note(heading: &Text) -> bool {
    let mut letters = heading.plain().to_lowercase();
    letters.retain(char::is_alphabetic);
    NOTE_HEADINGS.contains(&letters.as_str())
}
