//! Turns a course platform's download into a folder for each student.

mod names;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub(crate) use names::Platform;

use super::folder::stem;
use super::search::Search;
use crate::base::units::MIB;
use crate::base::{printable, text};
use crate::fs::temporary::TemporaryFolder;
use crate::fs::walk::{self, ANY_DEPTH, Links};
use names::Upload;

const FEEDBACK_FILE: &str = "feedback.html";

/// Who a student is on the platform, and when they handed in.
#[derive(Debug, Clone, Default)]
pub(crate) struct Identity {
    pub platform: Option<Platform>,
    pub id: Option<String>,
    /// The platform's name for the assignment.
    pub assignment: Option<String>,
    pub time: Option<Timestamp>,
    /// `None` if the platform does not say.
    pub is_late: Option<bool>,
    /// The platform gives a file of this name to the student.
    pub feedback_name: Option<String>,
}

pub(super) struct Student {
    pub name: String,
    pub identity: Identity,
    pub folder: PathBuf,
    /// Holds `folder`, if the files had to be gathered.
    pub gathered: Option<TemporaryFolder>,
    pub notes: Vec<String>,
    pub read_error: Option<String>,
}

/// Whether a platform has named any of the `paths`, which lie in the folder called `parent`.
pub(super) fn has_students(paths: &[PathBuf], parent: &str) -> bool {
    paths.iter().any(|path| upload_at(path, parent).is_some())
}

fn upload_at(path: &Path, parent: &str) -> Option<Upload> {
    if path.is_symlink() {
        return None;
    }
    Upload::parse(&path.file_name()?.to_string_lossy(), path.is_dir(), parent)
}

/// Removes from `paths` those that a platform has named, and returns their students. `parent` is
/// the name of the folder that holds them.
pub(super) fn take_students(
    paths: &mut Vec<PathBuf>,
    parent: &str,
    search: &Search<'_>,
) -> Vec<Student> {
    let mut by_student: BTreeMap<_, Vec<(Upload, PathBuf)>> = BTreeMap::new();
    paths.retain(|path| {
        let Some(upload) = upload_at(path, parent) else {
            return true;
        };
        let key = (upload.platform, upload.person.clone(), upload.id.clone());
        by_student
            .entry(key)
            .or_default()
            .push((upload, path.clone()));
        false
    });
    by_student
        .into_values()
        .map(|uploads| student(uploads, search))
        .collect()
}

fn student(mut uploads: Vec<(Upload, PathBuf)>, search: &Search<'_>) -> Student {
    let mut notes = Vec::new();
    let name = stated_name(&uploads).unwrap_or_else(|| uploads[0].0.person.clone());
    keep_last_attempt(&mut uploads, search, &mut notes);
    let mut student = Student {
        name: printable::line(name.as_bytes()),
        identity: identity(&uploads),
        folder: uploads[0].1.clone(),
        gathered: None,
        notes,
        read_error: None,
    };
    if uploads.len() == 1 && student.folder.is_dir() {
        return student;
    }
    match gather(&uploads) {
        Ok(folder) => {
            student.folder = folder.path().to_owned();
            student.gathered = Some(folder);
        }
        Err(error) => student.read_error = Some(format!("cannot gather the files: {error}")),
    }
    student
}

fn identity(uploads: &[(Upload, PathBuf)]) -> Identity {
    let (first, _) = &uploads[0];
    let Upload {
        platform,
        person,
        id,
        ..
    } = first;
    let attachment = uploads
        .iter()
        .filter_map(|(upload, _)| upload.attachment)
        .max();
    let feedback_name = match platform {
        // Moodle takes the second word between underscores for the id.
        Platform::Moodle => Some(format!(
            "{}_{id}_assignsubmission_file_{FEEDBACK_FILE}",
            person.replace('_', " ")
        )),
        Platform::Canvas => {
            attachment.map(|attachment| format!("{person}_{id}_{attachment}_{FEEDBACK_FILE}"))
        }
        Platform::Blackboard | Platform::GitHubClassroom => None,
    };
    let time = first
        .time
        .and_then(|time| TimeZone::system().to_timestamp(time).ok());
    Identity {
        platform: Some(*platform),
        id: Some(printable::line(id.as_bytes())),
        assignment: first.assignment.clone(),
        time,
        is_late: (*platform == Platform::Canvas)
            .then(|| uploads.iter().any(|(upload, _)| upload.is_late)),
        feedback_name,
    }
}

/// Blackboard's description of an attempt starts with `Name: Ada Lovelace (s1)`.
fn stated_name(uploads: &[(Upload, PathBuf)]) -> Option<String> {
    let (upload, path) = uploads.iter().find(|(upload, _)| is_description(upload))?;
    let description = text::read(path, MIB).ok()?;
    let (_, named) = description.lines().next()?.split_once([':', '：'])?;
    let (name, _) = named.split_once(&format!("({})", upload.id))?;
    Some(name.trim().to_owned())
}

fn is_description(upload: &Upload) -> bool {
    upload.platform == Platform::Blackboard && upload.file.is_empty()
}

fn keep_last_attempt(
    uploads: &mut Vec<(Upload, PathBuf)>,
    search: &Search<'_>,
    notes: &mut Vec<String>,
) {
    // An attempt with no file replaces nothing.
    if uploads.iter().any(|(upload, _)| !is_description(upload)) {
        uploads.retain(|(upload, _)| !is_description(upload));
    }
    let last_time = uploads
        .iter()
        .map(|(upload, _)| upload.time)
        .max()
        .flatten();
    uploads.retain(|(upload, _)| upload.time == last_time);
    uploads.sort_by_key(|(upload, _)| std::cmp::Reverse(upload.attachment));
    let mut kept: Vec<(Upload, PathBuf)> = Vec::new();
    for (mut upload, path) in std::mem::take(uploads) {
        let given_name = upload.file.clone();
        if upload.platform == Platform::Canvas {
            upload.file = without_copy_number(&upload.file, search);
        } else if is_description(&upload) {
            "submission.txt".clone_into(&mut upload.file);
        }
        if !upload.file.is_empty() && kept.iter().any(|(later, _)| later.file == upload.file) {
            notes.push(format!(
                "{} was not judged, since a later upload replaces it",
                printable::line(given_name.as_bytes())
            ));
        } else {
            kept.push((upload, path));
        }
    }
    *uploads = kept;
}

/// Canvas calls the second `avg.c` that a student uploads `avg-1.c`.
fn without_copy_number(file: &str, search: &Search<'_>) -> String {
    let own_stem = stem(file);
    match own_stem.rsplit_once('-') {
        Some((base, number))
            if number.parse::<u8>().is_ok() && !search.is_problem_name(own_stem) =>
        {
            format!("{base}{}", &file[own_stem.len()..])
        }
        _ => file.to_owned(),
    }
}

/// Copies the files into one folder, under the names that the student gave them.
fn gather(uploads: &[(Upload, PathBuf)]) -> io::Result<TemporaryFolder> {
    let folder = TemporaryFolder::new()?;
    for (upload, path) in uploads {
        let target = folder.path().join(&upload.file);
        for entry in walk::entries(path, Links::Keep, ANY_DEPTH) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let below = entry.path().strip_prefix(path).unwrap_or(Path::new(""));
                let copy: PathBuf = target.join(below).components().collect();
                std::fs::create_dir_all(copy.parent().unwrap_or(folder.path()))?;
                std::fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(folder)
}
