//! Writes values as YAML.

/// `text` as a one-line YAML scalar that reads back as the same text.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `value` as a YAML document.
pub(crate) fn write(value: &serde_json::Value) -> String {
    serde_yaml::to_string(value).expect("every JSON value is a YAML value")
}
