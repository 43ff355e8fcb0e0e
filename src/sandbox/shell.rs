//! Tells a shell command that a program depends on from `system("pause")` and its like.

use super::launch::SYSTEM_PATH;

/// These only tend the screen or wait for the user.
const COSMETIC: [&str; 9] = [
    "clear", "reset", "tput", "stty", "setterm", "sleep", "timeout", "read", "beep",
];
/// The shell's own words, which need no program.
const BUILT_IN: [&str; 9] = [
    "cd", "exit", "exec", "eval", "for", "if", "while", "case", "command",
];

/// Whether any part of a command would have done something here. Those of Windows, such as `pause`
/// and `cls`, are no programs on this machine.
pub fn does_work(command: &str) -> bool {
    command
        .split([';', '&', '|', '\n'])
        .filter_map(|part| part.split_whitespace().next())
        .map(|word| word.split(['<', '>']).next().unwrap_or(word))
        .filter(|word| {
            !COSMETIC
                .iter()
                .any(|name| word.rsplit('/').next() == Some(name))
        })
        .any(|word| {
            BUILT_IN.contains(&word)
                || word.contains(['/', '=', '(', '$', '"', '\''])
                || which::which_in(word, Some(SYSTEM_PATH), "/").is_ok()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_with_an_effect_does_work() {
        for idle in [
            "pause",
            "PAUSE>nul",
            "cls || clear",
            "/usr/bin/clear",
            "color 0A",
            "read -p 'Press enter' x",
            "",
        ] {
            assert!(!does_work(idle), "{idle}");
        }
        for busy in [
            "ls -l",
            "clear; echo hello",
            "./program 3",
            "exit 3",
            "X=1 env",
        ] {
            assert!(does_work(busy), "{busy}");
        }
    }
}
