//! No two kinds of item may have one primary key, or one type name.
//!
//! An entity is compared with those that the table lists before it, so each pair is compared and reported once.

use super::check_alone;
use super::message::{Message, Verdict};
use super::overlap::{literals_differ, share_a_key};
use super::template::Bound;
use super::text::{same, start_apart};
use crate::schema::{EntityDef, MarkerDef, TableDef, Template};

/// The items of an entity, or its markers for one field.
struct Kind<'a> {
    entity: &'a EntityDef,
    marker: Option<&'a MarkerDef>,
    pk: &'a Template,
    /// Unused if the table has no sort key.
    sk: &'a Template,
}

pub(super) const fn check(table: &TableDef, entity: &EntityDef, earlier: &[&EntityDef]) -> Verdict {
    let items = Kind::of(entity, None);
    check!(items.check_against(table, earlier));
    let mut markers = entity.markers;
    while let [before @ .., marker] = markers {
        markers = before;
        let kind = Kind::of(entity, Some(marker));
        check!(kind.check_pair(table, &items));
        each!(other in before => { check!(kind.check_pair(table, &Kind::of(entity, Some(other)))) });
        check!(kind.check_against(table, earlier));
    }
    check_type_name(table, entity, earlier)
}

const fn check_type_name(table: &TableDef, entity: &EntityDef, earlier: &[&EntityDef]) -> Verdict {
    let Some(name) = entity.type_name else { return Ok(()) };
    each!(other in earlier => {
        if let Some(taken) = other.type_name
            && same(name, taken)
            && check_alone(table, other).is_ok()
        {
            refuse!(
                "`{}` and `{}` both say `type_name = \"{}\"`, so it does not tell their items apart",
                "give each entity a name of its own",
                entity.name, other.name, name,
            );
        }
    });
    Ok(())
}

impl<'a> Kind<'a> {
    const fn of(entity: &'a EntityDef, marker: Option<&'a MarkerDef>) -> Self {
        let (pk, sk) = match marker {
            Some(marker) => (&marker.pk, &marker.sk),
            None => (&entity.pk, &entity.sk),
        };
        Self { entity, marker, pk, sk: if let Some(sk) = sk { sk } else { pk } }
    }

    /// This loop runs for every pair of entities, and nearly all of them part at the first literal of a key.
    const fn check_against(&self, table: &TableDef, earlier: &[&EntityDef]) -> Verdict {
        let pk = self.pk.head.as_bytes();
        let sk = self.sk.head.as_bytes();
        each!(other in earlier => {
            if !start_apart(pk, other.pk.head.as_bytes())
                && !matches!(&other.sk, Some(theirs) if start_apart(sk, theirs.head.as_bytes()))
            {
                check!(self.check_pair(table, &Kind::of(other, None)));
            }
            each!(marker in other.markers => {
                if !start_apart(pk, marker.pk.head.as_bytes()) {
                    check!(self.check_pair(table, &Kind::of(other, Some(marker))));
                }
            });
        });
        Ok(())
    }

    const fn check_pair(&self, table: &TableDef, other: &Kind<'_>) -> Verdict {
        let entities = matches!((self.marker, other.marker), (None, None));
        if entities && self.entity.shared_keys && other.entity.shared_keys
            || !self.overlaps(table, other)
            || check_alone(table, other.entity).is_err()
        {
            return Ok(());
        }
        refuse!(
            "{} and {} can have the same primary key, so one could overwrite the other\n  {}\n  {}",
            "give one of them a literal that the other cannot spell{}",
            self.name().as_str(),
            other.name().as_str(),
            self.keys(table).as_str(),
            other.keys(table).as_str(),
            match table.type_attribute {
                _ if !entities => "",
                Some(_) => ", or say `shared_keys` on both",
                None => ", or give the table a `type_attribute` and say `shared_keys` on both",
            },
        )
    }

    const fn overlaps(&self, table: &TableDef, other: &Kind<'_>) -> bool {
        let separator = table.separator;
        let our_pk = Bound { entity: self.entity, template: self.pk, attribute: &table.pk };
        let their_pk = Bound { entity: other.entity, template: other.pk, attribute: &table.pk };
        if literals_differ(&our_pk, &their_pk, separator) {
            return false;
        }
        if let Some(attribute) = &table.sk {
            let ours = Bound { entity: self.entity, template: self.sk, attribute };
            let theirs = Bound { entity: other.entity, template: other.sk, attribute };
            if literals_differ(&ours, &theirs, separator) || !share_a_key(&ours, &theirs, separator) {
                return false;
            }
        }
        share_a_key(&our_pk, &their_pk, separator)
    }

    const fn name(&self) -> Message {
        match self.marker {
            Some(marker) => Message::new(
                "the `unique` marker of `{}.{}`",
                &[self.entity.name, self.entity.fields[marker.field].name],
            ),
            None => Message::new("`{}`", &[self.entity.name]),
        }
    }

    const fn keys(&self, table: &TableDef) -> Message {
        let text = if table.sk.is_some() { "{}: pk = \"{}\", sk = \"{}\"" } else { "{}: pk = \"{}\"" };
        Message::new(text, &[self.name().as_str(), self.pk.text, self.sk.text])
    }
}
