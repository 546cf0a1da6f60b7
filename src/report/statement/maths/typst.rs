//! Writes a formula in Typst's notation. Only letters, digits, strings and escapes of the author's
//! reach the source, so a formula cannot hold Typst code.

use std::iter::Peekable;
use std::vec::IntoIter;

use pulldown_latex::event::{
    ColorTarget, ColumnAlignment, Content, DelimiterSize, DelimiterType, Dimension,
    EnvironmentFlow, Event, Font, Grouping, ScriptPosition, ScriptType, StateChange, Style, Visual,
};

use super::source::{self, BOX, OVERLINE, UNDERLINE};
use crate::base::diagnostic::Diagnostic;

/// It takes no space, and stands where Typst needs something.
const NOTHING: &str = "zws";
const ACCENTS: &str = "´‾˘ˇ˙¨`^~→←↔˚";
/// A mark over or under a formula, and the function that draws it at the formula's width.
const WIDE_MARKS: [(char, &str); 7] = [
    (OVERLINE, "overline"),
    (UNDERLINE, "underline"),
    (BOX, "boxed"),
    ('⏞', "overbrace"),
    ('⏟', "underbrace"),
    ('⎴', "overbracket"),
    ('⎵', "underbracket"),
];

/// The text to put between Typst's dollar signs.
pub(crate) fn to_typst(latex: &str) -> Result<String, Diagnostic> {
    source::with_events(latex, |events| {
        Writer(events.into_iter().peekable()).sequence()
    })
}

/// `text` as a Typst string.
pub(crate) fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += r"\n",
            _ if c.is_control() => quoted.extend(c.escape_unicode()),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

struct Writer<'a>(Peekable<IntoIter<Event<'a>>>);

impl Writer<'_> {
    /// The elements up to the end of the group or of the cell.
    fn sequence(&mut self) -> String {
        let mut text = String::new();
        let mut open_calls = 0;
        let is_inside =
            |event: &Event<'_>| !matches!(event, Event::End | Event::EnvironmentFlow(_));
        while let Some(event) = self.0.next_if(is_inside) {
            let next = if let Event::StateChange(change) = event {
                open_calls += 1;
                opening_of(change)
            } else {
                self.write(event)
            };
            // Typst would show a space beside a string, and needs one between two names.
            if !text.is_empty() && !text.ends_with(['"', '(']) && !next.starts_with('"') {
                text.push(' ');
            }
            text += &next;
        }
        if text.is_empty() || text.ends_with(['(', ',']) {
            text += NOTHING;
        }
        text + &")".repeat(open_calls)
    }

    fn element(&mut self) -> String {
        match self.0.next() {
            Some(event) => self.write(event),
            None => NOTHING.to_owned(),
        }
    }

    fn write(&mut self, event: Event<'_>) -> String {
        match event {
            Event::Content(content) => content_text(content),
            Event::Begin(grouping) => self.group(&grouping),
            Event::Visual(visual) => self.visual(visual),
            Event::Script { ty, position } => self.script(ty, position),
            Event::Space {
                width: Some(width), ..
            } => format!("#h({});", length(width)),
            Event::Space { .. }
            | Event::StateChange(_)
            | Event::End
            | Event::EnvironmentFlow(_) => NOTHING.to_owned(),
        }
    }

    fn visual(&mut self, visual: Visual) -> String {
        let first = self.element();
        match visual {
            Visual::SquareRoot => format!("sqrt({first})"),
            Visual::Negation => negated(&first),
            Visual::Root => format!("root({}, {first})", self.element()),
            Visual::Fraction(Some(bar)) if bar.value == 0.0 => {
                format!("vec(delim: #none, {first}, {})", self.element())
            }
            Visual::Fraction(_) => format!("frac({first}, {})", self.element()),
        }
    }

    fn script(&mut self, kind: ScriptType, position: ScriptPosition) -> String {
        let base = self.element();
        let first = self.element();
        if position == ScriptPosition::AboveBelow && kind != ScriptType::SubSuperscript {
            if let Some((_, function)) = WIDE_MARKS.iter().find(|(mark, _)| first == symbol(*mark))
            {
                return format!("{function}({base})");
            }
            if kind == ScriptType::Superscript && ACCENTS.chars().any(|mark| first == symbol(mark))
            {
                return format!("accent({base}, {first})");
            }
        }
        let base = match position {
            ScriptPosition::Right => format!("scripts({base})"),
            ScriptPosition::AboveBelow => format!("limits({base})"),
            ScriptPosition::Movable => format!("limits({base}, inline: #false)"),
        };
        match kind {
            ScriptType::Subscript => format!("attach({base}, b: {first})"),
            ScriptType::Superscript => format!("attach({base}, t: {first})"),
            ScriptType::SubSuperscript => {
                format!("attach({base}, b: {first}, t: {})", self.element())
            }
        }
    }

    fn group(&mut self, grouping: &Grouping) -> String {
        let rows = self.rows();
        match grouping {
            // This is how LaTeX writes a comma inside a number.
            Grouping::Normal if rows.concat() == [symbol(',')] => of_class("normal", ','),
            Grouping::Normal => rows.concat().join(" "),
            Grouping::LeftRight(left, right) => {
                let [left, right] =
                    [left, right].map(|side| side.map_or(NOTHING.to_owned(), symbol));
                format!("lr({left} {} {right})", rows.concat().join(" "))
            }
            Grouping::Cases { left } => {
                let rows: Vec<_> = rows.iter().map(|row| row.join(" &quad ")).collect();
                format!(
                    "cases(reverse: #{}, gap: #0.5em, {})",
                    !left,
                    rows.join(", ")
                )
            }
            Grouping::Array(_) => matrix(&rows, ColumnAlignment::Center),
            Grouping::Matrix { alignment } => matrix(&rows, *alignment),
            Grouping::SubArray { .. } => rows.concat().join(r" \ "),
            _ => aligned(&rows),
        }
    }

    /// The cells of each row, up to and including the end of the group.
    fn rows(&mut self) -> Vec<Vec<String>> {
        let is_top_line = |event: &Event<'_>| {
            matches!(
                event,
                Event::EnvironmentFlow(EnvironmentFlow::StartLines { .. })
            )
        };
        self.0.next_if(is_top_line);
        let mut rows = Vec::new();
        let mut row = Vec::new();
        loop {
            row.push(self.sequence());
            match self.0.next() {
                Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) => {}
                Some(Event::EnvironmentFlow(_)) => rows.push(std::mem::take(&mut row)),
                _ => break,
            }
        }
        // A `\\` after the last row starts no new one.
        if rows.is_empty() || row != [NOTHING] {
            rows.push(row);
        }
        rows
    }
}

