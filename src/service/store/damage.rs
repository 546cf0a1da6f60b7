//! Recognises a stored result that no grading can have produced.

use serde::Deserialize;

use crate::base::score::{self, Score};

pub(super) const MESSAGE: &str = "the stored result is damaged; rejudge the submission";

/// The part of a result's document that is checked.
#[derive(Deserialize)]
struct Document {
    tests: Vec<TestShare>,
}

#[derive(Deserialize)]
struct TestShare {
    #[serde(with = "score::exactly")]
    share: Score,
}

pub(super) fn is_damaged(document: &[u8]) -> bool {
    let possible = Score::zero()..=Score::one();
    match serde_json::from_slice::<Document>(document) {
        Ok(Document { tests }) => tests.iter().any(|test| !possible.contains(&test.share)),
        Err(_) => true,
    }
}
