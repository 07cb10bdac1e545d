//! An entity must be in just the indexes that it declares, just when it says so.

use super::keys::{Key, attribute_of, declared, index_names, index_word, is_table_key, table_index};
use super::message::{Message, Verdict};
use super::projection::projects;
use super::text::{is, same};
use crate::schema::{EntityDef, EntityIndex, IndexDef, KeyAttribute, PartDef, Role, Shape, TableDef, Template};

/// Checks each `gsi` and `lsi` of the entity against the table's.
pub(super) const fn check_declarations(table: &TableDef, entity: &EntityDef) -> Verdict {
    each!(index in entity.indexes => {
        let Some(def) = table_index(table, index.name) else {
            refuse!(
                "`{}`: table `{}` has no index `{}`",
                "declare it on the table, or name one that it has: {}",
                entity.name, table.rust_name, index.name, index_names(table).or_none(),
            )
        };
        if def.global != index.global {
            refuse!(
                "`{}` declares `{}` with `{}(..)`, but table `{}` declares it with `{}(..)`",
                "use the same in both",
                entity.name, index.name, index_word(index.global), table.rust_name, index_word(def.global),
            );
        }
        if let Some(first) = declared(entity, index.name)
            && !same(first.method, index.method)
        {
            refuse!(
                "`{}` declares index `{}` as both `{}` and `{}`, but an item has one key on an index",
                "remove one of them",
                entity.name, index.name, first.method, index.method,
            );
        }
        check!(check_count(entity, index, "pk", def.pk, index.pk));
        check!(check_count(entity, index, "sk", def.sk, index.sk));
        if let Some(when) = index.when
            && !matches!(entity.fields[when].part, Some(PartDef { shape: Shape::Bool, optional: false }))
        {
            refuse!(
                "`{}.{}` (`{}`) is the `when` of index `{}`, so it must be a `bool`",
                "name a `bool` field, or a `computed(..)` one",
                entity.name, entity.fields[when].name, entity.fields[when].rust_type, index.name,
            );
        }
    });
    Ok(())
}

const fn check_count(
    entity: &EntityDef,
    index: &EntityIndex,
    option: &str,
    attributes: &[KeyAttribute],
    templates: &[Template],
) -> Verdict {
    if attributes.len() == templates.len() {
        return Ok(());
    }
    let mut names = Message::new("", &[]);
    each!(attribute in attributes => { names.list(attribute.name) });
    refuse!(
        "`{}` gives index `{}` {} `{}` template{}, but the table declares {}",
        "give one template for each `{}` attribute of the index: {}",
        entity.name,
        index.name,
        Message::number(templates.len()).as_str(),
        option,
        if templates.len() == 1 { "" } else { "s" },
        Message::number(attributes.len()).as_str(),
        option,
        names.or_none(),
    )
}

/// A child that its tree's index left out would be missing from every walk.
pub(super) const fn check_tree(entity: &EntityDef, index: &EntityIndex) -> Verdict {
    each!(template in index.sk => {
        each!(part in template.parts => {
            let field = &entity.fields[part.field];
            if matches!(field.part, Some(PartDef { optional: true, .. })) && !matches!(field.role, Role::Parent) {
                refuse!(
                    "a tree needs every child in `{}`, but an item is left out of it while `{}.{}` is `None`",
                    "sort the index by fields that are no `Option`",
                    index.method, entity.name, field.name,
                );
            }
        });
    });
    Ok(())
}

/// DynamoDB puts an item in every index whose key attributes it has, whatever wrote them.
pub(super) const fn check_membership(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>]) -> Verdict {
    each!(def in table.indexes => {
        let Some(index) = declared(entity, def.name) else {
            if fills(table, entity, keys, def, None) && !has_only_table_keys(table, def) {
                refuse!(
                    "`{}` writes every key attribute of index `{}` ({}), so it is in an index that it does not declare",
                    "add `{}(.., name = \"{}\", ..)` to the entity, or rename a field that is stored there",
                    entity.name, def.name, key_names(def).as_str(), index_word(def.global), def.name,
                );
            }
            continue;
        };
        if let Some(when) = index.when
            && fills(table, entity, keys, def, index.when)
        {
            refuse!(
                "`{}` would stay in index `{}` while `{}` is false: fields or other keys write all of {} anyway",
                "give the index a key attribute that nothing else writes, or remove `when`",
                entity.name, def.name, entity.fields[when].name, key_names(def).as_str(),
            );
        }
        check!(check_projected(table, entity, def));
    });
    Ok(())
}

/// Whether one item can have every key attribute of `def` while the field `off` is false.
const fn fills(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>], def: &IndexDef, off: Option<usize>) -> bool {
    each!(attributes in &[def.pk, def.sk] => {
        each!(attribute in attributes => {
            if !writes(table, entity, keys, attribute.name, off) {
                return false;
            }
        });
    });
    true
}

const fn writes(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>], name: &str, off: Option<usize>) -> bool {
    each!(key in keys => {
        if same(key.attribute.name, name) {
            match (key.index, off) {
                (Some(EntityIndex { when: Some(when), .. }), Some(off)) if *when == off => {}
                _ => return true,
            }
        }
    });
    each!(field in entity.fields => {
        if is(attribute_of(table, field), name) {
            return true;
        }
    });
    false
}

/// Such an index holds every item of the table, which no entity can help.
const fn has_only_table_keys(table: &TableDef, def: &IndexDef) -> bool {
    each!(attributes in &[def.pk, def.sk] => {
        each!(attribute in attributes => {
            if !is_table_key(table, attribute.name) {
                return false;
            }
        });
    });
    true
}

const fn key_names(def: &IndexDef) -> Message {
    let mut names = Message::new("", &[]);
    each!(attribute in def.pk => { names.list(attribute.name) });
    each!(attribute in def.sk => { names.list(attribute.name) });
    names
}

/// Checks that a row of the index shows whether it has expired, and which entity it is.
const fn check_projected(table: &TableDef, entity: &EntityDef, def: &IndexDef) -> Verdict {
    let (attribute, need) = match (table.ttl, table.type_attribute) {
        (Some(ttl), _) if !projects(table, def, ttl) && expires(entity) => (ttl, "hide expired items"),
        (_, Some(kind)) if entity.shared_keys && !projects(table, def, kind) => {
            (kind, "tell it from the entities that share its keys")
        }
        _ => return Ok(()),
    };
    refuse!(
        "`{}` is in index `{}`, which does not project `{}`, so a query could not {}",
        "add `include(\"{}\")` to the index on table `{}`",
        entity.name,
        def.name,
        attribute,
        need,
        attribute,
        table.rust_name,
    )
}

const fn expires(entity: &EntityDef) -> bool {
    each!(field in entity.fields => {
        if let Role::Ttl = field.role {
            return true;
        }
    });
    false
}
