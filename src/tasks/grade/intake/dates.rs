//! Dates and delays as course systems write them, in the languages that sites commonly use.

use jiff::civil::DateTime;
use regex::regex;

use crate::base::text::only;

/// English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari января",
    "february februar février febrero fevereiro febbraio februari февраля",
    "march märz mars marzo março maart mrt марта",
    "april avril abril aprile апреля",
    "may mai mayo maio maggio mei мая",
    "june juni juin junio junho giugno июня",
    "july juli juillet julio julho luglio июля",
    "august août agosto augustus августа",
    "september septembre septiembre setembro settembre сентября",
    "october oktober octobre octubre outubro ottobre октября",
    "november novembre noviembre novembro ноября",
    "december dezember décembre diciembre dezembro dicembre декабря",
];
/// How each unit's word starts, and its seconds.
const UNITS: [(&str, u64); 5] = [
    ("year jahr an año jaar jaren год лет 年", 365 * 86_400),
    ("day tag jour día dia die giorn dag дн ден 天 日", 86_400),
    ("hour stunde heure hor ora ore uur uren час 小时 小時 時間", 3600),
    ("min мин 分", 60),
    ("sec sek seg сек 秒", 1),
];

/// Reads `Monday, 3 March 2025, 9:05 PM`, `Mar 3, 2025 905 PM` or `2025-03-03-21-05-00`.
/// `03/04/2025` could be either of two days, and is not read.
pub(in crate::tasks::grade) fn date(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase();
    let year_first = regex!(r"([0-9]{4}) ?[-/年] ?([0-9]{1,2}) ?[-/月] ?([0-9]{1,2})-?(.*)");
    let (year, month, day, rest) = match year_first.captures(&text) {
        Some(parts) => {
            let [year, month, day, rest] = parts.extract().1;
            (year, month.parse().ok()?, day, rest)
        }
        None => {
            let [before, year, rest] = regex!(r"(.*?)([0-9]{4})(.*)").captures(&text)?.extract().1;
            let month = before.rsplit(|c: char| !c.is_alphabetic()).find_map(month)?;
            (year, month, only(regex!("[0-9]+").find_iter(before))?.as_str(), rest)
        }
    };
    let clock = regex!(r"([0-9]{1,2})[:.h-]?([0-9]{2})(?:[:.-]([0-9]{2}))?").captures(rest)?;
    let hour: i8 = clock[1].parse().ok()?;
    let hour = match () {
        () if regex!(r"p\.? ?m|下午|午後").is_match(rest) => hour % 12 + 12,
        () if regex!(r"a\.? ?m|上午|午前").is_match(rest) => hour % 12,
        () => hour,
    };
    let second = clock.get(3).map_or(Some(0), |second| second.as_str().parse().ok())?;
    let (year, day, minute) = (year.parse().ok()?, day.parse().ok()?, clock[2].parse().ok()?);
    DateTime::new(year, month, day, hour, minute, second, 0).ok()
}

fn month(word: &str) -> Option<i8> {
    let is_named = |(_, names): &(i8, &str)| names.split(' ').any(|name| name.starts_with(word));
    only((1..).zip(MONTHS).filter(is_named)).filter(|_| word.chars().count() > 2).map(|(n, _)| n)
}

/// The seconds in `2 days 3 hours late`. Moodle drops the smaller units, so a second is added
/// for them: work that is `2 days late` has begun its third day.
pub(in crate::tasks::grade) fn delay(text: &str) -> Option<u64> {
    let text = text.to_lowercase();
    let (mut total, mut smallest) = (0, None);
    for part in regex!(r"([0-9]{1,3})\s*(\p{L}*)").captures_iter(&text) {
        let is_it = |(words, _): &(&str, u64)| words.split(' ').any(|it| part[2].starts_with(it));
        let (_, seconds) = UNITS.into_iter().find(is_it)?;
        total += part[1].parse::<u64>().ok()? * seconds;
        smallest = Some(seconds);
    }
    Some(total + u64::from(smallest? > 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_a_date_only_where_it_is_certain() {
        for text in [
            "Tuesday, 4 March 2025, 9:05 PM",
            "Mar 4, 2025 905 PM",
            "2025-03-04-21-05-00",
            "2025-03-04 21:05:00",
            "Dienstag, 4. März 2025, 21:05",
            "martes, 4 de marzo de 2025, 21:05",
            "mardi 4 mars 2025, 21:05",
            "2025年03月4日 星期二 21:05",
        ] {
            assert_eq!(date(text).unwrap().to_string(), "2025-03-04T21:05:00", "{text}");
        }
        assert_eq!(date("Jan 7, 2025 1230 AM").unwrap().to_string(), "2025-01-07T00:30:00");
        assert_eq!(date("martes, 7 de enero de 2025, 12:30").unwrap().month(), 1);
        for text in ["03/04/2025 21:05", "4 marraskuu 2025, 21.05", "4 March 2025", "-"] {
            assert_eq!(date(text), None, "{text}");
        }
    }

    #[test]
    fn reads_a_delay_only_in_known_units() {
        assert_eq!(delay("2 days late"), Some(2 * 86_400 + 1));
        assert_eq!(delay("1 Minute 5 Sekunden später"), Some(65));
        assert_eq!([delay("2 päivää myöhässä"), delay("late")], [None, None]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_time_survives_being_written(minutes in 0..20_000_000_i64) {
            let at = DateTime::constant(2000, 1, 1, 0, 0, 0, 0) + jiff::SignedDuration::from_mins(minutes);
            for format in ["%A, %-d %B %Y, %-I:%M %p", "%b %-d, %Y %-I%M %p", "%Y-%m-%d-%H-%M-%S"] {
                prop_assert_eq!(date(&at.strftime(format).to_string()), Some(at));
            }
        }
    }
}
