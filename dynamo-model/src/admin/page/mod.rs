//! The schema as one HTML page, with no script and nothing to fetch.

mod html;
mod patterns;
mod samples;

use html::Html;

use super::Schema;
use super::snapshot::is_required;
use super::structure::{Index, Key};
use crate::key::Pattern;
use crate::model::Model;
use crate::schema::{FieldDefault, Role, Stored};

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n",
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n<style>\n",
    include_str!("style.css"),
    "</style>\n",
);

/// The table, or one of its indexes.
struct Place<'a> {
    key: &'a Key,
    index: Option<&'a Index>,
}

fn places(schema: &Schema) -> impl Iterator<Item = Place<'_>> {
    let indexes = schema.table.indexes.iter().map(|index| Place { key: &index.key, index: Some(index) });
    std::iter::once(Place { key: &schema.table.key, index: None }).chain(indexes)
}

impl Place<'_> {
    fn title(&self, html: &mut Html) {
        let Some(index) = self.index else { return html.text("Table") };
        html.text(&index.name);
        html.leaf("span class=note", format!("{}, {}", index.kind(), index.projection));
    }
}

pub(super) fn render(schema: &Schema) -> String {
    let mut html = Html::default();
    html.markup(HEAD);
    html.leaf("title", &schema.table.name);
    html.element("header", |html| header(html, schema));
    html.element("main", |html| {
        html.element("section id=keys", |html| {
            html.leaf("h2", "Keys");
            keys(html, schema);
        });
        if !schema.samples.is_empty() {
            html.element("section id=items", |html| {
                html.leaf("h2", "Sample items");
                samples::section(html, schema);
            });
        }
        for (position, model) in schema.models.iter().enumerate() {
            html.numbered("section id=entity-{}", position, |html| {
                html.element("h2", |html| html.badge(position, model.def.name));
                html.leaf("h3", "Access patterns");
                access_patterns(html, model);
                html.leaf("h3", "Fields");
                fields(html, model);
            });
        }
    });
    html.0 + "\n"
}

fn header(html: &mut Html, schema: &Schema) {
    let table = &schema.table;
    html.leaf("h1", &table.name);
    let facts = [
        ("Billing", Some(table.billing())),
        ("TTL", table.ttl.clone()),
        ("Stream", table.stream.clone()),
        ("Type attribute", schema.def.type_attribute.map(Into::into)),
        ("Other items", schema.def.partial.then(|| "not modelled".into())),
    ];
    html.element("dl", |html| {
        for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            html.leaf("dt", name);
            html.leaf("dd", value);
        }
    });
    html.element("nav", |html| {
        html.leaf("a href=#keys", "Keys");
        if !schema.samples.is_empty() {
            html.leaf("a href=#items", "Sample items");
        }
        for (position, model) in schema.models.iter().enumerate() {
            html.numbered("a href=#entity-{}", position, |html| html.text(model.def.name));
        }
    });
}

/// A row for each entity, and a column for the table and each index.
fn keys(html: &mut Html, schema: &Schema) {
    let head = |html: &mut Html| {
        html.leaf("th", "Entity");
        places(schema).for_each(|place| html.element("th", |html| place.title(html)));
    };
    html.table(head, |html| {
        for (position, model) in schema.models.iter().enumerate() {
            html.element("tr", |html| {
                html.element("td", |html| {
                    html.numbered("a href=#entity-{}", position, |html| html.badge(position, model.def.name));
                    model.def.type_name.iter().for_each(|name| html.leaf("p class=note", format!("type {name}")));
                });
                places(schema).for_each(|place| html.element("td", |html| keys_in(html, model, &place)));
            });
        }
    });
}

fn keys_in(html: &mut Html, model: &Model, place: &Place<'_>) {
    let Some(index) = place.index else { return templates(html, model.table_keys()) };
    let Some(slot) = model.indexes.iter().find(|slot| slot.def.name == index.name) else { return };
    templates(html, slot.keys.iter().map(|&key| &model.keys[key]));
    let name = |field: usize| model.def.fields[field].name;
    let optional = slot.optional.iter().map(|&field| format!("{} is set", name(field)));
    let mut conditions: Vec<_> =
        slot.when.iter().map(|&field| format!("{} is true", name(field))).chain(optional).collect();
    conditions.dedup();
    if !conditions.is_empty() {
        html.leaf("p class=note", format!("only if {}", conditions.join(" and ")));
    }
}

