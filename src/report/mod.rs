//! Results as text, pages and gradebooks.
