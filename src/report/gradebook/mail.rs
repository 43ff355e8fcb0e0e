//! Students' reports as messages that a mail program can send.

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use regex::regex;

use super::export::{Export, holding};
use crate::error::{Error, Result, bail};
use crate::model::{Digest, NoticeKind, Results, StudentResult, folder_name};
use crate::table::Field;
use crate::text::escape;

/// One address, with nothing in it that a header gives a meaning to.
pub fn is_address(text: &str) -> bool {
    regex!(r"^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$").is_match(text)
}

/// Hands `write` a file's name and a message for each student whose mark can leave. `reports` gives
/// a student's own text and page.
pub fn mail(
    results: &Results,
    accepted: &[NoticeKind],
    from: Option<&str>,
    reports: impl Fn(&str) -> Result<[Vec<u8>; 2]>,
    write: impl Fn(&str, &[u8]) -> Result<()>,
) -> Result<Export> {
    if !results.students.iter().any(|it| address(it).is_some()) {
        bail!(
            "no student has an email address. Regrade with a --roster that has a column headed Email."
        );
    }
    let (mut sent, mut held, mut unknown, mut unmarked) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for student in &results.students {
        let kinds = holding(student, &[], accepted);
        match address(student) {
            _ if !student.is_decided() => unmarked.push(student),
            _ if !kinds.is_empty() => held.push((student, kinds)),
            None => unknown.push(student),
            Some(to) => {
                let bytes = message(results, student, (from, to), reports(&student.id)?)?;
                write(&format!("{}.eml", folder_name(&student.id)), &bytes)?;
                sent.push(student.id.clone());
            }
        }
    }
    let mut export = Export {
        bytes: Vec::new(),
        count: sent.len(),
        sent,
        warnings: Vec::new(),
    };
    export.warn_of(&unmarked, "Not graded, so given no message");
    export.warn_of(&unknown, "No message, for want of one plain email address");
    export.warn_of_held(&held);
    Ok(export)
}

fn address(student: &StudentResult) -> Option<&str> {
    let address = student.lms.get(Field::Email.key()).unwrap_or(&student.id);
    Some(address.as_str()).filter(|it| is_address(it))
}

fn message(
    results: &Results,
    student: &StudentResult,
    (from, to): (Option<&str>, &str),
    [text, page]: [Vec<u8>; 2],
) -> Result<Vec<u8>> {
    // Some mail programs decode a name before they split the header, so it holds no punctuation of theirs.
    let name = escape(&student.name).replace(['<', '>', '@', '"', '\\', '=', ';', ':'], " ");
    let mut message = MessageBuilder::new()
        .to((crate::text::shorten(name.trim(), 80), to.to_owned()))
        .subject(format!("{}: your report", escape(&results.title)))
        .message_id(format!("{}@labgrade.invalid", Digest::of(&(to, &text))))
        // It opens as a draft, and not as mail that was received.
        .header("X-Unsent", Raw::new("1"))
        .text_body(String::from_utf8_lossy(&text).into_owned())
        .attachment("text/html; charset=utf-8", "report.html", page);
    if let Some(from) = from {
        message = message.from(from);
    }
    message
        .write_to_vec()
        .map_err(|error| Error::grader(format!("cannot write a message: {error}")))
}
