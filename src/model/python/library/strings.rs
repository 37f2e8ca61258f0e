//! The methods of strings.

use super::{Native, given, some};
use crate::model::python::code::Binary;
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop, lazily};
use crate::model::python::value::{Value, Values};
use crate::number::narrow;

pub const TEXT: &[Native] = &[
    ("join", |m, a| {
        let [separator, items] = m.exactly(a)?;
        let items = m.sequence(items)?;
        if items.iter().any(|&item| matches!(m.heap.kind_of(item), Some((Kind::Phrase, _)))) {
            let mut parts = items.iter().flat_map(|&item| [separator, item]).skip(1);
            return parts
                .try_fold(m.heap.new_text(""), |text, part| m.binary(Binary::Add, text, part));
        }
        lazily(
            items
                .iter()
                .map(|item| m.string(item))
                .collect::<Step<Vec<_>>>()
                .and_then(|parts| {
                    let separator = m.string(&separator)?;
                    m.reserve(
                        parts.iter().map(|part| (part.len() + separator.len()) as f64 / 16.0).sum(),
                    )?;
                    Ok(parts.join(separator))
                })
                .map(|text| m.heap.new_text(text)),
        )
    }),
    ("split", split),
    ("format", |m, a| lazily(m.fill_in(a))),
    ("startswith", |m, a| affix(m, a, false)),
    ("endswith", |m, a| affix(m, a, true)),
    ("count", |m, a| match m.exactly(a)? {
        [Value::Object(history), part] => m.history_count(history, part),
        [text, part] => Ok(Value::count(m.string(&text)?.matches(m.string(&part)?).count())),
    }),
    ("find", |m, a| search(m, a, false).map(|place| place.unwrap_or(Value::Int(-1)))),
    ("rfind", |m, a| search(m, a, true).map(|place| place.unwrap_or(Value::Int(-1)))),
    ("index", |m, a| {
        search(m, a, false)?.ok_or_else(|| Stop::raise("ValueError", "this is not in the string"))
    }),
    ("replace", |m, a| {
        let [text, old, new, count] = m.bind(a, [""; 4], 3)?;
        let count = usize::try_from(given(count).map_or(Ok(-1), |count| m.integer(count))?)
            .unwrap_or(usize::MAX);
        let (text, old, new) = (m.string(&text)?, m.string(&old)?, m.string(&new)?);
        m.reserve(
            (text.matches(old).count() as f64 * new.len() as f64 + text.len() as f64) / 16.0,
        )?;
        Ok(m.heap.new_text(text.replacen(old, new, count)))
    }),
    ("strip", |m, a| strip(m, a, true, true)),
    ("lstrip", |m, a| strip(m, a, true, false)),
    ("rstrip", |m, a| strip(m, a, false, true)),
    ("upper", |m, a| change(m, a, str::to_uppercase)),
    ("lower", |m, a| change(m, a, str::to_lowercase)),
    ("capitalize", |m, a| change_ascii(m, a, |before| before.is_none())),
    ("title", |m, a| {
        change_ascii(m, a, |before| !before.is_some_and(|before| before.is_ascii_alphabetic()))
    }),
    ("isdigit", |m, a| test(m, a, |text| text.bytes().all(|byte| byte.is_ascii_digit()))),
    ("isnumeric", |m, a| test(m, a, |text| text.bytes().all(|byte| byte.is_ascii_digit()))),
    ("isalpha", |m, a| test(m, a, |text| text.bytes().all(|byte| byte.is_ascii_alphabetic()))),
    ("isupper", |m, a| {
        test(m, a, |text| text == text.to_uppercase() && text != text.to_lowercase())
    }),
    ("islower", |m, a| {
        test(m, a, |text| text == text.to_lowercase() && text != text.to_uppercase())
    }),
    ("ljust", |m, a| pad(m, a, '<')),
    ("rjust", |m, a| pad(m, a, '>')),
    ("center", |m, a| pad(m, a, '^')),
    ("zfill", |m, a| pad(m, a, '=')),
];

/// Python counts four separators as spaces that Unicode does not.
fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || ('\x1c'..='\x1f').contains(&symbol)
}

