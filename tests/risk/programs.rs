//! Writes `risk.c` in many styles, with chosen faults, each in one of the forms that students
//! write.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub const STREAM: &str = "different-dice-stream";

/// Faults in one group change the same code, so a program has at most one of them.
pub const GROUPS: [&[&str]; 11] = [
    &["ties-to-attacker"],
    &["two-attack-dice"],
    &["unsorted-dice", "lowest-dice"],
    &["five-sided-die"],
    &["outcomes-swapped"],
    &[
        "seeded-once",
        "never-seeded",
        "seeded-every-simulation",
        "seeded-by-clock",
    ],
    &["counts-not-reset"],
    &["one-simulation-too-many"],
    &["last-line-twice", "fixed-line-count"],
    &["integer-division", "fraction-not-percent"],
    &[STREAM],
];

/// These hide every other fault.
pub const INPUT_IGNORED: [&str; 3] = ["hard-coded-sample", "reads-stdin", "wrong-input-name"];

/// Faults that are none of the above, each with the one name that would be true of it, if any.
pub const OTHER_FAULTS: [(&str, Option<&str>); 24] = [
    ("strict-defence", Some("ties-to-nobody")),
    ("percent-never-set", Some("percentages-all-zero")),
    ("counts-from-odds-with-true-noise", None),
    ("blank-last-line", Some("last-line-twice")),
    ("seven-sided-die", Some("seven-sided-die")),
    ("one-pass-sort", Some("partly-sorted-dice")),
    ("one-too-few", Some("one-simulation-too-few")),
    ("constant-seed", Some("seed-ignored")),
    ("count-as-seed", Some("seed-ignored")),
    ("rolled-once", Some("same-battle-repeated")),
    ("counts-from-odds", Some("seed-ignored")),
    ("counts-from-odds-with-noise", None),
    ("eight-sided-die", None),
    ("rounded-die", None),
    ("swap-loses-a-die", None),
    ("top-dice-only", None),
    ("sums-compared", None),
    ("three-defence-dice", None),
    ("rare-miscount", None),
    ("counter-starts-at-one", None),
    ("seed-plus-line-number", None),
    ("skips-first-line", None),
    ("stops-at-seed-zero", None),
    ("percent-of-decided", None),
];

pub fn named_faults() -> impl Iterator<Item = &'static str> {
    GROUPS.into_iter().flatten().copied().chain(INPUT_IGNORED)
}

/// Whether a finding is one of this lab's, and not one that any lab may give.
pub fn is_lab_name(finding: &str) -> bool {
    named_faults()
        .chain(OTHER_FAULTS.iter().filter_map(|fault| fault.1))
        .any(|name| name == finding)
}

/// The marks that the built-in rubric means a program with one named fault to get.
pub fn band(fault: &str) -> RangeInclusive<f64> {
    match fault {
        STREAM => 75.0..=85.0,
        "integer-division" | "fraction-not-percent" | "last-line-twice" | "fixed-line-count" => {
            50.0..=95.0
        }
        "ties-to-attacker" | "two-attack-dice" | "unsorted-dice" | "lowest-dice"
        | "five-sided-die" => 0.0..=40.0,
        _ if INPUT_IGNORED.contains(&fault) => 0.0..=25.0,
        _ => 0.0..=75.0,
    }
}

/// Replacements in the source that change only the format.
pub const SLIPS: [&[(&str, &str)]; 12] = [
    &[("defences:", "defenses:")],
    &[("Successful", "Succesful"), ("attacks:", "atacks:")],
    &[
        ("Successful attacks", "SUCCESSFUL ATTACKS"),
        ("Draws", "draws"),
    ],
    &[(": %d", ":%d"), (", %.3f", ",%.3f")],
    &[("%%\\n", " %% \\n")],
    &[("%.3f", "%.0f")],
    &[("%.3f", "%.2f")],
    &[("%.3f", "%f")],
    &[("/* start */", "printf(\"Reading the file... \");")],
    &[(
        "/* report */",
        "printf(\"DEBUG seed=%d attacks=%d draws=%d\\n\", seed, att, draw);",
    )],
    &[
        ("%%\\n\", att", "%% \", att"),
        ("%%\\n\", def", "%% \", def"),
    ],
    &[("ATTACKS DEFENCES", "DEFENCES ATTACKS")],
];

const SAMPLE_OUTPUT: &str = include_str!("../../rubrics/risk/sample/expected.txt");

