//! Right values lose only format in any words, and wrong ones never pass for format.

use crate::{lab, program};

/// Each student prints with this `printf`'s arguments, and gets this out of 8.
fn marks(reference: &str, students: &[(&str, f64)]) {
    let desk = lab("");
    desk.write("lab/model.c", program(&format!("printf({reference});")));
    for (id, (printed, _)) in students.iter().enumerate() {
        desk.hand_in(&format!("s{id}"), &format!("printf({printed});"));
    }
    let marks = desk.grade("lab", "class", &[]);
    for (id, (printed, mark)) in students.iter().enumerate() {
        assert_eq!(marks.score(&format!("s{id}")), *mark, "{printed}");
    }
}

#[test]
fn labels_may_come_first_or_between() {
    marks(
        r#""Sum: %d\nProduct: %d\n", a + b, a * b"#,
        &[
            (r#""Product Sum\n%d %d\n", a * b, a + b"#, 7.2),
            (r#""Product Sum\n%d %d\n", a + b, a * b"#, 0.0),
            (
                r#""The product and the sum are %d and %d\n", a * b, a + b"#,
                7.2,
            ),
            (
                r#""The product and the sum are %d and %d\n", a + b, a * b"#,
                0.0,
            ),
            (r#""%d product %d\n", a + b, a * b"#, 7.2),
            (r#""Times: %d\nSum: %d\n", a * b, a + b"#, 7.2),
        ],
    );
}

#[test]
fn lines_may_be_numbered() {
    marks(
        r#""%d\n%d\n", a + b, a * b"#,
        &[
            (r#""1) %d\n2) %d\n", a + b, a * b"#, 7.2),
            (r#""v[0] = %d\nv[1] = %d\n", a + b, a * b"#, 7.2),
            (r#""1) %d\n2) %d\n", a + b + 9, a * b + 9"#, 0.0),
        ],
    );
}

#[test]
fn a_usage_message_may_hold_the_programs_name() {
    let desk = lab("");
    let usage = "#include <stdio.h>\nint main(int n, char **v) { int a; scanf(\"%d\", &a); printf(\"%s %d\\n\", v[0], a); }";
    desk.write("lab/model.c", usage)
        .write("class/ann/gap.c", usage)
        .write("lab/cases/p.out", "./gap 731\n");
    assert_eq!(desk.grade("lab", "class", &[]).score("ann"), 8.0);
}
