//! No guess at an encoding changes what a program is, what it reads, or whether it is right.

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1252};

use crate::lab::{Lab, User};

const ADDS_BYTES: &str = r#"
    #include <stdio.h>
    int main(void) {
        int byte, count = 0, sum = 0;
        while ((byte = getchar()) != EOF) count++, sum += byte;
        printf("%d %d\n", count, sum);
    }"#;
const COPIES: &str = "#include <stdio.h>\n\
                      int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

const AWKWARD: [&[u8]; 6] = [
    b"A\0B\0C\0D\0",
    b"P5 2 1 255\n\xc8\xff",
    b"\0\x01\xc8\r\n\x80",
    b"\xff\xfeAB",
    b"one\r\ntwo\r\n",
    b"\xef\xbb\xbfx\x1a",
];

fn printing(statement: &str, encoding: &'static Encoding) -> Vec<u8> {
    let source = format!(
        "#include <stdio.h>\n#include <string.h>\n\
         int main(void) {{ char word[99] = \"\"; scanf(\"%s\", word); {statement}; }}\n"
    );
    encoding.encode(&source).0.into_owned()
}

fn score(input: &[u8], expected: &[u8], source: &[u8]) -> f64 {
    let lab = Lab::new(User::Own, "");
    lab.write("lab/tests/one.in", input)
        .write("lab/tests/one.out", expected);
    lab.write("class/ann/a.c", source);
    lab.grade(&[]).score("ann")
}

#[test]
fn a_program_that_is_right_about_the_tas_bytes_passes() {
    let adding = Lab::new(User::Own, "");
    let copying = Lab::new(User::Own, "");
    for (number, bytes) in AWKWARD.into_iter().enumerate() {
        let sum: u32 = bytes.iter().copied().map(u32::from).sum();
        adding.write(&format!("lab/tests/{number}.in"), bytes);
        adding.write(
            &format!("lab/tests/{number}.out"),
            format!("{} {sum}\n", bytes.len()),
        );
        copying.write(&format!("lab/tests/{number}.in"), bytes);
        copying.write(&format!("lab/tests/{number}.out"), bytes);
    }
    assert_eq!(
        adding.student("ann", ADDS_BYTES).grade(&[]).score("ann"),
        100.0
    );
    assert_eq!(
        copying.student("ann", COPIES).grade(&[]).score("ann"),
        100.0
    );
}

#[test]
fn what_an_editor_adds_costs_nothing() {
    let utf16: Vec<_> = "\u{feff}ab\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        score(&utf16, b"\xef\xbb\xbf3 205\r\n", ADDS_BYTES.as_bytes()),
        100.0
    );
}

#[test]
fn a_source_is_compiled_as_it_was_saved() {
    let one_byte = printing("putchar('é')", WINDOWS_1252);
    assert_eq!(score(b"", b"\xe9", &one_byte), 100.0);
    let stray = [&printing("puts(\"21 °C\")", UTF_8)[..], b"/* caf\xe9 */\n"].concat();
    assert_eq!(score(b"", "21 °C\n".as_bytes(), &stray), 100.0);
}

#[test]
fn a_source_and_a_test_in_different_encodings_agree() {
    let price = "puts(\"Le prix réduit est à côté\")";
    let wanted = "Le prix réduit est à côté\n";
    assert_eq!(
        score(b"", wanted.as_bytes(), &printing(price, WINDOWS_1252)),
        100.0
    );
    assert_eq!(
        score(b"", &WINDOWS_1252.encode(wanted).0, &printing(price, UTF_8)),
        100.0
    );
    let chinese = printing("puts(\"这个数字是奇数\")", GBK);
    assert_eq!(score(b"", "这个数字是奇数\n".as_bytes(), &chinese), 100.0);
}

#[test]
fn a_program_that_should_convert_its_input_has_to() {
    assert!(score(b"caf\xe9\n", "café\n".as_bytes(), COPIES.as_bytes()) < 100.0);
    assert!(score("café\n".as_bytes(), b"caf\xe9\n", COPIES.as_bytes()) < 100.0);
}