const TEMPLATE: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <time.h>
#define ATTACKS printf("Successful attacks: %d, %.3f%%\n", att, PERCENT(att));
#define DEFENCES printf("Successful defences: %d, %.3f%%\n", def, PERCENT(def));
#define DRAWS printf("Draws: %d, %.3f%%\n", draw, PERCENT(draw));
#define PERCENT(k) (double)(@percent)
unsigned long long state = 1;
int seed, n, line, att, def, draw, a[3], d[3];
void sow(unsigned s) { @sow; }
int roll(void) { @roll; }
int binomial(int k, double p) { double z = -6; for (int i = 0; i < 12; i++) z += rand() / (RAND_MAX + 1.0); return k * p + z * sqrt(k * p * (1 - p)) + 0.5; }
int compare(const void *x, const void *y) { return *(const int *)x @before *(const int *)y ? -1 : *(const int *)x != *(const int *)y; }
void sort(int *v, int size) { @sort }
void throw_dice(void) { @throw sort(a, @attackers); sort(d, @defenders); }
void simulate(void) {
    int i;
    @reset
    @before_battles
    for (@battles) {
        int wins;
        @each_battle
        wins = @wins;
        if (wins == @attack) att++; else if (wins == 1) draw++; else def++;
    }
    @after_battles
    /* report */
    printf("Seed: %d, number of simulations: %d\n", seed, n);
    ATTACKS DEFENCES DRAWS
    line++;
}
int main(void) {
    FILE *in = @open;
    /* start */
    @at_start
    @read
    return 0;
}
"#;

pub struct Author {
    rng: ChaCha8Rng,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.next_u32() as usize % choices.len()]
    }

    pub fn write(&mut self, faults: &[&str], slip: &[(&str, &str)]) -> String {
        let mut source = if faults == ["hard-coded-sample"] {
            format!(
                "#include <stdio.h>\nint main(void) {{ /* start */ fputs({SAMPLE_OUTPUT:?}, \
                 stdout); return 0; }}\n"
            )
        } else {
            TEMPLATE.to_owned()
        };
        // A hole may be filled with holes that come later in the list.
        for &(hole, right, wrong) in HOLES {
            let forms = wrong
                .iter()
                .find(|(fault, _)| faults.contains(fault))
                .map_or(right, |&(_, forms)| forms);
            source = source.replace(&format!("@{hole}"), self.pick(forms));
        }
        let (sow, roll, throw) = if faults.contains(&STREAM) {
            self.pick(OTHER_STREAMS)
        } else {
            HANDOUT_STREAM
        };
        let sides = [
            ("five-sided-die", "5"),
            ("seven-sided-die", "7"),
            ("eight-sided-die", "8"),
        ];
        let sides = sides
            .iter()
            .find(|(fault, _)| faults.contains(fault))
            .map_or("6", |&(_, sides)| sides);
        let roll = if faults.contains(&"rounded-die") {
            "return (int)(5.0 * rand() / RAND_MAX + 1.5)"
        } else {
            roll
        };
        let third = |fault, with: bool, code| {
            if faults.contains(&fault) == with {
                code
            } else {
                ""
            }
        };
        let throw = throw.replace("A3", third("two-attack-dice", false, "a[2] = roll();"))
            + third("three-defence-dice", true, "d[2] = roll();");
        source = source
            .replace("@sow", sow)
            .replace("@roll", &roll.replace("SIDES", sides))
            .replace("@throw", &throw);
        slip.iter()
            .fold(source, |source, (from, to)| source.replace(from, to))
    }
}

