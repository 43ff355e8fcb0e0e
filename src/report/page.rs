//! Making a page from its template.

pub fn render(page: &impl askama::Template) -> String {
    page.render()
        .expect("a page is written to memory, from values that always format")
}
