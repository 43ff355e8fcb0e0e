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
        let indent = " ".repeat(textwrap::core::display_width(lead));
        let options = textwrap::Options::new(WIDTH.max(indent.len() + WIDTH / 2))
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        if !text.trim().is_empty() {
            textwrap::wrap(text, options)
                .iter()
                .for_each(|line| self.line(line));
        } else if !lead.trim().is_empty() {
            self.line(lead);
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
