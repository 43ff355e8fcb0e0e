//! `CASE.run`: a case as the command that a course's own test script runs. One that only gives a
//! program its arguments and its input needs no shell.

/// Made from one line, and turned into a case's input by `files`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CommandLine {
    pub program: String,
    pub args: Vec<String>,
    pub stdin: Stdin,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Stdin {
    #[default]
    Empty,
    Text(String),
    /// One after another.
    Files(Vec<String>),
}

/// The error says what is wrong.
pub fn parse(line: &str) -> Result<CommandLine, String> {
    let mut pieces = Vec::new();
    let mut signs = String::new();
    let mut start = 0;
    let line = line.trim();
    for (at, sign) in shell_signs(line) {
        pieces.push(words(&line[start..at])?);
        signs.push(sign);
        start = at + 1;
    }
    pieces.push(words(&line[start..])?);
    let (command, stdin) = match (signs.as_str(), &pieces[..]) {
        ("", [command]) => (command, Stdin::Empty),
        ("<", [command, file]) if file.len() == 1 => (command, Stdin::Files(file.clone())),
        ("|", [source, command]) => (command, piped(source)?),
        _ => return Err("only a shell could run this".to_owned()),
    };
    let (program, args) = command.split_first().ok_or("this names no program")?;
    Ok(CommandLine {
        program: program.clone(),
        args: args.to_vec(),
        stdin,
    })
}

fn words(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| "a quote has no partner".to_owned())
}

fn piped(source: &[String]) -> Result<Stdin, String> {
    let has_options = source.get(1).is_some_and(|first| {
        let mut rest = first.chars().skip(1);
        first.starts_with('-') && rest.next().is_some_and(char::is_alphabetic)
    });
    match source.split_first() {
        Some((name, files)) if name == "cat" && !has_options => Ok(Stdin::Files(files.to_vec())),
        Some((name, text)) if name == "echo" && !has_options => {
            Ok(Stdin::Text(text.join(" ") + "\n"))
        }
        _ => Err("only a shell could run this".to_owned()),
    }
}

/// Each character that a shell would act on, with its place.
fn shell_signs(line: &str) -> Vec<(usize, char)> {
    let mut signs = Vec::new();
    let mut quote = None;
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(characters.next()),
            (_, '$' | '`') | (None, '|' | '<' | '>' | ';' | '&' | '*' | '?' | '(' | '\n') => {
                signs.push((at, character));
            }
            (None, '\'' | '"') => quote = Some(character),
            _ => {}
        }
    }
    signs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::{mangled, seeded};

    #[test]
    fn input_comes_from_a_file_or_a_pipe() {
        let stdin = |line| parse(line).unwrap().stdin;
        let file = Stdin::Files(vec!["t/1.in".to_owned()]);
        assert_eq!(stdin("./a x <t/1.in\n"), file);
        assert_eq!(stdin("cat t/1.in | ./a x"), file);
        assert_eq!(stdin("echo -1 '|'|./a"), Stdin::Text("-1 |\n".to_owned()));
    }

    #[test]
    fn what_needs_a_shell_is_left_to_one() {
        for line in [
            "./a > b",
            "./a *.c",
            "./a \"$X\"",
            "./a | sort",
            "./a\n./a",
            "< a",
            "",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mangled_line_is_refused_or_names_a_program(line in mangled(&[
            "./wgrep 'a b' \"c\\\"d\" tests/1.in < tests/2.in",
            "echo -n 'one two' | ./wc -l",
            "cat a.txt b.txt | ./sort",
            "printf '1\\n2\\n' | ./sum",
        ])) {
            match parse(&line) {
                Ok(command) => prop_assert!(command.args.len() < line.len()),
                Err(why) => prop_assert!(!why.is_empty()),
            }
        }

        #[test]
        fn quoted_arguments_come_back_whole(args in prop::collection::vec("[ -~é]{0,6}", 0..4)) {
            let line = format!("./a {}", shlex::try_join(args.iter().map(String::as_str)).unwrap());
            prop_assert_eq!(parse(&line), Ok(CommandLine { program: "./a".into(), args, stdin: Stdin::Empty }));
        }
    }
}
