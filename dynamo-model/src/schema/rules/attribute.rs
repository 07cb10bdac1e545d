//! Fields whose attribute has another use: a key, the type attribute, the TTL or a marker's owner.

use super::keys::{Key, any_key, attribute_of, key_on, type_word};
use super::message::Verdict;
use super::text::{initial, is, is_among};
use crate::schema::{
    EntityDef, FieldDef, Format, KeyAttribute, MarkerDef, Placeholder, Role, Stored, TableDef, TimeSpelling,
};

/// A field under one of its names.
struct Named<'a> {
    entity: &'a EntityDef,
    position: usize,
    field: &'a FieldDef,
    name: &'a str,
}

pub(super) const fn check(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>]) -> Verdict {
    let reserved = reserved_initials(table);
    let mut position = 0;
    each!(field in entity.fields => {
        if let Some(name) = attribute_of(table, field) {
            if initial(name) & reserved != 0 {
                check!(Named { entity, position, field, name }.check(table, keys));
            }
            each!(name in field.aliases => { check!(Named { entity, position, field, name }.check(table, keys)) });
        }
        position += 1;
    });
    check_ttl_key(table, entity, keys)
}

/// The initials of the names that have another use, by which most fields pass without a comparison.
const fn reserved_initials(table: &TableDef) -> u128 {
    let mut initials = const { initial(MarkerDef::OWNER[0]) | initial(MarkerDef::OWNER[1]) } | initial(table.pk.name);
    if let Some(sk) = &table.sk {
        initials |= initial(sk.name);
    }
    each!(name in &[table.type_attribute, table.ttl] => {
        if let Some(name) = name {
            initials |= initial(name);
        }
    });
    each!(index in table.indexes => {
        each!(attribute in index.pk => { initials |= initial(attribute.name) });
        each!(attribute in index.sk => { initials |= initial(attribute.name) });
    });
    initials
}

/// A template can fill the TTL attribute too, where an index has it as a key.
const fn check_ttl_key(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>]) -> Verdict {
    let Some(name) = table.ttl else { return Ok(()) };
    let Some(key) = key_on(keys, name) else { return Ok(()) };
    if let [Placeholder { field, format: Format::Default | Format::Time(TimeSpelling::EpochSeconds), .. }] =
        key.template.parts
        && let Role::Ttl = entity.fields[*field].role
    {
        return Ok(());
    }
    refuse!(
        "`{}` writes the key \"{}\" to `{}`, the table's TTL attribute, from which DynamoDB expires its items",
        "make that key just a field that says `ttl`, with no format",
        entity.name,
        key.template.text,
        name,
    )
}

impl Named<'_> {
    const fn check(&self, table: &TableDef, keys: &[Key<'_>]) -> Verdict {
        let (usage, fix) = if is(table.type_attribute, self.name) {
            ("the table's type attribute", "rename or remove the field; the entity's `type_name` is written there")
        } else if is(table.ttl, self.name) && !matches!(self.field.role, Role::Ttl) {
            (
                "the table's TTL attribute, so DynamoDB would delete its items",
                "say `ttl` on the field if that is meant, or rename it",
            )
        } else if is_among(self.name, &MarkerDef::OWNER) {
            ("where `unique` markers name their owner", "rename the field")
        } else {
            return match any_key(table, self.name) {
                None => Ok(()),
                Some(attribute) => match key_on(keys, self.name) {
                    Some(key) => self.check_as_key(key),
                    None => self.check_type(attribute, None, "rename the field"),
                },
            };
        };
        refuse!("`{}.{}` is stored as `{}`, {}", "{}", self.entity.name, self.field.name, self.name, usage, fix)
    }

    /// The field and the key are written once, so they must be the same value in the same spelling.
    const fn check_as_key(&self, key: &Key<'_>) -> Verdict {
        let time = match key.template.parts {
            [Placeholder { field, format, descending: false, .. }]
                if *field == self.position
                    && key.template.is_bare()
                    && matches!(format, Format::Default | Format::Plain | Format::Time(_)) =>
            {
                if let Format::Time(time) = *format { Some(time) } else { None }
            }
            _ => refuse!(
                "`{}.{}` is stored as `{}`, but that attribute holds the key \"{}\", which is not just this field",
                "rename the field{}",
                self.entity.name,
                self.field.name,
                self.name,
                key.template.text,
                if key.spells(self.position) { ", or make it `key_only`" } else { "" },
            ),
        };
        if let (Some(in_key), Some(own)) = (time, self.field.time)
            && in_key as u8 != own as u8
        {
            refuse!(
                "`{}.{}` says `time = \"{}\"`, but it is stored as the key `{}`, which is spelled \"{}\"",
                "remove `time`; the field takes the key's spelling",
                self.entity.name,
                self.field.name,
                own.name(),
                self.name,
                key.template.text,
            );
        }
        self.check_type(key.attribute, time, "make the field `key_only`")
    }

    /// DynamoDB refuses an item in which any key attribute has the wrong type.
    const fn check_type(&self, key: &KeyAttribute, time: Option<TimeSpelling>, way_out: &str) -> Verdict {
        let (problem, fix) = match &self.field.stored {
            Stored::Scalar(part) => {
                let time = match (time, self.field.time, self.field.role) {
                    (Some(time), ..) | (_, Some(time), _) => time,
                    (_, _, Role::Ttl) => TimeSpelling::EpochSeconds,
                    _ => part.shape.default_time(),
                };
                match part.shape.attribute_type(time) {
                    Some(kind) if kind as u8 == key.kind as u8 => return Ok(()),
                    _ => ("it is written as another type", "give the field and the key one type"),
                }
            }
            Stored::Set(_) => ("it is a set", "store one value"),
            Stored::Custom => ("its `with` functions could write anything", "remove them"),
            _ if self.field.part.is_some() => ("serde could write anything for it", "add `impl Scalar` for its type"),
            _ => ("serde could write anything for it", "derive `KeyPart` for its type"),
        };
        refuse!(
            "`{}.{}` (`{}`) is stored as `{}`, which is a {} key, but {}",
            "{}, or {}",
            self.entity.name,
            self.field.name,
            self.field.rust_type,
            self.name,
            type_word(key.kind),
            problem,
            fix,
            way_out,
        )
    }
}
