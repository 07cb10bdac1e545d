//! What `#[derive(Entity)]` emits for the retail cart's `CartItem`, kept where a change to it shows in a diff.

use std::fs;

use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::{ast, attr, expand};

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/retail_cart/model.rs");
const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/cart_item.expanded.rs");

/// With `UPDATE_GOLDEN` set, it writes the file first.
#[test]
fn cart_item_expands_as_recorded() {
    let items = syn::parse_file(&fs::read_to_string(MODEL).unwrap()).unwrap().items;
    let input = items.into_iter().find_map(|item| match item {
        syn::Item::Struct(item) if item.ident == "CartItem" => Some(syn::DeriveInput::from(item)),
        _ => None,
    });
    let (input, errors) = (input.unwrap(), Errors::default());
    let mut options = attr::options::Options::of(&input.attrs, "dynamo", &errors);
    let runtime = Runtime::take(&mut options);
    let options = attr::entity::EntityOptions::parse(options, &input.ident);
    let entity = ast::entity::Entity::new(&input, &options, &errors).unwrap();
    let text = prettyplease::unparse(&syn::parse2(expand::entity::expand(&entity, &runtime)).unwrap());
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(SNAPSHOT, &text).unwrap();
    }
    assert!(text == fs::read_to_string(SNAPSHOT).unwrap(), "set UPDATE_GOLDEN, and read the difference");
}
