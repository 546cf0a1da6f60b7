//! Zips made in memory.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// A content that starts with `->` makes a link.
pub fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(name, target, SimpleFileOptions::default())
                .unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}
