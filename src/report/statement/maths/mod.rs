//! Turns a LaTeX formula into MathML or into Typst.

mod mathml;
mod source;
mod typst;

pub(super) use mathml::to_mathml;
pub(super) use typst::{string as typst_string, to_typst};

use crate::base::diagnostic::Diagnostic;

pub(super) fn check(latex: &str) -> Result<(), Diagnostic> {
    to_mathml(latex, false).map(drop)
}
