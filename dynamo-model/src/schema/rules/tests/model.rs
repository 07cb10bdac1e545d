//! Short ways to write schema data, and to see what a check says.

use std::panic::{UnwindSafe, catch_unwind};

use crate::schema::rules::check_entity;
use crate::schema::{
    Billing, EntityDef, EntityIndex, FieldDef, Format, IndexDef, KeyAttribute, KeyType, MarkerDef, PartDef,
    Placeholder, Projected, Shape, Stored, TableDef, Template, TimeSpelling,
};

pub(super) const U64: Shape = Shape::Integer { min: 0, max: u64::MAX as u128 };
pub(super) const I64: Shape = Shape::Integer { min: i64::MIN as i128, max: i64::MAX as u128 };

pub(super) const fn words(words: &'static [&'static str]) -> Shape {
    Shape::Words { words, aliases: &[] }
}

/// `N:name` is a number and `B:name` binary.
pub(super) fn attribute(name: &'static str) -> KeyAttribute {
    match name.split_once(':') {
        Some(("N", name)) => KeyAttribute { name, kind: KeyType::Number },
        Some((_, name)) => KeyAttribute { name, kind: KeyType::Binary },
        None => KeyAttribute { name, kind: KeyType::Text },
    }
}

pub(super) fn gsi(name: &'static str, pk: &'static str, sk: &'static str) -> IndexDef {
    let (pk, sk) = (vec![attribute(pk)].leak(), vec![attribute(sk)].leak());
    IndexDef { name, global: true, pk, sk, projected: Projected::All }
}

pub(super) fn table(indexes: &[IndexDef]) -> TableDef {
    TableDef {
        rust_name: "Shop",
        name: "shop",
        pk: attribute("PK"),
        sk: Some(attribute("SK")),
        indexes: indexes.to_vec().leak(),
        separator: b'#',
        type_attribute: None,
        ttl: None,
        partial: false,
        stream: None,
        billing: Billing::OnDemand,
    }
}

/// A stored field, which is optional if its name ends in `?`.
pub(super) fn field(name: &'static str, shape: Shape) -> FieldDef {
    let part = PartDef { shape, optional: name.ends_with('?') };
    let name = name.trim_end_matches('?');
    FieldDef { part: Some(part), ..FieldDef::new(name, "T", name, Stored::Scalar(part)) }
}

/// An entity with a field of each common shape.
pub(super) fn entity(name: &'static str, pk: &'static str, sk: &'static str) -> EntityDef {
    let fields = vec![
        field("id", Shape::Text),
        field("text", Shape::Text),
        field("note?", Shape::Text),
        field("n", U64),
        field("i", I64),
        field("at", Shape::Instant),
        field("on", Shape::Bool),
        field("open", Shape::Bool),
        field("uuid", Shape::Uuid),
        field("ulid", Shape::Ulid),
        field("bytes", Shape::Bytes),
        field("status", words(&["ACTIVE", "SAVED"])),
    ];
    with_fields(name, fields, pk, sk)
}

pub(super) fn with_fields(name: &'static str, fields: Vec<FieldDef>, pk: &'static str, sk: &'static str) -> EntityDef {
    let fields = fields.leak();
    let (pk, sk) = (template(pk, fields), (!sk.is_empty()).then(|| template(sk, fields)));
    EntityDef { name, type_name: None, shared_keys: false, pk, sk, indexes: &[], fields, markers: &[] }
}

fn position(fields: &[FieldDef], name: &str) -> usize {
    fields.iter().position(|field| field.name == name).unwrap()
}

fn template(text: &'static str, fields: &[FieldDef]) -> Template {
    let mut pieces = text.split('{');
    let head = pieces.next().unwrap();
    let parts = pieces.map(|piece| {
        let (inside, tail) = piece.split_once('}').unwrap();
        let (name, options) = inside.split_once(':').unwrap_or((inside, ""));
        let format = match options.trim_end_matches("desc").trim_end_matches(',') {
            "" => Format::Default,
            "raw" => Format::Raw,
            "plain" => Format::Plain,
            "hash2" => Format::Hash(2),
            "signed2" => Format::Signed(2),
            "date" => Format::Time(TimeSpelling::Date),
            "seconds" => Format::Time(TimeSpelling::Seconds),
            "epoch_millis" => Format::Time(TimeSpelling::EpochMillis),
            width => Format::Padded(width.parse().unwrap()),
        };
        Placeholder { field: position(fields, name), format, descending: options.ends_with("desc"), tail }
    });
    Template { text, head, parts: parts.collect::<Vec<_>>().leak() }
}

impl EntityDef {
    pub(super) fn position(&self, field: &str) -> usize {
        position(self.fields, field)
    }

    /// Adds a GSI whose method has the name of the index.
    pub(super) fn on(self, name: &'static str, pk: &'static str, sk: &'static str) -> Self {
        let [pk, sk] = [pk, sk].map(|text| &*vec![template(text, self.fields)].leak());
        let index = EntityIndex { method: name, name, global: true, pk, sk, when: None };
        Self { indexes: [self.indexes, &[index]].concat().leak(), ..self }
    }

    /// Gives the last index a `when`.
    pub(super) fn when(self, field: &str) -> Self {
        self.edit_index(|index| index.when = Some(self.position(field)))
    }

    pub(super) fn edit_index(self, change: impl FnOnce(&mut EntityIndex)) -> Self {
        let indexes = self.indexes.to_vec().leak();
        change(indexes.last_mut().unwrap());
        Self { indexes, ..self }
    }

    pub(super) fn edit(self, field: &str, change: impl FnOnce(&mut FieldDef)) -> Self {
        let fields = self.fields.to_vec().leak();
        change(&mut fields[self.position(field)]);
        Self { fields, ..self }
    }

    pub(super) fn key_only(self, field: &str) -> Self {
        self.edit(field, |field| field.stored = Stored::KeyOnly)
    }

    pub(super) fn rename(self, field: &str, attribute: &'static str) -> Self {
        self.edit(field, |field| field.attribute = attribute)
    }

    pub(super) fn unique(self, pk: &'static str) -> Self {
        let pk = template(pk, self.fields);
        let marker = MarkerDef { field: pk.parts[0].field, pk, sk: None };
        Self { markers: [self.markers, &[marker]].concat().leak(), ..self }
    }
}

/// What a check panics with.
pub(super) fn said(check: impl FnOnce() + UnwindSafe) -> Option<String> {
    catch_unwind(check).err().map(|payload| *payload.downcast::<String>().unwrap())
}

/// What the check of each entity says.
pub(super) fn verdicts<const N: usize>(table: &TableDef, entities: [EntityDef; N]) -> [Option<String>; N] {
    std::array::from_fn(|position| said(|| check_entity(table, &entities.each_ref(), position)))
}

#[track_caller]
pub(super) fn says(message: Option<String>, words: &str) {
    assert!(message.as_ref().is_some_and(|message| message.contains(words)), "{message:?} lacks {words:?}");
}

#[track_caller]
pub(super) fn accepts(table: &TableDef, entity: EntityDef) {
    assert_eq!(verdicts(table, [entity]), [None]);
}

#[track_caller]
pub(super) fn refuses(table: &TableDef, entity: EntityDef, words: &str) {
    let [message] = verdicts(table, [entity]);
    says(message, words);
}
