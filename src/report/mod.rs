//! Results and statements as files: pages, spreadsheets, JSON and JUnit.

mod csv;
mod feedback;
mod flags;
mod folder;
mod html;
mod json;
mod junit;
mod names;
mod review;
pub(crate) mod statement;
mod style;
mod table;
mod xlsx;

pub(crate) use feedback::FEEDBACK_ZIP;
pub(crate) use flags::compiler_flags;
pub(crate) use folder::write_folder;
pub(crate) use html::render_reviews as html;
pub(crate) use json::ContestDocument;
pub(crate) use junit::render as junit;
pub(crate) use review::Review;
pub(crate) use style::Style;