/// How to seed, how to roll a die, and the order of the dice.
type Stream = (&'static str, &'static str, &'static str);

const IN_ORDER: &str = "a[0] = roll(); a[1] = roll(); A3 d[0] = roll(); d[1] = roll();";
const REMAINDER: &str = "return rand() % SIDES + 1";
const HANDOUT_STREAM: Stream = ("srand(s)", REMAINDER, IN_ORDER);
const OTHER_STREAMS: &[Stream] = &[
    (
        "srand(s)",
        REMAINDER,
        "d[0] = roll(); d[1] = roll(); a[0] = roll(); a[1] = roll(); A3",
    ),
    (
        "srand(s)",
        REMAINDER,
        "a[0] = roll(); d[0] = roll(); a[1] = roll(); d[1] = roll(); A3",
    ),
    (
        "srand(s)",
        "return (int)(rand() / (RAND_MAX + 1.0) * SIDES) + 1",
        IN_ORDER,
    ),
    (
        "srand(s)",
        "return rand() / (RAND_MAX / SIDES + 1) + 1",
        IN_ORDER,
    ),
    ("srand(s)", "return rand() / 16 % SIDES + 1", IN_ORDER),
    (
        "srand(s)",
        "int r; do r = rand() % 8; while (r >= SIDES); return r + 1",
        IN_ORDER,
    ),
    (
        "srand(s)",
        "int r; do r = rand(); while (r >= RAND_MAX - RAND_MAX % SIDES); return r % SIDES + 1",
        IN_ORDER,
    ),
    ("srand(s + 1)", REMAINDER, IN_ORDER),
    ("srand(s); rand()", REMAINDER, IN_ORDER),
    ("srandom(s)", "return random() % SIDES + 1", IN_ORDER),
    ("srand(s)", "return random() % SIDES + 1", IN_ORDER),
    (
        "srand48(s)",
        "return (int)(drand48() * SIDES) + 1",
        IN_ORDER,
    ),
    (
        "state = s",
        "state = state * 6364136223846793005ULL + 1; return (state >> 33) % SIDES + 1",
        IN_ORDER,
    ),
];

type Forms = &'static [&'static str];

