//! Making a page from its template.

/// What every page is styled with.
pub const STYLE: &str = include_str!("templates/style.css");

pub fn render(page: &impl askama::Template) -> String {
    page.render()
        .expect("a page is written to memory, from values that always format")
}
