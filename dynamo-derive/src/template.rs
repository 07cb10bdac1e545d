//! Parses key templates such as `ORDER#{at:010}#{id}`.

use std::ops::RangeInclusive;

use crate::errors::suggest;

/// The name of each time spelling, and its variant of `TimeSpelling`.
pub const TIME_SPELLINGS: [(&str, &str); 7] = [
    ("nanos", "Nanos"),
    ("micros", "Micros"),
    ("millis", "Millis"),
    ("seconds", "Seconds"),
    ("date", "Date"),
    ("epoch_seconds", "EpochSeconds"),
    ("epoch_millis", "EpochMillis"),
];

/// What follows the colon of a placeholder.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Default,
    Raw,
    Plain,
    Padded(u8),
    Signed(u8),
    /// The variant of `TimeSpelling`.
    Time(&'static str),
    Hash(u16),
    Shard(u16),
}

impl Format {
    /// Whether it spreads one partition over several.
    pub fn is_sharded(self) -> bool {
        matches!(self, Self::Hash(_) | Self::Shard(_))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let numbered = |prefix| text.strip_prefix(prefix).filter(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some((_, variant)) = TIME_SPELLINGS.iter().find(|spelling| spelling.0 == text) {
            Ok(Self::Time(variant))
        } else if let Some(width) = numbered("0") {
            within(width, 1..=39, "a width from 1 to 39, as in `010`").map(Self::Padded)
        } else if let Some(width) = numbered("signed") {
            within(width, 2..=38, "a width from 2 to 38, as in `signed10`").map(Self::Signed)
        } else if let Some(count) = numbered("hash") {
            within(count, 2..=256, "from 2 to 256 shards, as in `hash8`").map(Self::Hash)
        } else if let Some(count) = numbered("shard") {
            within(count, 2..=256, "from 2 to 256 shards, as in `shard8`").map(Self::Shard)
        } else if text == "raw" {
            Ok(Self::Raw)
        } else if text == "plain" {
            Ok(Self::Plain)
        } else if !text.is_empty() && numbered("").is_some() {
            Err(format!("has a width with no leading zero; write `0{text}`"))
        } else {
            let mut known = vec!["raw", "plain", "010", "signed10", "hash8", "shard8", "desc"];
            known.extend(TIME_SPELLINGS.map(|spelling| spelling.0));
            Err(format!("has an unknown format; {}", suggest(text, &known, "formats")))
        }
    }
}

fn within<T: std::str::FromStr + PartialOrd>(digits: &str, range: RangeInclusive<T>, need: &str) -> Result<T, String> {
    digits.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| format!("needs {need}"))
}

/// One `{field:format}` and the literal after it. `F` is the field's name, or its number once that is known.
#[derive(Debug, Clone, PartialEq)]
pub struct Placeholder<F> {
    pub field: F,
    /// As it was written, braces and all. A span cannot point into a string, so messages quote this.
    pub written: String,
    pub format: Format,
    pub descending: bool,
    pub tail: String,
}

/// The literal before the first placeholder, and the placeholders.
pub fn parse(text: &str) -> Result<(String, Vec<Placeholder<String>>), String> {
    if text.is_empty() {
        return Err("a key cannot be empty; write a literal or a `{field}`".into());
    }
    let (mut head, mut parts) = (String::new(), Vec::<Placeholder<String>>::new());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        let rest = letters.as_str();
        match letter {
            '{' | '}' if rest.starts_with(letter) => letters = rest[1..].chars(),
            '}' => return Err("a `}` closes nothing; write `}}` for a literal brace".into()),
            '{' => {
                let end = rest.find(['{', '}']).unwrap_or(rest.len());
                let Some(after) = rest[end..].strip_prefix('}') else {
                    return Err(format!(
                        "`{{{}` is not closed; add `}}`, or write `{{{{` for a literal brace",
                        &rest[..end]
                    ));
                };
                parts.push(placeholder(&rest[..end]).map_err(|fault| format!("`{{{}}}` {fault}", &rest[..end]))?);
                letters = after.chars();
                continue;
            }
            _ => {}
        }
        parts.last_mut().map_or(&mut head, |part| &mut part.tail).push(letter);
    }
    check_order(&parts)?;
    Ok((head, parts))
}

fn placeholder(inside: &str) -> Result<Placeholder<String>, String> {
    let (field, spec) = inside.split_once(':').map_or((inside, None), |(field, spec)| (field, Some(spec)));
    let field = field.trim();
    if field.is_empty() {
        return Err("names no field; write `{field}`".into());
    }
    let words: Vec<_> = spec.iter().flat_map(|spec| spec.split(',')).map(str::trim).collect();
    let (format, descending) = match words[..] {
        [] => (Format::Default, false),
        ["desc"] => (Format::Default, true),
        [format] => (Format::parse(format)?, false),
        [format, "desc"] if format != "desc" => (Format::parse(format)?, true),
        _ => return Err("takes one format and then `desc`, as in `{n:010,desc}`".into()),
    };
    if descending && (format.is_sharded() || matches!(format, Format::Raw | Format::Plain)) {
        return Err("cannot be reversed: `desc` is for a padded integer or a time; remove it".into());
    }
    let field = field.strip_prefix("r#").unwrap_or(field).to_owned();
    Ok(Placeholder { field, written: format!("{{{inside}}}"), format, descending, tail: String::new() })
}

/// The rules on neighbours that the formats alone decide.
fn check_order(parts: &[Placeholder<String>]) -> Result<(), String> {
    for (part, next) in parts.iter().zip(parts.iter().skip(1)) {
        let (this, next) = (&part.written, &next.written);
        if part.format == Format::Raw {
            return Err(format!(
                "`{this}` may hold separators, so `{next}` cannot follow it; put it last, or remove `raw`"
            ));
        }
        if part.tail.is_empty() && (part.format == Format::Plain || part.format.is_sharded()) {
            return Err(format!(
                "`{this}` has no fixed width, so it runs into `{next}`; put the separator between them"
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_formats_and_braces_are_told_apart() {
        let (head, parts) = parse("{{é}}#{r#type}#{n:signed10, desc}}}{at:desc}").unwrap();
        let parts: Vec<_> =
            parts.iter().map(|part| (&*part.field, part.format, part.descending, &*part.tail)).collect();
        assert_eq!(head, "{é}#");
        assert_eq!(
            parts,
            [
                ("type", Format::Default, false, "#"),
                ("n", Format::Signed(10), true, "}"),
                ("at", Format::Default, true, "")
            ]
        );
    }

    #[test]
    fn widths_and_shard_counts_have_limits() {
        for format in ["01", "039", "signed2", "signed38", "hash2", "hash256", "shard2", "shard256"] {
            assert!(Format::parse(format).is_ok(), "{format}");
        }
        for format in ["", "0", "00", "040", "0300", "10", "signed", "signed1", "signed39", "hash1", "shard257", "0+5"]
        {
            assert!(Format::parse(format).is_err(), "{format}");
        }
    }
}
