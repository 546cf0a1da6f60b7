//! Writes the folder of reports about a class.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::html::{self, HANDOUTS, PAGES, SIMILAR, STUDENTS, Site};
use super::json::ContestDocument;
use super::{Style, csv, feedback, table, xlsx};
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
    style: Style,
) -> Result<(), Error> {
    let site = Site::new(standings, reveal, style);
    let written = parallel::try_map(&site.pages(), context.jobs, |page| {
        let path = out.join(site.path_of(*page));
        save(&path, site.render(*page))?;
        Ok::<_, Error>(path)
    })?;
    write_data_files(standings, out, style)?;
    feedback::write(standings, &site, out).doing(|| "pack the handouts")?;
    // The index comes last, so that it never links to a file that is not there yet.
    save(&out.join("index.html"), site.render_index())?;
    remove_stale_pages(out, &written.into_iter().collect())
}

fn write_data_files(standings: &Standings<'_>, out: &Path, style: Style) -> Result<(), Error> {
    let json = ContestDocument::new(standings).to_file();
    save(&out.join("results.json"), json.map_err(io::Error::other))?;

    let by_contestant = table::standings(standings, style);
    save(&out.join("results.csv"), csv::render(&by_contestant))?;

    let by_submission = table::submissions(standings, style);
    let sheets = [
        (style.say("Standings", "排名"), &by_contestant),
        (style.say("Submissions", "提交"), &by_submission),
    ];
    let workbook = xlsx::render(&sheets).map_err(io::Error::other);
    save(&out.join("results.xlsx"), workbook)
}

/// A failure to render the file is reported like a failure to write it.
fn save(path: &Path, rendered: io::Result<Vec<u8>>) -> Result<(), Error> {
    rendered
        .and_then(|bytes| write_if_changed(path, &bytes))
        .doing(|| format!("write {}", path.display()))
}

/// An unchanged file is not written, so that a synced folder does not upload every page again.
fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Ok(old) = path.metadata()
        && old.is_file()
        && old.len() == bytes.len() as u64
        && std::fs::read(path)? == bytes
    {
        return Ok(());
    }
    atomic::write(path, bytes)
}

/// Removes the pages of contestants and problems that are gone. Other people's files stay.
fn remove_stale_pages(out: &Path, written: &HashSet<PathBuf>) -> Result<(), Error> {
    for folder in [PAGES, HANDOUTS, STUDENTS, SIMILAR] {
        let entries = WalkDir::new(out.join(folder)).max_depth(2);
        for entry in entries.into_iter().flatten() {
            let path = entry.path();
            if entry.file_type().is_file() && !written.contains(path) && is_report_page(path) {
                std::fs::remove_file(path).doing(|| format!("remove {}", path.display()))?;
            }
        }
    }
    Ok(())
}

fn is_report_page(path: &Path) -> bool {
    let mut start = [0; html::SIGNATURE.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == html::SIGNATURE.as_bytes()
}
