//! A stored key that reads as an entity composes back to the same bytes, and any text survives a key.
//!
//! The input is three lines: an entity's name, a partition key and a sort key.

#![no_main]

use std::fmt::Debug;

use dynamo_model::schema::{KeyAttribute, KeyType};
use dynamo_model::sdk::primitives::Blob;
use dynamo_model::sdk::types::AttributeValue;
use dynamo_model::{Entity, EntityKey, Item, ItemKey, KeyPart, Part, Shape, Table};
use dynamo_model_fuzz::model::Stage;
use jiff::{Timestamp, civil};
use ulid::Ulid;
use uuid::Uuid;

#[derive(Debug, Clone, PartialEq)]
struct Code(String);

impl KeyPart for Code {
    const SHAPE: Shape = Shape::Fixed { width: 2, alphabet: "#%AZ" };

    fn to_part(&self) -> Part<'_> {
        Part::Text(self.0.as_str().into())
    }

    fn from_part(part: Part<'_>) -> Option<Self> {
        String::from_part(part).map(Self)
    }
}

/// Each entity has a table of its own, and no field but its key's.
macro_rules! entities {
    ($($table:ident($($keys:tt)*) $entity:ident $pk:tt $sk:tt { $($field:ident: $type:ty),* })*) => {
        $(
            #[derive(Table)]
            #[dynamo(name = "keys", $($keys)*, entities($entity))]
            struct $table;

            #[derive(Debug, Clone, PartialEq, Entity)]
            #[dynamo(table = $table, pk = $pk, sk = $sk)]
            struct $entity {
                $(#[dynamo(key_only)] $field: $type),*
            }
        )*

        fn read_as(entity: &str, pk: &str, sk: &str) {
            match entity {
                $(stringify!($entity) => read::<$entity>(pk, sk),)*
                _ => {}
            }
        }
    };
}

entities! {
    Texts(pk = "pk", sk = "sk") Text "T#{a}#{b}" "{c}23" { a: String, b: String, c: String }
    Raws(pk = "pk", sk = "sk", separator = "|") Raw "{a}" "{b}|{c:raw}é" { a: String, b: String, c: String }
    Dashes(pk = "pk", sk = "sk", separator = "-") Dash "{n:plain}-{a}" "{s:signed3}-{b}-{m:plain}"
        { n: i8, a: String, s: i16, b: String, m: i128 }
    Pads(pk = "pk", sk = "sk") Padded "{a:03}#{b:02,desc}{t}" "{c:039}" { a: u8, b: i32, t: String, c: u128 }
    Signs(pk = "pk", sk = "sk") Signed "{a:signed4}{b:signed3,desc}" "{c:signed38}" { a: i32, b: i8, c: i128 }
    Ids(pk = "pk", sk = "sk") Id "{uuid}" "{ulid}{code}" { uuid: Uuid, ulid: Ulid, code: Code }
    Words(pk = "pk", sk = "sk") Word "{stage}#{flag}" "{n:02}#{stage}" { stage: Stage, flag: bool, n: u8 }
    Shards(pk = "pk", sk = "sk") Shard "S#{shard:shard12}" "{a}" { shard: u8, a: String }
    Hashes(pk = "pk", sk = "sk") Hashed "H#{a:hash3}" "H#{a}" { a: String }
    Instants(pk = "pk", sk = "sk") Instant "{a:nanos}#{b:micros,desc}" "{c:seconds}#{d:date}"
        { a: Timestamp, b: Timestamp, c: Timestamp, d: Timestamp }
    Civils(pk = "pk", sk = "sk") Civil "{a:millis}" "{b:desc}" { a: civil::DateTime, b: civil::Date }
    Epochs(pk = "pk", sk = "sk") Epoch "E#{a:epoch_seconds}" "{b:epoch_millis,desc}" { a: Timestamp, b: Timestamp }
    Numbers(pk = number("pk"), sk = number("sk")) Number "{a}" "{b}" { a: i128, b: f64 }
    Binaries(pk = binary("pk"), sk = number("sk")) Binary "{a}" "{b:epoch_millis}" { a: Vec<u8>, b: Timestamp }
}

fn attribute(key: KeyAttribute, text: &str) -> (String, AttributeValue) {
    let value = match key.kind {
        KeyType::Text => AttributeValue::S(text.into()),
        KeyType::Number => AttributeValue::N(text.into()),
        KeyType::Binary => AttributeValue::B(Blob::new(text)),
    };
    (key.name.into(), value)
}

/// `from_item_key` composes the key to check it, so the reader of rows, which does not, is held to its answer.
fn read<E: Entity + Debug>(pk: &str, sk: &str) {
    let table = E::Table::DEF;
    let item = Item::from([attribute(table.pk, pk), attribute(table.sk.unwrap(), sk)]);
    let key = ItemKey::of_item(table, &item);
    let entity = E::from_item(item);
    // DynamoDB stores no other key.
    let Some(key) = key.filter(|_| (1..=1024).contains(&pk.len()) && (1..=1024).contains(&sk.len())) else { return };
    assert_eq!(entity.as_ref().ok().map(E::to_key), E::Key::from_item_key(&key).ok(), "{key}");
    if let Ok(entity) = entity {
        assert_eq!(entity.item_key().unwrap(), key);
    }
}

fn write<E: Entity + Debug + PartialEq>(entity: E) {
    assert_eq!(E::from_item(entity.to_item().unwrap()).unwrap(), entity);
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [entity, pk, sk] = input.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
    read_as(entity, pk, sk);
    // Escapes make text three times as long at most, so these fit.
    if pk.len() + sk.len() < 300 {
        match entity {
            "Text" => write(Text { a: pk.into(), b: sk.into(), c: sk.into() }),
            "Raw" => write(Raw { a: format!("{pk}."), b: pk.into(), c: sk.into() }),
            "Dash" => write(Dash { n: -1, a: pk.into(), s: -1, b: sk.into(), m: -1 }),
            _ => {}
        }
    }
});
