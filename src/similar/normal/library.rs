//! What the normal form knows of the standard library.

use crate::similar::sketch::{Expression, ExpressionKind};

/// What a call does besides giving its result.
pub enum Purpose {
    /// Nothing that a program's output shows.
    None,
    /// It changes what its first argument points to.
    Fills,
    /// It ends the use of its first argument.
    Frees,
    Visible,
}

pub fn purpose(name: &str, arguments: &[Expression]) -> Purpose {
    match (name, arguments.first().map(|first| first.head)) {
        ("abs" | "labs" | "fabs" | "sqrt" | "pow" | "exp" | "log" | "sin" | "cos", _)
        | ("floor" | "ceil" | "round" | "min" | "max" | "atoi" | "strlen" | "strcmp", _)
        | ("toupper" | "tolower" | "isdigit" | "isalpha" | "isspace" | "getenv", _)
        | ("malloc" | "calloc" | "new" | "time" | "clock" | "rand" | "assert" | "fflush", _)
        | ("printf", Some(ExpressionKind::Text("\"\"")))
        | ("fprintf", Some(ExpressionKind::Name("stderr"))) => Purpose::None,
        (
            "memset" | "memcpy" | "strcpy" | "strncpy" | "strcat" | "sprintf" | "snprintf",
            Some(_),
        ) => Purpose::Fills,
        ("free" | "delete", Some(ExpressionKind::Variable(_))) => Purpose::Frees,
        _ => Purpose::Visible,
    }
}

/// Writes a call on a standard stream in its plainest form.
pub fn simplify(call: &mut Expression) {
    let stream = call
        .operands
        .iter()
        .position(|it| matches!(it.head, ExpressionKind::Name("stdin" | "stdout")));
    let plainest = match (call.callee(), stream) {
        (Some("fprintf" | "fputs"), Some(_)) | (Some("puts"), _) => "printf",
        (Some("fscanf"), Some(_)) => "scanf",
        (Some("fputc" | "putc"), Some(_)) => "putchar",
        (Some("fgetc" | "getc"), Some(_)) => "getchar",
        _ => return,
    };
    call.operands[0].head = ExpressionKind::Name(plainest);
    if let Some(stream) = stream {
        call.operands.remove(stream);
    }
}
