//! The sandbox, the languages and the build cache.

mod cache;
mod closed;
mod doctor;
mod languages;
mod lifetime;
mod limits;
mod logging;
pub mod site;
