//! Loads the pictures that a statement shows from the problem's folder.

use std::path::{Path, PathBuf};

use base64::Engine;

use crate::base::diagnostic::Diagnostic;
use crate::base::{text, units};

const MAX_BYTES: u64 = 16 * units::MIB;
/// A picture is embedded each time that it is shown, so each time counts.
const MAX_TOTAL_BYTES: u64 = 64 * units::MIB;
const MEDIA_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

#[derive(Default)]
pub(super) struct Pictures {
    pub all: Vec<Picture>,
    total_bytes: u64,
}

pub(super) struct Picture {
    /// A plain name, made of its index and its extension.
    pub file_name: String,
    pub bytes: Vec<u8>,
    media_type: &'static str,
}

impl Pictures {
    /// Loads the picture that the file `statement` calls `name`, and returns its index.
    pub fn add(&mut self, statement: &Path, name: &str) -> Result<usize, Diagnostic> {
        let Some(path) = find_in_folder(statement, name) else {
            let message = format!("there is no picture `{name}` in the problem's folder");
            let help = "pictures are embedded in the page, so put the file in that folder";
            return Err(Diagnostic::new(message).help(help));
        };
        let own_extension = path.extension().unwrap_or_default();
        let mut known = MEDIA_TYPES.into_iter();
        let Some((extension, media_type)) =
            known.find(|(known, _)| own_extension.eq_ignore_ascii_case(known))
        else {
            let message = format!("`{name}` is not a picture");
            return Err(Diagnostic::new(message).help("use PNG, JPEG, GIF, WebP or SVG"));
        };
        let bytes = text::read_bytes(&path, MAX_BYTES)?;
        self.total_bytes += bytes.len() as u64;
        if self.total_bytes > MAX_TOTAL_BYTES {
            let limit = units::show_size(MAX_TOTAL_BYTES);
            let message =
                format!("with `{name}` the pictures exceed the limit of {limit} in one page");
            let help = "a picture counts each time that it is shown; use fewer or smaller pictures";
            return Err(Diagnostic::new(message).help(help));
        }
        let index = self.all.len();
        self.all.push(Picture {
            file_name: format!("{}.{extension}", index + 1),
            bytes,
            media_type,
        });
        Ok(index)
    }

    /// `address` is an index that [`Self::add`] returned.
    pub fn at(&self, address: &str) -> Option<&Picture> {
        self.all.get(address.parse::<usize>().ok()?)
    }
}

impl Picture {
    pub fn data_url(&self) -> String {
        data_url(self.media_type, &self.bytes)
    }
}

pub(super) fn data_url(media_type: &str, bytes: &[u8]) -> String {
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:{media_type};base64,{encoded}")
}

/// A file outside the statement's folder is refused, so that a page cannot leak it.
fn find_in_folder(statement: &Path, name: &str) -> Option<PathBuf> {
    let parent = statement.parent().unwrap_or(Path::new(""));
    let folder = parent.canonicalize().unwrap_or_default();
    let path = folder.join(name.replace("%20", " ")).canonicalize().ok()?;
    if !path.starts_with(&folder) {
        return None;
    }
    Some(path)
}
