//! Converts a statement from Markdown to the LaTeX that Kattis and Polygon take.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use crate::report::statement::markdown;

/// What TeX could read as markup in an address, and what an address can hold as `%XX` instead.
const ENCODED_IN_ADDRESS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'$')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');
/// Other schemes, such as `run:`, make a PDF reader open files or start programs.
const LINK_PREFIXES: [&str; 4] = ["http://", "https://", "ftp://", "mailto:"];

/// `body` is in LaTeX.
pub(super) fn statement(title: &str, body: &str) -> String {
    format!(
        "\\problemname{{{}}}\n%% plainproblemname: {}\n\n{body}",
        escape(title),
        title.replace(char::is_control, " ")
    )
}

pub(super) fn from_markdown(markdown: &str) -> String {
    let mut text = Vec::new();
    let mut footnotes = HashMap::new();
    let mut events = markdown::parse(markdown)
        .into_iter()
        .map(|(event, _)| event);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::FootnoteDefinition(label)) = event {
            let end = Event::End(TagEnd::FootnoteDefinition);
            let note = events.by_ref().take_while(|event| *event != end).collect();
            footnotes.insert(label.to_lowercase(), convert(note, &HashMap::new()));
        } else {
            text.push(event);
        }
    }
    convert(text, &footnotes) + "\n"
}

fn convert(events: Vec<Event<'_>>, footnotes: &HashMap<String, String>) -> String {
    let mut latex = String::new();
    let mut in_code = false;
    let mut in_picture = false;
    let mut is_first_cell = false;
    for event in events {
        latex += &match event {
            Event::End(TagEnd::Image) => {
                in_picture = false;
                continue;
            }
            // A picture's description is left out.
            _ if in_picture => continue,
            Event::Text(text) if in_code => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(&text),
            // Two hyphens would become a dash.
            Event::Code(text) => format!("\\texttt{{{}}}", escape(&text).replace("--", "-{}-{}")),
            Event::InlineMath(maths) => format!("${maths}$"),
            Event::DisplayMath(maths) => format!("\\[{maths}\\]"),
            Event::FootnoteReference(label) => match footnotes.get(&label.to_lowercase()) {
                Some(note) => format!("\\footnote{{{note}}}"),
                None => continue,
            },
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\\\{}\n".into(),
            Event::Rule => "\\medskip\\hrule\\medskip\n\n".into(),
            Event::Start(Tag::TableCell) if is_first_cell => {
                is_first_cell = false;
                continue;
            }
            Event::Start(Tag::TableCell) => " & ".into(),
            Event::Start(tag) => {
                in_code = matches!(tag, Tag::CodeBlock(_));
                in_picture = matches!(tag, Tag::Image { .. });
                is_first_cell |= matches!(tag, Tag::TableHead | Tag::TableRow);
                opening(&tag)
            }
            Event::End(tag) => {
                in_code = false;
                closing(tag).into()
            }
            Event::TaskListMarker(_) => continue,
        };
    }
    latex.trim_end().to_owned()
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading {
            level: HeadingLevel::H1 | HeadingLevel::H2,
            ..
        } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => "\\item{} ",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::Table(columns) => {
            return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
        }
        Tag::Image { dest_url, .. } => return picture(dest_url),
        Tag::Link {
            link_type: LinkType::Email,
            dest_url,
            ..
        } => {
            return link_opening(&format!("mailto:{dest_url}"));
        }
        Tag::Link { dest_url, .. } => return link_opening(dest_url),
        _ => "",
    }
    .to_owned()
}

/// A file's name cannot be escaped, so one that TeX would read as markup is only shown as text.
fn picture(name: &str) -> String {
    if name.contains(|c: char| c.is_control() || "\\{}%#^$~\"".contains(c)) {
        return format!("\\texttt{{{}}}", escape(name));
    }
    format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}")
}

/// A link that does not lead to the web keeps only its text.
fn link_opening(address: &str) -> String {
    let lower_case = address.to_lowercase();
    if !LINK_PREFIXES
        .iter()
        .any(|prefix| lower_case.starts_with(prefix))
    {
        return "{".to_owned();
    }
    let encoded = utf8_percent_encode(address, ENCODED_IN_ADDRESS).to_string();
    let escaped = encoded.replace('%', "\\%").replace('#', "\\#");
    format!("\\href{{{escaped}}}{{")
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => "}",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\{}\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        TagEnd::Paragraph => "\n\n",
        _ => "",
    }
}

pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",

            _ if c.is_control() && c != '\n' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    fn body(markdown: &str) -> String {
        super::from_markdown(markdown).trim().to_owned()
    }

    #[test]
    fn an_address_stays_text() {
        for (markdown, latex) in [
            (
                r"[u](http://h/}\\zz{u})",
                r"\href{http://h/\%7D\%5Czz\%7Bu\%7D}{u}",
            ),
            (
                "[u](http://h/^^5cz&#10;)",
                r"\href{http://h/\%5E\%5E5cz\%0A}{u}",
            ),
            (
                "[u](http://h/a%20b?c=d&e#f)",
                r"\href{http://h/a\%20b?c=d&e\#f}{u}",
            ),
            ("<a@b.org>", r"\href{mailto:a@b.org}{a@b.org}"),
            ("[u](run:a.sh)", "{u}"),
            (r"![](}\\zz{a.png)", r"\texttt{\}\textbackslash{}zz\{a.png}"),
            (
                "![](a_b.png)",
                r"\includegraphics[width=0.6\textwidth]{a_b.png}",
            ),
            ("`a--`", r"\texttt{a-{}-{}}"),
        ] {
            assert_eq!(body(markdown), latex);
        }
    }

    #[test]
    fn a_title_cannot_leave_its_comment() {
        let latex = super::statement("a\r\\zz", "");
        assert!(
            latex.ends_with("%% plainproblemname: a \\zz\n\n"),
            "{latex}"
        );
    }

    #[test]
    fn text_is_escaped_and_maths_is_not() {
        let markdown = "## In_put\n\n50% of `a_b` is **$a_i$**.\n\n- one\n\n\
            | x | y |\n|---|---|\n| *1* | 2 |\n\n```\n#_\n```\n";
        let expected = "\\problemname{A \\& B}\n%% plainproblemname: A & B\n\n\
            \\section*{In\\_put}\n\n\
            50\\% of \\texttt{a\\_b} is \\textbf{$a_i$}.\n\n\
            \\begin{itemize}\n\\item{} one\n\\end{itemize}\n\n\
            \\begin{tabular}{ll}\nx & y \\\\ \\hline\n\
            \\emph{1} & 2 \\\\{}\n\\end{tabular}\n\n\
            \\begin{verbatim}\n#_\n\\end{verbatim}\n";
        let body = super::from_markdown(markdown);
        assert_eq!(super::statement("A & B", &body), expected);
    }
}
