//! Converts a statement from Markdown to the LaTeX that Kattis's tools take.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub(super) fn statement(title: &str, markdown: &str) -> String {
    let mut latex = format!(
        "\\problemname{{{}}}\n%% plainproblemname: {}\n\n",
        escape(title),
        title.replace('\n', " ")
    );
    let mut in_code = false;
    let mut in_picture = false;
    let mut is_first_cell = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        latex += &match event {
            Event::End(TagEnd::Image) => {
                in_picture = false;
                continue;
            }
            // A picture's description is left out.
            _ if in_picture => continue,
            Event::Text(text) if in_code => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escape(&text)),
            Event::InlineMath(maths) => format!("${maths}$"),
            Event::DisplayMath(maths) => format!("\\[{maths}\\]"),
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
            _ => continue,
        };
    }
    latex.trim_end().to_owned() + "\n"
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
        Tag::Image { dest_url, .. } => {
            return format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}");
        }
        Tag::Link { dest_url, .. } => {
            return format!(
                "\\href{{{}}}{{",
                dest_url.replace('%', "\\%").replace('#', "\\#")
            );
        }
        _ => "",
    }
    .to_owned()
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

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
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
        assert_eq!(super::statement("A & B", markdown), expected);
    }
}
