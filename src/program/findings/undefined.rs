//! Says in plain words what UndefinedBehaviorSanitizer reports.

use super::between;

/// `access` is `reads` or `writes`, if that is known.
pub(super) fn describe(message: &str, access: Option<&str>) -> String {
    if let Some(text) = bad_index(message, access) {
        return text;
    }
    if let Some(sum) = between(message, "signed integer overflow: ", " cannot be") {
        let kind = between(message, "in type '", "'").unwrap_or("its type");
        return format!("{sum} overflows {kind}");
    }
    if message.starts_with("division by zero") {
        return "divides by zero".to_owned();
    }
    if message.contains("null pointer") {
        return "uses a null pointer".to_owned();
    }
    if message.contains("reached the end of a value-returning function") {
        return "this function ends without returning a value".to_owned();
    }
    message.to_owned()
}

/// The message is such as `index 4 out of bounds for type 'int [4]'`.
fn bad_index(message: &str, access: Option<&str>) -> Option<String> {
    let index = between(message, "index ", " out of bounds")?;
    let kind = between(message, "for type '", "'")?;
    let (element, sizes) = kind.split_once('[')?;
    let (length, inner) = sizes.split_once(']')?;
    let array = match length {
        "*" => "an array".to_owned(),
        _ if inner.is_empty() => format!("an array of {length} {}s", element.trim()),
        _ => format!("an array of {length} rows"),
    };
    let side = if index.starts_with('-') {
        "before the start"
    } else {
        "past the end"
    };
    let verb = access.unwrap_or("goes");
    Some(format!("{verb} {side} of {array}, at index {index}"))
}
