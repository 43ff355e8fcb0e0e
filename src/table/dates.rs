//! A column of dates, in whichever form the spreadsheet has saved it.

use jiff::civil::{Date, Time};
use regex::regex;

use super::sheet::Table;
use crate::error::Result;
use crate::model::iso_deadline;

const FORM: &str = "write it as in 2025-03-02 21:14, with the year first";

#[derive(Clone, Copy, PartialEq)]
enum Order {
    DayFirst,
    MonthFirst,
}

/// `2/3/2025` is either of two days, unless another cell of its column shows the order.
pub struct DateColumn<'a> {
    table: &'a Table,
    column: usize,
    order: Option<Order>,
}

impl<'a> DateColumn<'a> {
    pub fn new(table: &'a Table, column: usize) -> Self {
        let cells = (0..table.people.len()).filter_map(|row| numbers(table.cell(row, column)));
        let mut shown = cells.filter_map(|([first, second, _], ..)| order_of(first, second));
        let order = shown
            .next()
            .filter(|&order| shown.all(|other| other == order));
        Self {
            table,
            column,
            order,
        }
    }

    /// In ISO's order. `None` for an empty cell.
    pub fn read(&self, row: usize) -> Result<Option<String>> {
        let cell = self.table.cell(row, self.column);
        if cell.is_empty() {
            return Ok(None);
        }
        let iso = in_iso(cell, self.order);
        let iso = iso.map_err(|why| self.table.fault(row, &format!("\"{cell}\" {why}"), FORM));
        iso.map(Some)
    }
}

fn order_of(first: i16, second: i16) -> Option<Order> {
    match (first, second) {
        (13..=31, ..=12) => Some(Order::DayFirst),
        (..=12, 13..=31) => Some(Order::MonthFirst),
        _ => None,
    }
}

/// The three numbers of a date, whether dots part them, and the rest.
fn numbers(cell: &str) -> Option<([i16; 3], bool, &str)> {
    let found =
        regex!(r"^([0-9]{1,4})([-/.]) ?([0-9]{1,2})[-/.] ?([0-9]{1,4})\b(.*)$").captures(cell)?;
    let [a, b, c] = [1, 3, 4].map(|at| found[at].parse().unwrap_or_default());
    Some(([a, b, c], &found[2] == ".", found.get(5)?.as_str()))
}

fn in_iso(cell: &str, order: Option<Order>) -> Result<String, &'static str> {
    const UNREAD: &str = "is not a date";
    if iso_deadline(cell).is_some() && regex!(r"^[0-9]{4}-").is_match(cell) {
        return Ok(cell.to_owned());
    }
    let ([year, month, day], rest) = match numbers(cell) {
        Some(([year @ 1000..=9999, month, day], _, rest)) => ([year, month, day], rest),
        Some(([first, second, year], has_dots, rest)) => {
            let plain = (has_dots || first == second).then_some(Order::DayFirst);
            let year = if year < 100 { 2000 + year } else { year };
            match order_of(first, second).or(order).or(plain) {
                Some(Order::DayFirst) => ([year, second, first], rest),
                Some(Order::MonthFirst) => ([year, first, second], rest),
                None => return Err("could be either of two days"),
            }
        }
        None => spelt(cell).ok_or(UNREAD)?,
    };
    let (month, day) = month
        .try_into()
        .ok()
        .zip(day.try_into().ok())
        .ok_or(UNREAD)?;
    let date = Date::new(year, month, day).map_err(|_| UNREAD)?;
    let iso = match rest.trim_matches([' ', ',']) {
        "" => date.to_string(),
        rest => format!("{date} {}", clock(rest).ok_or(UNREAD)?),
    };
    iso_deadline(&iso).map(|_| iso.clone()).ok_or(UNREAD)
}

