use std::collections::BTreeMap;
pub(super) fn likeliest(files: &BTreeMap<String, Vec<u8>>) -> Option<&str> {
    files.keys().next().map(String::as_str)
}
