//! The rules that read a test's name and a file's role in it from the file's path.

use std::path::Path;

use super::markers::{self, Marker, Place, Role};

/// What one rule makes of a file.
pub(super) struct Reading {
    pub role: Role,
    pub rank: usize,
    /// The files of one test have the same key, apart from letter case.
    pub key: String,
    /// The test's name without its folders. It is empty for a file such as `input.txt`.
    pub name: String,
    /// The test's folders, each followed by `/`.
    pub folders: String,
}

/// A file that an earlier rule has paired is not offered to a later one.
pub(super) const RULES: [fn(&FileName) -> Option<Reading>; 5] = [
    by_extension,
    by_last_word,
    by_every_word,
    by_added_extension,
    by_folder,
];

/// The rank of a file that has no marker.
const LAST_RANK: usize = usize::MAX;
const SEPARATORS: [char; 4] = ['.', '-', '_', ' '];
/// The extensions of programs, documents, pictures, settings and spare copies.
const NOT_DATA: &str = "bak bat bin c cc class cmd cpp cs css cxx d desc doc docx download dpr exe \
    gif go h hint hpp hs htm html ini interaction jar java jpeg jpg js json kt log md o obj orig \
    pas pdf php pl png pp properties py pyc rb rs rst rtf sh statement svg swp tex toml ts typ \
    webp xml yaml yml";

/// A path from the folder that is searched for tests.
pub(super) struct FileName {
    /// Each folder is followed by `/`.
    folders: String,
    name: String,
}

impl FileName {
    pub fn new(relative: &Path) -> Self {
        // Two names in another encoding must not become one, so no byte is lost.
        let mut path = String::new();
        for chunk in relative.as_os_str().as_encoded_bytes().utf8_chunks() {
            path += chunk.valid();
            path += &chunk.invalid().escape_ascii().to_string();
        }
        let name = path.split_off(path.rfind('/').map_or(0, |slash| slash + 1));
        Self {
            folders: path,
            name,
        }
    }

    fn extension(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(_, end)| end)
    }

    fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or(&self.name, |(stem, _)| stem)
    }

    fn extension_marker(&self) -> Option<Marker> {
        markers::find(self.extension(), Place::Extension)
    }

    /// The name without an extension that inputs and answers share.
    fn body(&self) -> &str {
        if is_among(self.extension(), "txt dat") {
            self.stem()
        } else {
            &self.name
        }
    }

    fn has_number(&self) -> bool {
        self.name.contains(|c: char| c.is_ascii_digit())
    }

    /// Whether the extension is one that tests have. `input.cpp` and `output.tex` are no test.
    fn is_data(&self) -> bool {
        let extension = self.extension();
        let follows_marker = self
            .stem()
            .rsplit_once('.')
            .is_some_and(|(_, part)| markers::find(part, Place::Word).is_some());
        extension.is_empty()
            || is_among(extension, "txt")
            || extension.starts_with(|c: char| c.is_ascii_digit())
            || self.extension_marker().is_some()
            || (follows_marker && extension.len() == 1)
    }

    /// The last folder that is a marker, and the other folders.
    fn folder_marker(&self) -> Option<(Marker, String)> {
        let mut folders: Vec<&str> = self.folders.split_inclusive('/').collect();
        for index in (0..folders.len()).rev() {
            let name = folders[index].trim_end_matches('/');
            if let Some(marker) = markers::find(name, Place::Folder) {
                folders.remove(index);
                return Some((marker, folders.concat()));
            }
        }
        None
    }

    /// The role that the path suggests, whether or not the file has a partner.
    pub fn role(&self) -> Option<Role> {
        let word = markers::in_words(self.body()).pop();
        let word = word.map(|(_, marker)| marker);
        let folder = self.folder_marker().map(|(marker, _)| marker);
        let marker = if self.body() == self.name {
            self.extension_marker().or(word).or(folder)
        } else {
            word.or(folder).or(self.extension_marker())
        };
        marker.map(|marker| marker.role)
    }

    /// Whether a person would take the file for a test, even if no rule can pair it.
    pub fn looks_like_test(&self) -> bool {
        if !self.is_data() {
            let is_numbered = self.role().is_some() && self.has_number();
            let is_number = self.stem().bytes().all(|byte| byte.is_ascii_digit());
            return (is_numbered || is_number) && !is_among(self.extension(), NOT_DATA);
        }
        let body = self.body();
        let last_word = markers::in_words(body).pop();
        let ends_with_marker =
            last_word.is_some_and(|(at, word)| at + word.text.len() == body.len());
        let ends_with_number = body.ends_with(|c: char| c.is_ascii_digit());
        ends_with_marker
            || ends_with_number
            || self.folder_marker().is_some()
            || (self.role().is_some() && self.has_number())
            || body.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The name of the test that this file would be the input of, if there were no answers.
    pub fn name_without_partner(&self) -> String {
        let readings = [by_extension, by_folder, by_last_word].map(|rule| rule(self));
        match readings.into_iter().flatten().next() {
            Some(reading) if !reading.name.is_empty() => reading.folders + &reading.name,
            _ => format!("{}{}", self.folders, self.body()),
        }
    }

    fn reading(&self, marker: Marker, key: &str, name: &str) -> Reading {
        Reading {
            role: marker.role,
            rank: marker.rank,
            key: format!("{}{key}", self.folders),
            name: name.to_owned(),
            folders: self.folders.clone(),
        }
    }
}