fn split(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [text, separator, most] = m.bind(a, ["", "sep", "maxsplit"], 1)?;
    let most = usize::try_from(given(most).map_or(Ok(-1), |most| m.integer(most))?)
        .map_or(usize::MAX, |most| most.saturating_add(1));
    let mut rest = m.string(&text)?;
    m.reserve(rest.len() as f64)?;
    let mut parts = Vec::new();
    match some(separator).as_ref().map(|separator| m.string(separator)).transpose()? {
        Some("") => return Err(Stop::raise("ValueError", "the separator is empty")),
        Some(separator) => parts.extend(rest.splitn(most, separator).map(str::to_owned)),
        None => {
            while let Some(start) = rest.find(|symbol| !is_space(symbol)) {
                let end = rest[start..]
                    .find(is_space)
                    .filter(|_| parts.len() + 1 < most)
                    .map_or(rest.len(), |length| start + length);
                parts.push(rest[start..end].to_owned());
                rest = &rest[end..];
            }
        }
    }
    let parts: Values = parts.into_iter().map(|part| m.heap.new_text(part)).collect();
    Ok(m.heap.alloc(Kind::List, parts))
}

fn affix(m: &mut Machine, a: &Arguments, at_end: bool) -> Step<Value> {
    let [mut text, affixes] = m.exactly(a)?;
    let affixes = if let Some((Kind::Tuple, _)) = m.heap.kind_of(affixes) {
        m.bag(affixes)?
    } else {
        [affixes][..].into()
    };
    if let (Value::Object(history), true) = (text, at_end) {
        let longest = affixes.iter().filter_map(|&affix| m.length(affix)).max().unwrap_or(0);
        text = m.recent_from(history, Value::Int(-(longest.max(1) as i64)))?;
    }
    let (text, mut found) = (m.string(&text)?, false);
    for affix in &affixes {
        found |= if at_end {
            text.ends_with(m.string(affix)?)
        } else {
            text.starts_with(m.string(affix)?)
        };
    }
    Ok(Value::Bool(found))
}

fn search(m: &Machine, a: &Arguments, from_end: bool) -> Step<Option<Value>> {
    let [text, part] = m.exactly(a)?;
    let (text, part) = (m.string(&text)?, m.string(&part)?);
    m.spend(text.len());
    Ok(if from_end { text.rfind(part) } else { text.find(part) }
        .map(|byte| Value::count(text[..byte].chars().count())))
}

fn strip(m: &mut Machine, a: &Arguments, start: bool, end: bool) -> Step<Value> {
    let [text, symbols] = m.bind(a, [""; 2], 1)?;
    let listed = some(symbols).map(|_| m.string(&symbols)).transpose()?;
    let goes =
        |symbol: char| listed.map_or_else(|| is_space(symbol), |listed| listed.contains(symbol));
    let text = m
        .string(&text)?
        .trim_start_matches(|symbol| start && goes(symbol))
        .trim_end_matches(|symbol| end && goes(symbol));
    Ok(m.heap.new_text(text.to_owned()))
}

fn change(m: &mut Machine, a: &Arguments, change: fn(&str) -> String) -> Step<Value> {
    Ok(m.heap.new_text(change(m.string(&m.exactly::<1>(a)?[0])?)))
}

fn ascii(m: &Machine, a: &Arguments) -> Step<String> {
    let text = m.string(&m.exactly::<1>(a)?[0])?.to_owned();
    if text.is_ascii() {
        Ok(text)
    } else {
        Err(Stop::refuse("this method is supported only for ASCII text"))
    }
}

/// A letter is a capital if what comes before it says so.
fn change_ascii(
    m: &mut Machine,
    a: &Arguments,
    is_capital: fn(Option<char>) -> bool,
) -> Step<Value> {
    let text = ascii(m, a)?;
    let before = [None].into_iter().chain(text.chars().map(Some));
    let cased = |(symbol, before): (char, _)| {
        if is_capital(before) { symbol.to_ascii_uppercase() } else { symbol.to_ascii_lowercase() }
    };
    Ok(m.heap.new_text(text.chars().zip(before).map(cased).collect::<String>()))
}

fn test(m: &Machine, a: &Arguments, test: fn(&str) -> bool) -> Step<Value> {
    ascii(m, a).map(|text| Value::Bool(!text.is_empty() && test(&text)))
}

fn pad(m: &mut Machine, a: &Arguments, align: char) -> Step<Value> {
    let [text, width, fill] = m.bind(a, [""; 3], 2)?;
    let width = narrow(m.integer(width)?.max(0));
    let fill =
        given(fill).map(|_| m.string(&fill)).transpose()?.and_then(|fill| fill.chars().next());
    let text = m.string(&text)?;
    m.reserve(width as f64 / 4.0)?;
    let fill = fill.unwrap_or(if align == '=' { '0' } else { ' ' });
    // Unlike a format, `center` puts an odd space on the left if the width is odd.
    let leans = align == '^'
        && width % 2 == 1
        && width > text.chars().count()
        && text.chars().count() % 2 == 0;
    let text = if leans { format!("{fill}{text}") } else { text.to_owned() };
    Ok(m.heap.new_text(super::format::padded(&text, fill, align, width)))
}