/// A slash through a relation looks wrong where the font has a sign for its negation.
fn negated(element: &str) -> String {
    for (sign, negation) in [('=', '≠'), ('≡', '≢'), ('∈', '∉'), ('∣', '∤'), ('⊂', '⊄')]
    {
        if element == of_class("relation", sign) {
            return symbol(negation);
        }
    }
    format!("cancel({element})")
}

fn matrix(rows: &[Vec<String>], alignment: ColumnAlignment) -> String {
    let side = match alignment {
        ColumnAlignment::Left => "left",
        ColumnAlignment::Center => "center",
        ColumnAlignment::Right => "right",
    };
    let rows: Vec<_> = rows.iter().map(|row| row.join(", ")).collect();
    format!(
        "mat(delim: #none, align: #{side}, column-gap: #0.8em, {};)",
        rows.join("; ")
    )
}

fn aligned(rows: &[Vec<String>]) -> String {
    let mut lines = Vec::new();
    for row in rows {
        let cells = row.iter().map(|cell| format!("display({NOTHING} {cell})"));
        lines.push(cells.collect::<Vec<_>>().join(" &"));
    }
    format!("mat(delim: #none, row-gap: #0.7em, {};)", lines.join("; "))
}

fn content_text(content: Content<'_>) -> String {
    match content {
        Content::Text(text) => string(&source::unescaped(text)),
        Content::Number(digits) => digits.chars().map(symbol).collect(),
        Content::Function(name) => format!("op({})", string(name)),
        Content::Ordinary { content: '′', .. } => format!("{NOTHING}'"),
        Content::Ordinary {
            content: content @ ('|' | '‖' | '/'),
            ..
        } => of_class("normal", content),
        Content::Ordinary { content, .. }
        | Content::LargeOp { content, .. }
        | Content::BinaryOp { content, .. }
        | Content::Punctuation(content) => symbol(content),
        Content::Relation { content, .. } => {
            let mut buffer = [0; 8];
            let text = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut buffer));
            format!(
                "class(\"relation\", {})",
                text.chars().map(symbol).collect::<String>()
            )
        }
        Content::Delimiter {
            content,
            size: Some(size),
            ..
        } => {
            format!(
                "stretch({}, size: #{})",
                symbol(content),
                delimiter_size(size)
            )
        }
        Content::Delimiter {
            content,
            ty: DelimiterType::Fence,
            ..
        } => format!("mid({})", symbol(content)),
        Content::Delimiter { content, .. } => symbol(content),
    }
}

fn of_class(class: &str, c: char) -> String {
    format!("class(\"{class}\", {})", symbol(c))
}

fn symbol(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        c.to_string()
    } else {
        c.escape_unicode().to_string()
    }
}

fn delimiter_size(size: DelimiterSize) -> &'static str {
    match size {
        DelimiterSize::Big => "1.2em",
        DelimiterSize::BIG => "1.8em",
        DelimiterSize::Bigg => "2.4em",
        DelimiterSize::BIGG => "3em",
    }
}

/// The start of a call, whose last argument is the rest of the group.
fn opening_of(change: StateChange) -> String {
    let function = match change {
        StateChange::Color(change) if change.target == ColorTarget::Text => {
            let (red, green, blue) = change.color;
            return format!("text(fill: #rgb({red}, {green}, {blue}),");
        }
        StateChange::Color(_) | StateChange::Font(None) => "serif",
        StateChange::Style(Style::Display) => "display",
        StateChange::Style(Style::Text) => "inline",
        StateChange::Style(Style::Script) => "script",
        StateChange::Style(Style::ScriptScript) => "sscript",
        StateChange::Font(Some(font)) => match font {
            Font::Bold => "boldupright",
            Font::BoldItalic | Font::BoldSymbol => "bold",
            Font::Script | Font::BoldScript => "cal",
            Font::Fraktur | Font::BoldFraktur => "frak",
            Font::Monospace => "mono",
            Font::DoubleStruck | Font::DoubleStruckItalic => "bb",
            Font::SansSerif
            | Font::BoldSansSerif
            | Font::SansSerifItalic
            | Font::SansSerifBoldItalic => "sans",
            Font::Italic => "italic",
            Font::UpRight => "upright",
        },
    };
    format!("{function}(")
}

/// The dimension's own text is in CSS units, which Typst shares except for these two.
fn length(dimension: Dimension) -> String {
    let css = dimension.to_string();
    match css.strip_suffix("ex") {
        Some(_) => format!("{}em", dimension.value / 2.0),
        None => css.replace("mu", "em"),
    }
}
