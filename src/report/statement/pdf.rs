//! Makes a PDF with the installed `typst`.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use super::document::Document;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::{locale, printable};
use crate::fs::atomic;
use crate::fs::temporary::TemporaryFolder;

const SOURCE: &str = "document.typ";
const OUTPUT: &str = "document.pdf";
const PICTURES: &str = "pictures";
const INSTALL: &str = "install Typst 0.14 or later from https://github.com/typst/typst or from \
                       conda-forge; or write a .html file, which a browser prints too";
const MESSAGE_SHOWN: usize = 1500;

impl Document {
    pub fn pdf(&self) -> Result<Vec<u8>, Failure> {
        let folder = TemporaryFolder::new().doing(|| "make a scratch folder")?;
        let dir = folder.path();
        atomic::write(&dir.join(SOURCE), self.typst(PICTURES).as_bytes())
            .doing(|| "write the Typst source")?;
        for (name, bytes) in self.picture_files() {
            atomic::write(&dir.join(PICTURES).join(name), bytes).doing(|| "copy a picture")?;
        }
        // Typst prints a box for a character that no font has, and reports it only under PDF/A.
        let ran = Command::new("typst")
            .args(["compile", "--root", ".", "--pdf-standard", "a-2b"])
            .args(["--diagnostic-format", "short", SOURCE, OUTPUT])
            .current_dir(dir)
            .stdin(Stdio::null())
            .output();
        let output = match ran {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(
                    Diagnostic::new("a PDF needs `typst`, which is not installed")
                        .help(INSTALL)
                        .into(),
                );
            }
            ran => ran.doing(|| "run typst")?,
        };
        if !output.status.success() {
            return Err(mistake(&printable::text(&output.stderr)).into());
        }
        Ok(std::fs::read(dir.join(OUTPUT)).doing(|| "read the PDF")?)
    }
}

fn mistake(stderr: &str) -> Diagnostic {
    let mut missing = Vec::new();
    for line in stderr.lines() {
        if let Some((before, _)) = line.split_once(" could not be displayed")
            && let Some((_, text)) = before.split_once("the text ")
        {
            missing.push(text.trim_matches(['`', '"']));
        }
    }
    let Some(first) = missing.first() else {
        let errors: Vec<&str> = stderr
            .lines()
            .filter(|line| !line.contains("warning: "))
            .collect();
        let errors = printable::head(errors.join("\n").as_bytes(), MESSAGE_SHOWN);
        return Diagnostic::new(format!("typst failed:\n{errors}"))
            .help("it must be version 0.14 or later; write a .typ file to see the source");
    };
    let help = if first.starts_with(locale::is_unspaced) {
        "install a Chinese font (apt install fonts-noto-cjk), \
         or name its folder in TYPST_FONT_PATHS"
    } else {
        "install a font that has it, or name its folder in TYPST_FONT_PATHS"
    };
    Diagnostic::new(format!("no installed font has the character `{first}`")).help(help)
}
