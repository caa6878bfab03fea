//! A day, as people type it.

use jiff::civil::Date;
use shared::excerpt;

use crate::error::{Error, Result};

const SPELLINGS: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
const EITHER_ORDER: [&str; 2] = ["%d/%m/%Y", "%m/%d/%Y"];

/// Such as `2027-03-01`.
pub fn day(field: &str, typed: &str) -> Result<String> {
    let text = typed.replace(',', " ");
    let read = |spelling| Date::strptime(spelling, text.trim()).ok().filter(|day| day.year() > 1900);
    let refuse = |why| {
        Err(Error::invalid(format!(
            "`{field}` is “{}”, which {why}. Write it like 2027-03-01.",
            excerpt(typed, 40)
        )))
    };
    let plain = SPELLINGS.into_iter().find_map(read).or_else(|| typed.trim_end_matches('Z').parse().ok());
    match (plain, EITHER_ORDER.map(read)) {
        (None, [Some(one), Some(other)]) if one != other => refuse("could have the day or the month first"),
        (Some(day), _) | (None, [Some(day), _] | [_, Some(day)]) => Ok(day.to_string()),
        (None, [None, None]) => refuse("is no date"),
    }
}
