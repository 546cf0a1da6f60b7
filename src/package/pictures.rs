//! Finds the pictures that a Markdown statement shows, so that a conversion can carry them.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use super::{folder, names};
use crate::base::diagnostic::Diagnostic;
use crate::problem::Problem;

pub(super) struct Picture {
    /// As the statement writes it.
    address: String,
    /// The name for a copy that lies beside the statement.
    pub name: String,
    pub path: PathBuf,
}

/// The pictures in `text`, which is the statement at `statement`. A picture that does not exist
/// gets a warning. One outside the package is refused, since a package from a stranger could name
/// any of the user's files.
pub(super) fn find(
    problem: &Problem,
    statement: &Path,
    text: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<Picture>, Diagnostic> {
    let mut pictures = Vec::new();
    let mut seen = HashSet::new();
    for (address, _) in addresses(text) {
        if is_web_address(&address) || !seen.insert(address.clone()) {
            continue;
        }
        if let Some(picture) = find_one(problem, statement, &address)? {
            pictures.push(picture);
            continue;
        }
        let statement = folder::name(statement);
        let warning = format!("{statement} shows the picture `{address}`, which does not exist");
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(pictures)
}

/// `text` with the address of each picture changed to the name of its copy.
pub(super) fn point_at_copies(text: &str, pictures: &[Picture]) -> Result<String, Diagnostic> {
    let mut text = text.to_owned();
    for Picture { address, name, .. } in pictures {
        if address.trim_start_matches("./") == name {
            continue;
        }
        for start in occurrences(&text, address).into_iter().rev() {
            text.replace_range(start..start + address.len(), name);
        }
        if addresses(&text).iter().any(|(left, _)| left == address) {
            let message = format!("the statement's picture `{address}` cannot be copied");
            return Err(Diagnostic::new(message)
                .help("put the picture beside the statement, and write only its name there"));
        }
    }
    Ok(text)
}

fn find_one(
    problem: &Problem,
    statement: &Path,
    address: &str,
) -> Result<Option<Picture>, Diagnostic> {
    let statement_dir = statement.parent().unwrap_or(&problem.dir);
    let name = address.trim_start_matches("./");
    if let Some(path) = find_file(statement_dir, name) {
        return Ok(Some(Picture {
            address: address.to_owned(),
            name: name.to_owned(),
            path,
        }));
    }
    // Hydro keeps its statements above the folder that is read as the problem.
    let package_dir = if statement_dir.starts_with(&problem.dir) {
        &problem.dir
    } else {
        statement_dir
    };
    let written = file_path(address);
    let start = statement_dir
        .strip_prefix(package_dir)
        .unwrap_or(Path::new(""));
    let Some(relative) = folder::resolve_dots(&start.join(&written)) else {
        if statement_dir.join(&written).is_file() {
            return Err(outside_the_package(statement, address));
        }
        return Ok(None);
    };
    let relative = relative.to_string_lossy();
    Ok(find_file(package_dir, &relative).map(|path| Picture {
        address: address.to_owned(),
        name: new_name(&relative),
        path,
    }))
}

fn find_file(dir: &Path, name: &str) -> Option<PathBuf> {
    folder::find(dir, name).ok().filter(|path| path.is_file())
}

fn outside_the_package(statement: &Path, address: &str) -> Diagnostic {
    let statement = folder::name(statement);
    Diagnostic::new(format!(
        "{statement} shows the picture `{address}`, which is outside the problem's folder"
    ))
    .help("put the picture beside the statement, and write only its name there")
}

/// The path that `address` stands for, from the statement's folder.
fn file_path(address: &str) -> String {
    let decoded = address.replace("%20", " ");
    match decoded.strip_prefix("file://") {
        Some(absolute) if absolute.starts_with('/') => absolute.to_owned(),
        // This is how Hydro names a file that belongs to the statement.
        Some(name) => format!("additional_file/{name}"),
        None => decoded,
    }
}

/// The hash keeps apart pictures of the same name from different folders.
fn new_name(relative: &str) -> String {
    let hash = blake3::hash(relative.as_bytes()).to_hex();
    let path = Path::new(relative);
    let stem = names::ascii(&folder::stem(path), "picture");
    let extension = path.extension().unwrap_or_default().display();
    format!("{}-{stem}.{extension}", &hash[..6])
}

fn is_web_address(address: &str) -> bool {
    let address = address.to_lowercase();
    ["http://", "https://", "//", "data:"]
        .iter()
        .any(|start| address.starts_with(start))
}

/// The address of each picture, with the part of `text` that shows the picture.
fn addresses(text: &str) -> Vec<(String, Range<usize>)> {
    let mut addresses = Vec::new();
    for (event, span) in Parser::new(text).into_offset_iter() {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            addresses.push((dest_url.into_string(), span));
        }
    }
    addresses
}

/// The offsets at which a picture or a link definition spells `address`, in rising order.
fn occurrences(text: &str, address: &str) -> Vec<usize> {
    let mut spans = addresses(text);
    for (_, definition) in Parser::new(text).reference_definitions().iter() {
        spans.push((definition.dest.to_string(), definition.span.clone()));
    }
    let mut offsets = Vec::new();
    for (found, span) in spans {
        // The description in brackets comes first, and may repeat the address.
        let source = &text[span.clone()];
        let label_end = source.find(']').unwrap_or(0);
        if found == address
            && let Some(offset) = source[label_end..].find(address)
        {
            offsets.push(span.start + label_end + offset);
        }
    }
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}
