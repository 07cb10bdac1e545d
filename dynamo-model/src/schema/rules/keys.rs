//! An entity's templates, each paired with the key attribute that it fills.

use super::message::Message;
use super::text::same;
use crate::schema::{
    EntityDef, EntityIndex, FieldDef, Format, IndexDef, KeyAttribute, KeyType, PartDef, Role, TableDef, Template,
};

/// More keys than DynamoDB's 25 indexes can have.
pub(super) const MOST_KEYS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub(super) attribute: &'a KeyAttribute,
    pub(super) template: &'a Template,
    /// `None` for the primary key.
    pub(super) index: Option<&'a EntityIndex>,
    pub(super) sort: bool,
}

/// Room for the keys of one entity.
pub(super) struct Keys<'a> {
    all: [Key<'a>; MOST_KEYS],
    length: usize,
}

impl<'a> Keys<'a> {
    pub(super) const EMPTY: Self = {
        let attribute = &KeyAttribute { name: "", kind: KeyType::Text };
        let template = &Template { text: "", head: "", parts: &[] };
        Self { all: [Key { attribute, template, index: None, sort: false }; MOST_KEYS], length: 0 }
    };

    /// The primary key, then the keys of each index. Templates that have no attribute are left out.
    pub(super) const fn of(&mut self, table: &'a TableDef, entity: &'a EntityDef) -> &[Key<'a>] {
        self.push(Key { attribute: &table.pk, template: &entity.pk, index: None, sort: false });
        if let (Some(attribute), Some(template)) = (&table.sk, &entity.sk) {
            self.push(Key { attribute, template, index: None, sort: true });
        }
        each!(index in entity.indexes => {
            if let Some(def) = table_index(table, index.name) {
                self.extend(def.pk, index.pk, index, false);
                self.extend(def.sk, index.sk, index, true);
            }
        });
        self.all.split_at(self.length).0
    }

    const fn extend(
        &mut self,
        attributes: &'a [KeyAttribute],
        mut templates: &'a [Template],
        index: &'a EntityIndex,
        sort: bool,
    ) {
        each!(attribute in attributes => {
            let [template, rest @ ..] = templates else { return };
            templates = rest;
            self.push(Key { attribute, template, index: Some(index), sort });
        });
    }

    const fn push(&mut self, key: Key<'a>) {
        if self.length < MOST_KEYS {
            self.all[self.length] = key;
            self.length += 1;
        }
    }
}

impl Key<'_> {
    /// Whether the value of `field` can be read from this key. A hash does not give it back.
    pub(super) const fn spells(&self, field: usize) -> bool {
        each!(part in self.template.parts => {
            if part.field == field && !matches!(part.format, Format::Hash(_)) {
                return true;
            }
        });
        false
    }

    /// A field that can keep this key from being written while `field` has a value.
    pub(super) const fn switch(&self, entity: &EntityDef, field: usize) -> Option<usize> {
        let Some(index) = self.index else { return None };
        if index.when.is_some() {
            return index.when;
        }
        each!(templates in &[index.pk, index.sk] => {
            each!(template in templates => {
                each!(part in template.parts => {
                    if part.field != field && is_optional(&entity.fields[part.field]) {
                        return Some(part.field);
                    }
                });
            });
        });
        None
    }
}

/// The first key that fills `attribute`.
pub(super) const fn key_on<'k, 'a>(keys: &'k [Key<'a>], attribute: &str) -> Option<&'k Key<'a>> {
    each!(key in keys => {
        if same(key.attribute.name, attribute) {
            return Some(key);
        }
    });
    None
}

pub(super) const fn table_index(table: &TableDef, name: &str) -> Option<&'static IndexDef> {
    each!(index in table.indexes => {
        if same(index.name, name) {
            return Some(index);
        }
    });
    None
}

pub(super) const fn index_names(table: &TableDef) -> Message {
    let mut names = Message::new("", &[]);
    each!(index in table.indexes => { names.list(index.name) });
    names
}

/// The entity's keys on the named index.
pub(super) const fn declared(entity: &EntityDef, name: &str) -> Option<&'static EntityIndex> {
    each!(index in entity.indexes => {
        if same(index.name, name) {
            return Some(index);
        }
    });
    None
}

pub(super) const fn is_table_key(table: &TableDef, name: &str) -> bool {
    same(table.pk.name, name) || matches!(&table.sk, Some(sk) if same(sk.name, name))
}

/// The key attribute of `index` that has this name.
pub(super) const fn index_key(index: &IndexDef, name: &str) -> Option<&'static KeyAttribute> {
    each!(attributes in &[index.pk, index.sk] => {
        each!(attribute in *attributes => {
            if same(attribute.name, name) {
                return Some(attribute);
            }
        });
    });
    None
}

/// The first key attribute of the table or of an index that has this name.
pub(super) const fn any_key<'a>(table: &'a TableDef, name: &str) -> Option<&'a KeyAttribute> {
    if same(table.pk.name, name) {
        return Some(&table.pk);
    }
    if let Some(sk) = &table.sk
        && same(sk.name, name)
    {
        return Some(sk);
    }
    each!(index in table.indexes => {
        if let Some(attribute) = index_key(index, name) {
            return Some(attribute);
        }
    });
    None
}

/// The attribute that `field` is written to, if it has one.
pub(super) const fn attribute_of(table: &TableDef, field: &FieldDef) -> Option<&'static str> {
    match field.role {
        _ if !field.has_attribute() => None,
        Role::Ttl => table.ttl,
        _ => Some(field.attribute),
    }
}

pub(super) const fn is_optional(field: &FieldDef) -> bool {
    matches!(field.part, Some(PartDef { optional: true, .. }))
}

/// The type's name in a message.
pub(super) const fn type_word(kind: KeyType) -> &'static str {
    match kind {
        KeyType::Text => "string",
        KeyType::Number => "number",
        KeyType::Binary => "binary",
    }
}

/// The option that declares an index.
pub(super) const fn index_word(global: bool) -> &'static str {
    if global { "gsi" } else { "lsi" }
}
