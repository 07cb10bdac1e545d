//! Writing HTML in which names and data can only be text: markup comes from literals alone.

#[derive(Default)]
pub(super) struct Html(pub String);

impl Html {
    pub fn markup(&mut self, markup: &'static str) {
        self.0.push_str(markup);
    }

    pub fn text(&mut self, text: impl AsRef<str>) {
        // A browser drops or hides these, so that two different keys would look alike.
        let is_hidden = |letter: char| {
            (letter.is_control() && letter != '\n')
                || matches!(letter, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
        };
        let mut visible = String::new();
        for letter in text.as_ref().chars() {
            if is_hidden(letter) { visible.extend(letter.escape_default()) } else { visible.push(letter) }
        }
        html_escape::encode_text_to_string(visible, &mut self.0);
    }

    /// An element. `opening` is its name and attributes, in which `{}` stands for `number`.
    pub fn numbered(&mut self, opening: &'static str, number: usize, inside: impl FnOnce(&mut Self)) {
        self.0.extend(["<", &opening.replace("{}", &number.to_string()), ">"]);
        inside(self);
        let name = opening.split(' ').next().unwrap_or(opening);
        self.0.extend(["</", name, if matches!(name, "tr" | "table" | "section") { ">\n" } else { ">" }]);
    }

    pub fn element(&mut self, opening: &'static str, inside: impl FnOnce(&mut Self)) {
        self.numbered(opening, 0, inside);
    }

    /// An element that holds only text.
    pub fn leaf(&mut self, opening: &'static str, text: impl AsRef<str>) {
        self.element(opening, |html| html.text(text));
    }

    /// A table that scrolls sideways when it must.
    pub fn table(&mut self, head: impl FnOnce(&mut Self), body: impl FnOnce(&mut Self)) {
        self.element("div class=sheet", |html| {
            html.element("table", |html| {
                html.element("thead", |html| html.element("tr", head));
                html.element("tbody", body);
            });
        });
    }

    pub fn headings(&mut self, headings: &[&str]) {
        headings.iter().for_each(|heading| self.leaf("th", heading));
    }

    /// The name of the entity at `position`, in its colour.
    pub fn badge(&mut self, position: usize, name: &str) {
        self.numbered("span class=badge style=--entity:{}", position, |html| html.text(name));
    }
}
