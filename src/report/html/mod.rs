//! Pages that need no server and no network: each holds its own style and script.

mod card;
mod charts;
mod heat;
mod highlight;
mod sheet;
mod site;

use std::io;

use askama::Template;

pub(crate) use sheet::review;
pub(super) use site::{HANDOUTS, PAGES, Site};

use crate::base::printable;
use crate::base::score::Score;
use crate::base::verdict::Verdict;

/// How every page starts, by which an old one is told from other people's files.
pub(super) const SIGNATURE: &str = "<!doctype html><!-- gridjudge report -->";
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("tables.js");

/// The templates escape markup. Control characters have no escape in HTML, so here they are all spelt out.
fn finish(page: &impl Template) -> io::Result<Vec<u8>> {
    Ok(printable::text(page.render()?.as_bytes()).into_bytes())
}

/// How far a bar is filled, from 0 to 100.
fn percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).round().clamp(0.0, 100.0) as u32
}

fn share(score: &Score, most: &Score) -> u32 {
    percent(score.rounded(6), most.rounded(6))
}

/// A score that is not known must not look like a zero.
fn shown(score: Option<&Score>) -> String {
    score.map_or("?".to_owned(), Score::to_string)
}

/// A sign for the verdict, for where colour is not seen and there is no room for its code.
fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "✓",
        Verdict::Skip => "·",
        Verdict::Je => "?",
        _ => &verdict.code()[..1],
    }
}
