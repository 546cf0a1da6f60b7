//! Renders a formula as MathML. The page's style sheet draws its boxes and long lines.

use pulldown_latex::ParserError;
use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{Content, Dimension, DimensionUnit, Event};

use super::source::{self, BOX, OVERLINE, UNDERLINE};
use crate::base::diagnostic::Diagnostic;

pub(crate) fn to_mathml(latex: &str, is_block: bool) -> Result<String, Diagnostic> {
    let config = RenderConfig {
        display_mode: if is_block {
            DisplayMode::Block
        } else {
            DisplayMode::Inline
        },
        ..RenderConfig::default()
    };
    let mut mathml = String::new();
    let written = source::with_events(latex, |events| {
        let events = events.into_iter().map(for_browsers);
        pulldown_latex::push_mathml(&mut mathml, events.map(Ok::<_, ParserError>), config)
    })?;
    written.map_err(|error| source::bad_maths(&error.to_string()))?;
    for (mark, class) in [
        (OVERLINE, "overline"),
        (UNDERLINE, "underline"),
        (BOX, "box"),
    ] {
        mathml = mathml.replace(&format!(">{mark}<"), &format!(" class=\"{class}\"><"));
    }
    // The renderer does not escape a lone `<`.
    Ok(source::unescaped(&mathml).replace("<</", "&lt;</"))
}

fn for_browsers(event: Event<'_>) -> Event<'_> {
    match event {
        // The renderer escapes text, but not the name of a function.
        Event::Content(Content::Function(name)) if name.contains(['<', '&']) => {
            Event::Content(Content::Text(name))
        }
        // It writes TeX's `mu`, which is no unit in CSS.
        Event::Space {
            width: Some(width),
            height,
            depth,
        } if width.unit == DimensionUnit::Mu => Event::Space {
            width: Some(Dimension::new(width.value / 18.0, DimensionUnit::Em)),
            height,
            depth,
        },
        other => other,
    }
}