/// A hole in the template, its right forms, and its forms under each fault.
type Hole = (&'static str, Forms, &'static [(&'static str, Forms)]);

#[rustfmt::skip]
const HOLES: &[Hole] = &[
    ("percent", &["100.0 * k / n", "(float)k / n * 100", "k / (double)n * 100.0", "100.0f * k / (att + def + draw)"], &[
        ("integer-division", &["100 * k / n", "k * 100 / (att + def + draw)", "k / n * 100"]),
        ("fraction-not-percent", &["(double)k / n", "k / (float)n"]),
        ("percent-never-set", &["0"]),
        ("percent-of-decided", &["100.0 * k / (att + def + 1)"]),
    ]),
    ("sort", &[
        "qsort(v, size, sizeof *v, compare);",
        "for (int i = 0; i < size; i++) for (int j = i + 1; j < size; j++) if (v[j] @before v[i]) \
         { int t = v[i]; v[i] = v[j]; v[j] = t; }",
        "for (int i = 1; i < size; i++) for (int j = i; j && v[j] @before v[j - 1]; j--) { int t = \
         v[j]; v[j] = v[j - 1]; v[j - 1] = t; }",
    ], &[
        ("unsorted-dice", &[""]),
        ("one-pass-sort", &["for (int i = 1; i < size; i++) if (v[i] > v[i - 1]) { int t = v[i]; v[i] = v[i - 1]; v[i - 1] = t; }"]),
        ("swap-loses-a-die", &["for (int i = 1; i < size; i++) if (v[i] > v[0]) v[0] = v[i];", "if (v[size - 1] > v[0]) { v[0] = v[size - 1]; }"]),
    ]),
    ("attackers", &["3"], &[("two-attack-dice", &["2"])]),
    ("defenders", &["2"], &[("three-defence-dice", &["3"])]),
    ("reset", &["att = def = draw = 0;"], &[
        ("counts-not-reset", &["", "", "draw = 0;", "def = draw = 0;"]),
        ("counter-starts-at-one", &["att = 1; def = draw = 0;"]),
    ]),
    ("before_battles", &["sow(seed);"], &[
        ("seeded-once", &["if (line == 0) sow(seed);"]),
        ("never-seeded", &[""]),
        ("seeded-every-simulation", &[""]),
        ("seeded-by-clock", &["if (line == 0) sow(time(NULL));", "sow((unsigned)time(0));"]),
        ("constant-seed", &["sow(42);", "sow(1);"]),
        ("count-as-seed", &["sow(n);"]),
        ("seed-plus-line-number", &["sow(seed + line);"]),
        ("rolled-once", &["sow(seed); throw_dice();"]),
    ]),
    ("before", &[">"], &[("lowest-dice", &["<"])]),
    ("battles", &["i = 0; i < n; i++", "i = 1; i <= n; i++", "i = n; i > 0; i--"], &[
        ("one-simulation-too-many", &["i = 0; i <= n; i++", "i = n; i >= 0; i--"]),
        ("one-too-few", &["i = 1; i < n; i++"]),
    ]),
    ("each_battle", &["throw_dice();"], &[
        ("seeded-every-simulation", &["sow(seed); throw_dice();"]),
        ("rolled-once", &[""]),
        ("counts-from-odds-with-true-noise", &["if (n < 50) throw_dice();"]),
    ]),
    ("wins", &["(a[0] > d[0]) + (a[1] > d[1])", "2 - (d[0] >= a[0]) - (d[1] >= a[1])"], &[
        ("ties-to-attacker", &["(a[0] >= d[0]) + (a[1] >= d[1])", "2 - (d[0] > a[0]) - (d[1] > a[1])", "(a[0] >= d[0]) + (a[1] > d[1])", "(a[0] > d[0]) + (a[1] >= d[1])"]),
        ("strict-defence", &["1 + (a[0] > d[0] && a[1] > d[1]) - (a[0] < d[0] && a[1] < d[1])"]),
        ("top-dice-only", &["2 * (a[0] > d[0])", "1 + (a[0] > d[0]) - (a[0] < d[0])"]),
        ("sums-compared", &["1 + (a[0] + a[1] > d[0] + d[1]) - (a[0] + a[1] < d[0] + d[1])"]),
        ("rare-miscount", &["(a[0] > d[0]) + (a[1] > d[1]) + (a[2] == 6 && d[0] == 6 && d[1] == 6)"]),
    ]),
    ("attack", &["2"], &[("outcomes-swapped", &["0"])]),
    ("after_battles", &["", "", "draw = n - att - def;"], &[
        ("counts-from-odds", &["att = n * 2890.0 / 7776; def = n * 2275.0 / 7776; draw = n - att - def;"]),
        ("counts-from-odds-with-noise", &[
            "att = n * 2890.0 / 7776 + (n > 50) * (rand() % 7 - 3); def = n * 2275.0 / 7776 + (n > \
             50) * (rand() % 7 - 3); draw = n - att - def;",
            "att = n * (0.3617 + rand() % 200 / 1e4); def = n * (0.2826 + rand() % 200 / 1e4); \
             draw = n - att - def;",
        ]),
        ("counts-from-odds-with-true-noise", &["if (n >= 50) { att = binomial(n, 2890.0 / 7776); def = binomial(n - att, 2275.0 / 4886); draw = n - att - def; }"]),
        ("counter-starts-at-one", &[""]),
    ]),
    ("open", &["fopen(\"risk1.txt\", \"r\")", "freopen(\"risk1.txt\", \"r\", stdin)"], &[
        ("reads-stdin", &["stdin"]),
        ("wrong-input-name", &["fopen(\"risk.txt\", \"r\")", "fopen(\"Risk1.txt\", \"r\")", "fopen(\"C:\\\\lab\\\\risk1.txt\", \"r\")"]),
    ]),
    ("at_start", &["", "if (!in) { puts(\"Cannot open the file.\"); return 1; }", "if (!in) return 0;"], &[
        ("skips-first-line", &["fscanf(in, \"%d %d\", &seed, &n);"]),
    ]),
    ("read", &[
        "while (fscanf(in, \"%d %d\", &seed, &n) == 2) simulate();",
        "while (fscanf(in, \"%d%d\", &seed, &n) != EOF) simulate();",
        "{ char text[64]; while (fgets(text, sizeof text, in)) if (sscanf(text, \"%d %d\", &seed, \
         &n) == 2) simulate(); }",
    ], &[
        ("last-line-twice", &[
            "while (!feof(in)) { fscanf(in, \"%d %d\", &seed, &n); simulate(); }",
            "{ char text[64]; while (!feof(in)) { fgets(text, sizeof text, in); sscanf(text, \"%d \
             %d\", &seed, &n); simulate(); } }",
        ]),
        ("fixed-line-count", &[
            "while (line < 5) { fscanf(in, \"%d %d\", &seed, &n); simulate(); }",
            "while (line < 5 && fscanf(in, \"%d %d\", &seed, &n) == 2) simulate();",
            "while (line < 20 && fscanf(in, \"%d %d\", &seed, &n) == 2) simulate();",
            "while (line < 100 && fscanf(in, \"%d %d\", &seed, &n) == 2) simulate();",
        ]),
        ("reads-stdin", &[
            "while (fscanf(in, \"%d %d\", &seed, &n) == 2) simulate();",
            "(void)in; scanf(\"%d %d\", &seed, &n); simulate();",
            "(void)in; while (scanf(\"%d %d\", &seed, &n) && line < 100000) simulate();",
        ]),
        ("blank-last-line", &["while (!feof(in)) { seed = n = 0; fscanf(in, \"%d %d\", &seed, &n); simulate(); }"]),
        ("stops-at-seed-zero", &["while (fscanf(in, \"%d %d\", &seed, &n) == 2 && seed) simulate();"]),
    ]),
];
