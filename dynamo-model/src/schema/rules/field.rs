//! What a field's options ask of its type, and whether a `key_only` field can always be read back.

use super::keys::Key;
use super::message::Verdict;
use super::text::same;
use crate::schema::{EntityDef, FieldDef, PartDef, Role, Shape, Stored, TableDef, TimeSpelling};

pub(super) const fn check(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>]) -> Verdict {
    let mut position = 0;
    each!(field in entity.fields => {
        if let Some(time) = field.time {
            check!(check_time(entity, field, time));
        }
        match field.role {
            Role::Version => check!(check_version(entity, field)),
            Role::CreatedAt => check!(check_stamp(entity, field, "created_at")),
            Role::UpdatedAt => check!(check_stamp(entity, field, "updated_at")),
            Role::Ttl => check!(check_ttl(table, entity, field)),
            Role::Plain | Role::Parent | Role::Computed(_) => {}
        }
        // A computed value is worked out again from its inputs, so it cannot be lost.
        if let Stored::KeyOnly = field.stored
            && !matches!(field.role, Role::Computed(_))
        {
            check!(check_kept(entity, position, keys));
        }
        position += 1;
    });
    Ok(())
}

const fn check_time(entity: &EntityDef, field: &FieldDef, time: TimeSpelling) -> Verdict {
    match (&field.stored, &field.part) {
        (Stored::Scalar(PartDef { shape, .. }) | Stored::Set(shape), _)
        | (Stored::KeyOnly, Some(PartDef { shape, .. }))
            if shape.is_time() =>
        {
            Ok(())
        }
        _ => refuse!(
            "`{}.{}` (`{}`) says `time = \"{}\"`, which is only for a time or a set of times with no `with` functions",
            "remove `time`",
            entity.name,
            field.name,
            field.rust_type,
            time.name(),
        ),
    }
}

const fn check_version(entity: &EntityDef, field: &FieldDef) -> Verdict {
    if !matches!(field.part, Some(PartDef { shape: Shape::Integer { .. }, optional: false })) {
        refuse!(
            "`{}.{}` (`{}`) says `version`, and a version is an integer that every item has",
            "make it a `u64`; an item that lacks the attribute reads as 0",
            entity.name,
            field.name,
            field.rust_type,
        );
    }
    check_native(entity, field, "version")
}

const fn check_stamp(entity: &EntityDef, field: &FieldDef, option: &str) -> Verdict {
    match &field.part {
        Some(PartDef { shape, .. }) if shape.is_time() || matches!(shape, Shape::Integer { .. }) => Ok(()),
        _ => refuse!(
            "`{}.{}` (`{}`) says `{}`, but it cannot hold a time",
            "make it a time, or an integer for epoch seconds",
            entity.name,
            field.name,
            field.rust_type,
            option,
        ),
    }
}

const fn check_ttl(table: &TableDef, entity: &EntityDef, field: &FieldDef) -> Verdict {
    let Some(attribute) = table.ttl else {
        refuse!(
            "`{}.{}` says `ttl`, but table `{}` names no TTL attribute",
            "add `ttl = \"..\"` to the table",
            entity.name,
            field.name,
            table.rust_name,
        )
    };
    if !matches!(field.part, Some(PartDef { shape: Shape::Instant | Shape::Integer { .. }, .. })) {
        refuse!(
            "`{}.{}` (`{}`) says `ttl`, and an expiry is one moment",
            "make it a timestamp, or an integer for epoch seconds",
            entity.name,
            field.name,
            field.rust_type,
        );
    }
    if let Some(time) = field.time
        && !matches!(time, TimeSpelling::EpochSeconds)
    {
        refuse!(
            "`{}.{}` says `time = \"{}\"`, but DynamoDB reads a TTL as epoch seconds",
            "remove `time`",
            entity.name,
            field.name,
            time.name(),
        );
    }
    check!(check_native(entity, field, "ttl"));
    if !field.attribute.is_empty() && !same(field.attribute, attribute) {
        refuse!(
            "`{}.{}` says `ttl` and is renamed to `{}`, but the TTL attribute of table `{}` is `{}`",
            "remove `rename`; a `ttl` field takes its name from the table",
            entity.name,
            field.name,
            field.attribute,
            table.rust_name,
            attribute,
        );
    }
    Ok(())
}

/// DynamoDB itself works on a version or a TTL, so the attribute must be known to be a number.
const fn check_native(entity: &EntityDef, field: &FieldDef, option: &str) -> Verdict {
    let fix = match field.stored {
        Stored::Scalar(_) => return Ok(()),
        Stored::KeyOnly => "remove `key_only`",
        Stored::Custom => "remove its `with` functions",
        _ => "implement `Scalar` for its type",
    };
    refuse!("`{}.{}` says `{}`, so it must be stored as a plain number", "{}", entity.name, field.name, option, fix)
}

/// One key must hold the field whatever the other fields are. Two indexes that share an attribute both have its
/// template, so it is enough to look at each index by itself.
const fn check_kept(entity: &EntityDef, position: usize, keys: &[Key<'_>]) -> Verdict {
    let mut lost = None;
    each!(key in keys => {
        if key.spells(position) {
            match (key.index, key.switch(entity, position)) {
                (Some(index), Some(switch)) => lost = Some((index, switch)),
                _ => return Ok(()),
            }
        }
    });
    let field = entity.fields[position].name;
    let Some((index, switch)) = lost else {
        refuse!(
            "`{}.{}` is `key_only`, but no key of the item spells it out, so it would be lost",
            "remove `key_only`, or put `{{}}` in a key",
            entity.name,
            field,
            field,
        )
    };
    refuse!(
        "`{}.{}` is `key_only` and could be lost: index `{}` holds it, but is not written while `{}` is {}",
        "remove `key_only`, so that the field has an attribute of its own",
        entity.name,
        field,
        index.name,
        entity.fields[switch].name,
        if index.when.is_some() { "false" } else { "`None`" },
    )
}