fn is_among(extension: &str, list: &str) -> bool {
    list.split(' ')
        .any(|known| known.eq_ignore_ascii_case(extension))
}

/// `1.in` with `1.ans`, and `SUM.INP` with `SUM.OUT`.
fn by_extension(file: &FileName) -> Option<Reading> {
    Some(file.reading(file.extension_marker()?, file.stem(), file.stem()))
}

/// `input1.txt` with `output1.txt`, and `sum.in.1` with `sum.out.1`.
fn by_last_word(file: &FileName) -> Option<Reading> {
    let last = markers::in_words(file.body()).pop()?;
    by_words(file, &[last])
}

/// `in1.in` with `out1.out`.
fn by_every_word(file: &FileName) -> Option<Reading> {
    let mut words = markers::in_words(file.body());
    let role = words.last()?.1.role;
    words.retain(|(_, marker)| marker.role == role);
    by_words(file, &words)
}

fn by_words(file: &FileName, words: &[(usize, Marker)]) -> Option<Reading> {
    if !file.is_data() {
        return None;
    }
    let pieces = pieces_between(file.body(), words);
    Some(file.reading(words.last()?.1, &pieces.join("\0"), &joined(&pieces)))
}

fn pieces_between<'a>(text: &'a str, words: &[(usize, Marker)]) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (offset, marker) in words {
        pieces.push(&text[start..*offset]);
        start = offset + marker.text.len();
    }
    pieces.push(&text[start..]);
    pieces
}

fn joined(pieces: &[&str]) -> String {
    let trimmed = pieces.iter().map(|piece| piece.trim_matches(SEPARATORS));
    let kept: Vec<&str> = trimmed.filter(|piece| !piece.is_empty()).collect();
    kept.join("-")
}

/// `01` with `01.a`, and `1.txt` with `1.ans`.
fn by_added_extension(file: &FileName) -> Option<Reading> {
    if let Some(marker) = file.extension_marker()
        && marker.role == Role::Answer
    {
        let stem = file.stem();
        let key = stem.strip_suffix(".txt").unwrap_or(stem);
        return Some(file.reading(marker, key, key));
    }
    let can_be_input = match file.role() {
        Some(role) => role == Role::Input,
        None => file.has_number(),
    };
    if !can_be_input || !file.is_data() {
        return None;
    }
    let unmarked = Marker {
        text: "",
        role: Role::Input,
        rank: LAST_RANK,
    };
    Some(file.reading(unmarked, file.body(), file.body()))
}

/// `in/1.txt` with `out/1.txt`, and `input/input1.txt` with `output/output1.txt`.
fn by_folder(file: &FileName) -> Option<Reading> {
    let (folder, folders) = file.folder_marker()?;
    let extension = file.extension_marker();
    // An answer among the inputs is not an input. Some keep `out/1.in` as an answer, though.
    let is_misplaced =
        extension.is_some_and(|own| own.role == Role::Answer && own.role != folder.role);
    if is_misplaced || !file.is_data() {
        return None;
    }
    let body = if extension.is_some() {
        file.stem()
    } else {
        file.body()
    };
    let mut words = markers::in_words(body);
    words.retain(|(_, marker)| marker.role == folder.role);
    let name = joined(&pieces_between(body, &words));
    Some(Reading {
        role: folder.role,
        rank: folder.rank,
        key: format!("{folders}{name}"),
        name,
        folders,
    })
}
