//! Writes a class's folder of reports.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::html::{self, HANDOUTS, PAGES, Site};
use super::{Document, csv, table, xlsx};
use crate::base::error::{Doing, Error};
use crate::base::parallel;
use crate::contest::Standings;
use crate::context::Context;
use crate::fs::atomic;

/// `reveal` lets the handouts quote the secret tests.
pub(crate) fn write_folder(
    context: &Context,
    standings: &Standings<'_>,
    out: &Path,
    reveal: bool,
) -> Result<(), Error> {
    let save = |name: &str, bytes: io::Result<Vec<u8>>| {
        let path = out.join(name);
        bytes
            .and_then(|bytes| replace(&path, &bytes))
            .doing(|| format!("write {}", path.display()))
            .map(|()| path)
    };
    let site = Site::new(standings, reveal);
    // The index comes last, so that it never links to a page that is not there yet.
    let written = parallel::try_map(&site.pages(), context.jobs, |page| {
        save(&site.path_of(*page), site.render(*page))
    })?;
    let by_contestant = table::standings(standings);
    let sheets = [
        ("Standings", &by_contestant),
        ("Submissions", &table::submissions(standings)),
    ];
    save(
        "results.json",
        Document::new(standings).to_file().map_err(io::Error::other),
    )?;
    save("results.csv", csv::render(&by_contestant))?;
    save(
        "results.xlsx",
        xlsx::render(&sheets).map_err(io::Error::other),
    )?;
    save("index.html", site.index())?;
    remove_stale(out, &written.into_iter().collect())
}

/// A file that is already right is left alone, which spares a synced folder from sending every page again.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let same_size = path
        .metadata()
        .is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
    if same_size && std::fs::read(path)? == bytes {
        Ok(())
    } else {
        atomic::write(path, bytes)
    }
}

/// Removes the pages of contestants and problems that are gone, and nothing that anyone else put there.
fn remove_stale(out: &Path, written: &HashSet<PathBuf>) -> Result<(), Error> {
    let is_page = |path: &Path| {
        let mut start = [0; html::SIGNATURE.len()];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == html::SIGNATURE.as_bytes()
    };
    let entries = [PAGES, HANDOUTS]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(out.join(folder)).max_depth(2));
    for entry in entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path();
        if !written.contains(path) && is_page(path) {
            std::fs::remove_file(path).doing(|| format!("remove {}", path.display()))?;
        }
    }
    Ok(())
}
