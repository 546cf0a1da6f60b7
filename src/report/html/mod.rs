//! Pages that need no server and no network, because each holds its own style and script.

mod card;
mod card_page;
mod display;
mod distribution;
mod failure;
mod hardest;
mod heat_map;
mod highlight;
mod listing;
mod pair_page;
mod site;

use std::io;

use askama::Template;

pub(crate) use card_page::render_reviews;
pub(super) use site::{HANDOUTS, PAGES, Page, SIMILAR, STUDENTS, Site};

use crate::base::printable;

/// Every page starts with this, so that a stale page can be told from other people's files.
pub(super) const SIGNATURE: &str = "<!doctype html><!-- gridjudge report -->";
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("tables.js");

/// The templates escape markup. HTML has no escapes for control characters, so this replaces them
/// with printable text.
fn render_page(page: &impl Template) -> io::Result<Vec<u8>> {
    let html = page.render()?;
    Ok(printable::text(html.as_bytes()).into_bytes())
}
