//! From a folder or a download to a list of students and their files.
