//! Embeds a picture from the problem's folder in the page.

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

/// Returns the picture that the file `statement` calls `name`, as a `data:` URL. Its size is
/// added to `total_bytes`.
pub(super) fn data_url(
    statement: &Path,
    name: &str,
    total_bytes: &mut u64,
) -> Result<String, Diagnostic> {
    let Some(path) = find_in_folder(statement, name) else {
        let message = format!("there is no picture `{name}` in the problem's folder");
        let help = "pictures are embedded in the page, so put the file in that folder";
        return Err(Diagnostic::new(message).help(help));
    };
    let Some(media_type) = media_type(&path) else {
        let message = format!("`{name}` is not a picture");
        return Err(Diagnostic::new(message).help("use PNG, JPEG, GIF, WebP or SVG"));
    };
    let bytes = text::read_bytes(&path, MAX_BYTES)?;
    *total_bytes += bytes.len() as u64;
    if *total_bytes > MAX_TOTAL_BYTES {
        let limit = units::show_size(MAX_TOTAL_BYTES);
        let message = format!("with `{name}` the pictures exceed the limit of {limit} in one page");
        let help = "a picture counts each time that it is shown; use fewer or smaller pictures";
        return Err(Diagnostic::new(message).help(help));
    }
    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
    Ok(format!("data:{media_type};base64,{encoded}"))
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

fn media_type(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    for (known, media_type) in MEDIA_TYPES {
        if extension.eq_ignore_ascii_case(known) {
            return Some(media_type);
        }
    }
    None
}