fn templates<'a>(html: &mut Html, patterns: impl IntoIterator<Item = &'a Pattern>) {
    html.element("dl class=templates", |html| {
        for pattern in patterns {
            html.leaf("dt", pattern.attribute.name);
            html.element("dd", |html| with_placeholders(html, pattern.template.text));
        }
    });
}

/// Code in which each `{name}` stands out.
fn with_placeholders(html: &mut Html, text: &str) {
    html.element("code", |html| {
        for run in text.split_inclusive('}') {
            let (literal, placeholder) =
                run.split_at(run.rfind('{').filter(|_| run.ends_with('}')).unwrap_or(run.len()));
            html.text(literal);
            if !placeholder.is_empty() {
                html.leaf("var", placeholder);
            }
        }
    });
}

fn access_patterns(html: &mut Html, model: &'static Model) {
    let head = |html: &mut Html| html.headings(&["Reads", "Rust", "Key condition"]);
    html.table(head, |html| {
        for group in patterns::of(model).chunk_by(|a, b| a.index == b.index) {
            for (row, access) in group.iter().enumerate() {
                html.element(if row == 0 { "tr class=first" } else { "tr" }, |html| {
                    if row == 0 {
                        html.numbered("td class=partition rowspan={}", group.len(), |html| {
                            html.text(access.index.unwrap_or("Table"))
                        });
                    }
                    html.element("td class=call", |html| {
                        // A long chain breaks between its calls.
                        html.element("code", |html| {
                            for link in access.call.split_inclusive(')') {
                                html.text(link);
                                html.markup("<wbr>");
                            }
                        });
                    });
                    html.element("td", |html| {
                        with_placeholders(html, &access.condition);
                        if !access.note.is_empty() {
                            html.leaf("p class=note", &access.note);
                        }
                    });
                });
            }
        }
    });
}

fn fields(html: &mut Html, model: &Model) {
    let head = |html: &mut Html| html.headings(&["Field", "Rust type", "Stored in", "Notes"]);
    html.table(head, |html| {
        for (field, slot) in model.fields.iter().enumerate() {
            let keys = slot.homes.iter().map(|&(key, _)| model.keys[key].attribute.name);
            let own = (slot.def.has_attribute() && slot.kept.is_none_or(|kept| kept >= model.keys.len()))
                .then_some(slot.attribute);
            let mut homes: Vec<_> = own.into_iter().chain(keys).collect();
            homes.dedup();
            html.element("tr", |html| {
                for text in [slot.def.name, slot.def.rust_type, &homes.join(", ")] {
                    html.element("td", |html| html.leaf("code", text));
                }
                html.element("td", |html| {
                    html.text(notes(model, field).join(", "));
                    model
                        .markers
                        .iter()
                        .filter(|marker| marker.field == field)
                        .for_each(|marker| templates(html, &marker.keys));
                });
            });
        }
    });
}

fn notes(model: &Model, field: usize) -> Vec<String> {
    let slot = &model.fields[field];
    let role = match slot.def.role {
        Role::Plain => None,
        Role::Version => Some("version"),
        Role::Ttl => Some("TTL"),
        Role::CreatedAt => Some("set on creation"),
        Role::UpdatedAt => Some("set on every write"),
        Role::Parent => Some("parent in a tree"),
        Role::Computed(_) => Some("computed"),
    };
    let flags = [
        (slot.primary_homes > 0, "primary key"),
        (slot.def.stored == Stored::KeyOnly, "no attribute of its own"),
        (slot.def.stored == Stored::Flattened, "flattened"),
        (slot.def.has_attribute() && is_required(model, field), "required"),
        (slot.def.default != FieldDefault::None, "has a default"),
    ];
    let flags = flags.into_iter().filter_map(|(holds, note)| holds.then_some(note));
    let mut notes: Vec<String> = role.into_iter().chain(flags).map(Into::into).collect();
    notes.extend(slot.time.map(|unit| format!("spelled {}", unit.name())));
    notes.extend(slot.def.aliases.iter().map(|alias| format!("also read from {alias}")));
    notes.extend(model.markers.iter().filter(|marker| marker.field == field).map(|_| "unique, by this marker:".into()));
    notes
}
