//! Starting and containing one process.
