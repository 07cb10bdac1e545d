//! Rules on the options of an entity's fields.

use proc_macro2::Ident;
use quote::ToTokens;

use crate::ast::field::{Field, Storage};
use crate::attr::field::FieldOptions;
use crate::attr::serde::SerdeField;
use crate::errors::{Errors, repeats};

/// Reports options of one field that contradict each other. `merged` holds those that serde has too.
pub fn options(field: &Ident, own: &FieldOptions, merged: &SerdeField, errors: &Errors) {
    // Each option that is present, with the tokens to underline.
    let mut given: Vec<(String, &dyn ToTokens)> = Vec::new();
    given.extend(own.rename.iter().map(|name| ("rename".into(), name as _)));
    given.extend(own.aliases.iter().map(|name| ("alias".into(), name as _)));
    given.extend(own.default.iter().map(|(name, _)| ("default".into(), name as _)));
    given.extend(own.time.iter().map(|time| ("time".into(), &time.written as _)));
    given.extend(own.unique.iter().map(|unique| ("unique".into(), &unique.pk as _)));
    let flags = own.roles.iter().map(|role| &role.0).chain(&own.flatten).chain(&own.skip);
    given.extend(flags.map(|flag| (flag.to_string(), flag as _)));

    let (state, allowed): (_, &[&str]) = if own.key_only.is_some() {
        ("`key_only`", &["time", "unique"])
    } else if merged.skip {
        ("skipped", &["skip", "default"])
    } else if merged.flatten {
        given.extend(merged.skip_if.iter().map(|path| ("skip_serializing_if".into(), path as _)));
        let custom = merged.codec.serialize.iter().chain(&merged.codec.deserialize).take(1);
        given.extend(custom.map(|path| ("with".into(), path as _)));
        ("flattened", &["flatten"])
    } else {
        return roles(field, own, merged, errors);
    };
    for (option, tokens) in given.iter().filter(|(option, _)| !allowed.contains(&option.as_str())) {
        errors.at(
            tokens,
            format!("`{field}` is {state}, so it has no attribute for `{option}` to act on; remove one of the two"),
        );
    }
}

fn roles(field: &Ident, own: &FieldOptions, merged: &SerdeField, errors: &Errors) {
    let Some(((name, role), others)) = own.roles.split_first() else { return };
    for (other, _) in others {
        errors.at(other, format!("`{field}` cannot be both `{name}` and `{other}`; use two fields"));
    }
    if merged.codec.is_custom() {
        errors.at(
            name,
            format!(
                "the library reads and writes a `{name}` field itself; remove serde's `with` functions from `{field}`"
            ),
        );
    }
    if let Some(path) = merged.skip_if.as_ref().filter(|_| role.is_stamped()) {
        errors.at(path, format!("a `{name}` field is always stored; remove `skip_serializing_if` from `{field}`"));
    }
}

/// Reports fields that claim the same role or attribute.
pub fn across(fields: &[Field], errors: &Errors) {
    let roles: Vec<_> = fields.iter().filter_map(|field| Some((&field.ident, field.role.as_ref()?))).collect();
    for ((first, _), (second, (name, _))) in repeats(&roles, |(_, role)| role.1) {
        errors.at(name, format!("`{first}` and `{second}` are both `{name}`; an entity has one such field"));
    }

    let stored = fields.iter().filter(|field| field.storage == Storage::Attribute);
    let names = stored.flat_map(|field| {
        let own = (!field.takes_table_ttl()).then_some(&field.attribute);
        own.into_iter().chain(&field.aliases).map(|name| (&field.ident, name))
    });
    let (empty, names): (Vec<_>, Vec<_>) = names.partition(|(_, name)| name.value().is_empty());
    for (field, name) in empty {
        errors.at(name, format!("an attribute's name cannot be empty; give `{field}` one"));
    }
    for ((first, _), (second, name)) in repeats(&names, |(_, name)| name.value()) {
        if first != second {
            errors.at(name, format!("`{first}` and `{second}` both use the attribute `{}`; rename one", name.value()));
        }
    }
}
