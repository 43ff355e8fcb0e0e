//! What a right program prints, and where right programs disagree.

use super::battle::Counts;
use super::input::InputLine;

pub const LABELS: [&str; 3] = ["Successful attacks", "Successful defences", "Draws"];

pub fn percent(part: i64, whole: i64) -> f64 {
    100.0 * part as f64 / whole as f64
}

/// The four lines that answer one line of input.
pub fn block(line: InputLine, counts: Counts) -> String {
    let mut text = format!(
        "Seed: {}, number of simulations: {}\n",
        line.seed, line.count
    );
    for (label, count) in LABELS.iter().zip(counts) {
        text += &format!(
            "{label}: {count}, {:.3}%\n",
            percent(count, line.count.into())
        );
    }
    text
}

/// Whether a percentage lies within 0.00002 of a rounding boundary, which is more than the error
/// of any way to compute it in `float`.
pub fn is_near_boundary(line: InputLine, counts: Counts) -> bool {
    let whole = i64::from(line.count);
    counts
        .iter()
        .any(|part| 25 * (2 * (100_000 * part % whole) - whole).abs() <= whole)
}

/// Two ways in which honest programs print one of a line's percentages, if they differ.
pub fn disputed_percent(line: InputLine, counts: Counts) -> Option<[String; 2]> {
    let whole = i64::from(line.count);
    counts.into_iter().find_map(|part| {
        let (k, n) = (part as f32, whole as f32);
        let rounded_half_up = ((200_000 * part + whole) / (2 * whole)) as f64 / 1000.0;
        let in_double = [
            rounded_half_up,
            part as f64 / whole as f64 * 100.0,
            f64::from(k / n) * 100.0,
        ];
        let in_float = [
            k / n * 100.0,
            100.0 * k / n,
            k * (100.0 / n),
            percent(part, whole) as f32,
        ];
        let ours = format!("{:.3}", percent(part, whole));
        let mut theirs = in_double
            .into_iter()
            .chain(in_float.map(f64::from))
            .map(|way| format!("{way:.3}"));
        theirs
            .find(|other| *other != ours)
            .map(|other| [ours, other])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_disputed_percentage_is_near_a_boundary() {
        let mut disputed = 0;
        for count in [64, 8_000, 19_997, 40_000] {
            let line = InputLine { seed: 0, count };
            for part in
                (0..=count.into()).filter(|&part| disputed_percent(line, [part; 3]).is_some())
            {
                assert!(is_near_boundary(line, [part; 3]), "{part} of {count}");
                disputed += 1;
            }
        }
        assert!(disputed > 1_000);
    }
}