/// `2 March 2025`, `2-Mar-25` or `Sunday, March 2nd, 2025`, and the rest.
fn spelt(cell: &str) -> Option<([i16; 3], &str)> {
    let day_first = regex!(
        r"(?i)^(?:[a-z]+,? )?(?<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3})[a-z]*\.?,?[ -](?<year>[0-9]{4}|[0-9]{2})(?<rest>$|[ ,].*)"
    );
    let month_first = regex!(
        r"(?i)^(?:[a-z]+,? )?(?<month>[a-z]{3})[a-z]*\.? (?<day>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<year>[0-9]{4})(?<rest>$|[ ,].*)"
    );
    let found = day_first
        .captures(cell)
        .or_else(|| month_first.captures(cell))?;
    let year = format!("{}{}", &"20"[..4 - found["year"].len()], &found["year"]);
    let date = Date::strptime(
        "%d %b %Y",
        format!("{} {} {year}", &found["day"], &found["month"]),
    )
    .ok()?;
    Some((
        [date.year(), date.month().into(), date.day().into()],
        found.name("rest")?.as_str(),
    ))
}

/// `9:14 PM` as `21:14:00`, with any zone that follows it.
fn clock(text: &str) -> Option<String> {
    let found =
        regex!(r"(?i)^(?:at )?([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?:\s*([ap])\.?m\.?)?(.*)$")
            .captures(text)?;
    let number = |at| {
        found
            .get(at)
            .map_or(Some(0), |it| it.as_str().parse::<i8>().ok())
    };
    let hour = match found
        .get(4)
        .map(|half| half.as_str().eq_ignore_ascii_case("p"))
    {
        Some(is_after_noon) => {
            number(1).filter(|it| *it <= 12)? % 12 + 12 * i8::from(is_after_noon)
        }
        None => number(1)?,
    };
    Some(format!(
        "{}{}",
        Time::new(hour, number(2)?, number(3)?, 0).ok()?,
        &found[5]
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;
    use crate::model::{HandedIn, iso_time};

    #[test]
    fn a_date_that_is_not_plain_is_refused() {
        for cell in [
            "2/3/2025 9:14",
            "31/6/2025",
            "soon",
            "45718",
            "2025-03-02 25:00",
            "2 March 2025, 9:14 EST",
        ] {
            assert!(in_iso(cell, None).is_err(), "{cell}");
        }
        let at = HandedIn::At("2025-03-02T20:14:05Z".parse().unwrap());
        for cell in [
            "2025-03-02 21:14:05 +0100",
            "2025-03-02 20:14:05 UTC",
            "2025-03-02T21:14:05[Europe/Paris]",
        ] {
            assert_eq!(iso_time(&in_iso(cell, None).unwrap()), Some(at), "{cell}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_time_reads_alike_however_it_is_saved(month in 1..=12i8, day in 1..=28i8, hour in 0..24i8, minute in 0..60i8) {
            let time = jiff::civil::date(2025, month, day).at(hour, minute, 0, 0);
            for (form, order) in [
                ("%Y-%m-%d %-H:%M", None),
                ("%Y/%m/%d %H:%M:%S", None),
                ("%d.%m.%Y %H:%M", None),
                ("%-m/%-d/%y %-I:%M %p", Some(Order::MonthFirst)),
                ("%d/%m/%Y %H:%M", Some(Order::DayFirst)),
                ("%A, %-d %B %Y, %-I:%M %p", None),
                ("%b %-d, %Y %H:%M", None),
                ("%d-%b-%y %H:%M", None),
            ] {
                let iso = in_iso(&time.strftime(form).to_string(), order).unwrap();
                prop_assert_eq!(iso_time(&iso), Some(HandedIn::Local(time)), "{}", form);
            }
        }

        #[test]
        fn no_cell_is_too_odd_to_be_refused(cell in "[0-9/.: aMrp-]{0,24}") {
            prop_assert!(in_iso(&cell, None).is_err() || cell.contains(|c: char| c.is_ascii_digit()));
        }
    }
}
