//! DynamoDB JSON as serde_json reads it, to compare the library's own reader with.

use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::Item;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object in which no name stands twice.
struct Object<T>(HashMap<String, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(PhantomData))
    }
}

struct Members<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Members<T> {
    type Value = Object<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<T>, A::Error> {
        let mut members = HashMap::new();
        while let Some((name, value)) = map.next_entry()? {
            if members.insert(name, value).is_some() {
                return Err(A::Error::custom("a name stands twice"));
            }
        }
        Ok(Object(members))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Typed {
    S(String),
    N(String),
    B(String),
    Bool(bool),
    Null(bool),
    M(Object<Typed>),
    L(Vec<Typed>),
    Ss(Vec<String>),
    Ns(Vec<String>),
    Bs(Vec<String>),
}

fn attributes(object: Object<Typed>) -> Option<Item> {
    object.0.into_iter().map(|(name, typed)| Some((name, value(typed)?))).collect()
}

fn value(typed: Typed) -> Option<AttributeValue> {
    let blob = |text: String| base64_simd::STANDARD.decode_to_vec(text).ok().map(Blob::new);
    Some(match typed {
        Typed::S(text) => AttributeValue::S(text),
        Typed::N(digits) => AttributeValue::N(digits),
        Typed::B(text) => AttributeValue::B(blob(text)?),
        Typed::Bool(value) => AttributeValue::Bool(value),
        Typed::Null(value) => value.then_some(AttributeValue::Null(true))?,
        Typed::M(object) => AttributeValue::M(attributes(object)?),
        Typed::L(list) => AttributeValue::L(list.into_iter().map(value).collect::<Option<_>>()?),
        Typed::Ss(set) => AttributeValue::Ss(set),
        Typed::Ns(set) => AttributeValue::Ns(set),
        Typed::Bs(set) => AttributeValue::Bs(set.into_iter().map(blob).collect::<Option<_>>()?),
    })
}

/// The item that `json` is. An item has attributes, and each has a name.
pub fn item(json: &str) -> Option<Item> {
    attributes(serde_json::from_str(json).ok()?).filter(|item| !item.is_empty() && !item.contains_key(""))
}

/// The text and value of each item, if `json` is a page of `Items` and their counts.
pub fn page(json: &[u8]) -> Option<Vec<(&str, Item)>> {
    let Object::<&RawValue>(mut members) = serde_json::from_slice(json).ok()?;
    let items: Vec<&RawValue> = serde_json::from_str(members.remove("Items")?.get()).ok()?;
    let is_count = |(name, count): (String, &RawValue)| {
        matches!(&*name, "Count" | "ScannedCount") && count.get().parse::<u32>().is_ok()
    };
    members.into_iter().all(is_count).then_some(())?;
    items.into_iter().map(|text| Some((text.get(), item(text.get())?))).collect()
}
