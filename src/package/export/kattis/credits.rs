//! The author, the source and the licence in a Kattis package's `problem.yaml`.

use serde_json::Value;

use crate::package::export::exporter::Exporter;

const PUBLIC_DOMAIN: &str = "public domain";
const LICENSES: [&str; 7] = [
    "unknown",
    PUBLIC_DOMAIN,
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];

pub(super) fn add(export: &mut Exporter<'_>, metadata: &mut Value) {
    let publication = &export.problem.publication;
    if let Some(author) = &publication.author {
        let key = if export.is_legacy_kattis() {
            "author"
        } else {
            "credits"
        };
        metadata[key] = author.as_str().into();
    }
    if let Some(source) = &publication.source {
        metadata["source"] = source.as_str().into();
    }
    let Some(license) = &publication.license else {
        return;
    };
    let has_owner = publication.author.is_some() || publication.source.is_some();
    match kattis_name(license) {
        Some(name) if has_owner || name == PUBLIC_DOMAIN => metadata["license"] = name.into(),
        Some(_) => {
            export.warn_for_kattis("the licence is left out: it needs an `author` or a `source`");
        }
        None => export.warn_for_kattis(&format!(
            "the licence `{license}` is left out: the format knows only {}",
            LICENSES.join(", ")
        )),
    }
}

/// `CC-BY-SA-4.0` is `cc by-sa`.
fn kattis_name(license: &str) -> Option<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(['-', ' '], "");
    let wanted = plain(license);
    let wanted = wanted.trim_end_matches("4.0").trim_end_matches("1.0");
    LICENSES.into_iter().find(|name| plain(name) == wanted)
}
