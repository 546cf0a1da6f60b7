//! One or more problems' sheets in one language, with a cover if they are a round.

use std::path::Path;

use jiff::civil::Date;

use super::markdown::Text;
use super::picture::Pictures;
use super::sheet::{Part, Sheet, SheetReader};
use super::wording::{self, Wording};
use crate::base::error::Failure;
use crate::base::locale::Locale;
use crate::generator::Tools;
use crate::problem::Problem;

pub(crate) struct Cover {
    pub title: String,
    pub date: Option<Date>,
}

pub(crate) struct Document {
    pub(super) language: String,
    pub(super) words: &'static Wording,
    pub(super) part: Part,
    pub(super) cover: Option<Cover>,
    pub(super) sheets: Vec<Sheet>,
    pub(super) pictures: Pictures,
    /// These say what had to be left out, or may puzzle a reader.
    pub warnings: Vec<String>,
}

impl Document {
    pub(super) fn new(cover: Option<Cover>, part: Part, language: &str) -> Self {
        Self {
            language: language.to_owned(),
            words: wording::of(language),
            part,
            cover,
            sheets: Vec::new(),
            pictures: Pictures::default(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        tools: &Tools<'_>,
        problem: &Problem,
        path: &Path,
        source: &str,
    ) -> Result<(), Failure> {
        let reader = SheetReader {
            tools,
            problem,
            part: self.part,
            language: &self.language,
            pictures: &mut self.pictures,
            warnings: &mut self.warnings,
        };
        self.sheets.push(reader.read(path, source)?);
        Ok(())
    }

    pub(super) fn plain_title(&self) -> String {
        match (&self.cover, self.sheets.first()) {
            (Some(cover), _) => cover.title.clone(),
            (None, Some(sheet)) => sheet.title.plain(),
            (None, None) => String::new(),
        }
    }

    /// The lines under the cover's title.
    pub(super) fn subtitles(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.part == Part::Editorial {
            lines.push(self.words.editorial.to_owned());
        }
        if let Some(date) = self.cover.as_ref().and_then(|cover| cover.date) {
            let pattern = Locale::of_code(&self.language).pick("%-d %B %Y", "%Y 年 %-m 月 %-d 日");
            lines.push(date.strftime(pattern).to_string());
        }
        lines
    }

    /// A row for each problem, with a column for each limit that any of them has.
    pub(super) fn table_of_limits(&self) -> Text {
        let mut headings = vec![self.words.label, self.words.problem];
        for (name, _) in self.sheets.iter().flat_map(|sheet| &sheet.limits) {
            if !headings.contains(name) {
                headings.push(name);
            }
        }
        let mut rows = Vec::new();
        for sheet in &self.sheets {
            let label = sheet.label.as_deref().unwrap_or_default();
            let mut row = vec![Text::literal(label), sheet.title.clone()];
            for heading in &headings[2..] {
                let limit = sheet.limits.iter().find(|(name, _)| name == heading);
                row.push(Text::literal(limit.map_or("–", |(_, value)| value)));
            }
            rows.push(row);
        }
        Text::table(&headings, rows)
    }
}
