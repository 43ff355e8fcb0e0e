//! Laying out plain text in lines, columns and paragraphs.

use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 100;

#[derive(Default)]
pub struct TextPage(String);

impl TextPage {
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.push_str(text.as_ref().trim_end_matches(' '));
        self.0.push('\n');
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.line(text);
    }

    /// Wraps `text` after `lead`, with later lines indented as far. Empty text leaves only the
    /// lead.
    pub fn paragraph(&mut self, lead: &str, text: &str) {
        let indent = anstream::adapter::strip_str(lead)
            .map(UnicodeWidthStr::width)
            .sum();
        let (mut line, mut used) = (lead.to_owned(), indent);
        for word in text.split(' ') {
            if used > indent && used + word.width() > WIDTH.max(indent + WIDTH / 2) {
                self.line(&line);
                (line, used) = (" ".repeat(indent), indent);
            }
            line.extend([word, " "]);
            used += word.width() + 1;
        }
        if !line.trim().is_empty() {
            self.line(line);
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// `text` and enough spaces to fill `width` columns of a terminal.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts
        .into_iter()
        .map(|text| text.as_ref().width())
        .max()
        .unwrap_or(0)
}
