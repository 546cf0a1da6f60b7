//! Reads the names that course platforms give to the files in a download.

use jiff::civil::DateTime;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    GitHubClassroom,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moodle => "Moodle",
            Self::Canvas => "Canvas",
            Self::Blackboard => "Blackboard",
            Self::GitHubClassroom => "GitHub Classroom",
        }
    }
}

/// What the name of one file or folder of a download says.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Upload {
    pub platform: Platform,
    pub person: String,
    pub id: String,
    /// The name that the student gave. It is empty for a folder of their files, and for
    /// Blackboard's description of an attempt.
    pub file: String,
    /// Canvas numbers the files in the order in which they arrive.
    pub attachment: Option<u64>,
    pub time: Option<DateTime>,
    pub is_late: bool,
    pub assignment: Option<String>,
}

impl Upload {
    fn new(platform: Platform, person: &str, id: &str, file: &str) -> Self {
        Self {
            platform,
            person: person.to_owned(),
            id: id.to_owned(),
            file: file.to_owned(),
            attachment: None,
            time: None,
            is_late: false,
            assignment: None,
        }
    }

    /// `parent` is the name of the folder that holds it.
    pub fn parse(name: &str, is_folder: bool, parent: &str) -> Option<Self> {
        if let Some(upload) = moodle(name) {
            return Some(upload);
        }
        if is_folder {
            github_classroom(name, parent)
        } else {
            blackboard(name).or_else(|| canvas(name))
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `FULL NAME_ID_assignsubmission_PLUGIN`, and then perhaps `_` and a file's name.
fn moodle(name: &str) -> Option<Upload> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (person, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let (_plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    Some(Upload::new(Platform::Moodle, person, id, file))
}

/// `NAME_USER_ATTACHMENT_FILE` or `NAME_USER_text.html`, with `LATE_` after the name if it is late.
fn canvas(name: &str) -> Option<Upload> {
    let parts: Vec<&str> = name.split('_').collect();
    let user = parts
        .iter()
        .position(|part| is_number(part))
        .filter(|&at| at > 0);
    // Anonymous grading gives an id of letters and digits.
    let user = if parts[0] == "anon" {
        1 + usize::from(parts.get(1) == Some(&"LATE"))
    } else {
        user?
    };
    let (owner, [id, rest @ ..]) = parts.split_at_checked(user)? else {
        return None;
    };
    let (attachment, file) = match rest {
        [only @ ("text.html" | "link.html")] => (None, (*only).to_owned()),
        [number, file @ ..] if is_number(number) && !file.is_empty() => {
            (number.parse().ok(), file.join("_"))
        }
        _ => return None,
    };
    let person = owner.strip_suffix(&["LATE"]).unwrap_or(owner).join("_");
    Some(Upload {
        attachment,
        is_late: owner.ends_with(&["LATE"]),
        ..Upload::new(Platform::Canvas, &person, id, &file)
    })
}

/// `ASSIGNMENT_USER_attempt_YYYY-MM-DD-HH-MM-SS`, and then `_FILE` or `.txt`.
fn blackboard(name: &str) -> Option<Upload> {
    let (owner, rest) = name.split_once("_attempt_")?;
    let (assignment, user) = owner.rsplit_once('_')?;
    let (time, rest) = rest.split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
    let file = if rest == ".txt" {
        ""
    } else {
        rest.strip_prefix('_')?
    };
    Some(Upload {
        time: Some(DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?),
        assignment: Some(assignment.to_owned()),
        ..Upload::new(Platform::Blackboard, user, user, file)
    })
}

/// `SLUG-submissions/SLUG-USER`.
fn github_classroom(name: &str, parent: &str) -> Option<Upload> {
    let slug = parent.strip_suffix("-submissions")?;
    let user = name.strip_prefix(slug)?.strip_prefix('-')?;
    Some(Upload {
        assignment: Some(slug.to_owned()),
        ..Upload::new(Platform::GitHubClassroom, user, user, "")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platforms_names_are_read_and_others_are_not() {
        let read = |name: &str| {
            let upload = Upload::parse(name, false, "")?;
            Some(format!(
                "{}|{}|{}|{}",
                upload.person, upload.id, upload.file, upload.is_late
            ))
        };
        for (name, expected) in [
            (
                "Ada L_9000_assignsubmission_file_my_avg.c",
                "Ada L|9000|my_avg.c|false",
            ),
            (
                "Ada L_9000_assignsubmission_onlinetext_",
                "Ada L|9000||false",
            ),
            (
                "lovelaceada_LATE_5000_880000_1_a.c",
                "lovelaceada|5000|1_a.c|true",
            ),
            ("anon_a1B2c_880000_a.c", "anon|a1B2c|a.c|false"),
            ("stonebob_5001_link.html", "stonebob|5001|link.html|false"),
            (
                "Week_3_s1_attempt_2026-03-02-21-14-07_a_b.c",
                "s1|s1|a_b.c|false",
            ),
        ] {
            assert_eq!(read(name).as_deref(), Some(expected));
        }
        for name in [
            "ann_2024_01_hw.zip",
            "2024_17_ann.zip",
            "ann_17.zip",
            "anon",
            "a_attempt_2.c",
        ] {
            assert_eq!(read(name), None, "{name}");
        }
    }
}
