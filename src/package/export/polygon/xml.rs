//! Writes a tree of XML elements.

pub(super) struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            text: String::new(),
            children: Vec::new(),
        }
    }

    pub fn with_text(name: &'static str, text: impl ToString) -> Self {
        Self {
            text: text.to_string(),
            ..Self::new(name)
        }
    }

    pub fn attribute(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds an element `name` that holds `items`, unless there are none.
    pub fn list(self, name: &'static str, items: Vec<Self>) -> Self {
        if items.is_empty() {
            return self;
        }
        self.child(Self::new(name).children(items))
    }

    pub fn document(&self) -> String {
        let mut xml = "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n".to_owned();
        self.write(&mut xml, "");
        xml
    }

    fn write(&self, xml: &mut String, indent: &str) {
        let name = self.name;
        *xml += &format!("{indent}<{name}");
        for (key, value) in &self.attributes {
            *xml += &format!(" {key}=\"{}\"", escape(value));
        }
        if !self.text.is_empty() {
            *xml += &format!(">{}</{name}>\n", escape(&self.text));
        } else if self.children.is_empty() {
            *xml += "/>\n";
        } else {
            *xml += ">\n";
            for child in &self.children {
                child.write(xml, &format!("{indent}    "));
            }
            *xml += &format!("{indent}</{name}>\n");
        }
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            // XML has no way to write most of these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}
