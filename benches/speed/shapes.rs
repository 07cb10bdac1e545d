//! The items that are measured. Each is one struct that every library reads and writes.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

use aws_sdk_dynamodb::Client;
use dynamo_model::{Entity, Item, Table};
use dynamodb_facade::{StringAttribute, attribute_definitions, dynamodb_item, table_definitions};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const TABLE: &str = "bench";
pub const GROUP: &str = "acme";

// modyne needs a type attribute, and the peers need key parts as attributes, so every side has both.
#[derive(Table)]
#[dynamo(name = "bench", pk = "PK", sk = "SK", type_attribute = "entity_type")]
#[dynamo(entities(Flat, Wide, Deep, Prose, Packed, Large))]
pub struct Bench;

pub struct Modyne(pub Client);

impl modyne::Table for Modyne {
    type PrimaryKey = modyne::keys::Primary;
    type IndexKeys = ();

    fn table_name(&self) -> &str {
        TABLE
    }

    fn client(&self) -> &Client {
        &self.0
    }
}

attribute_definitions! {
    PK { "PK": StringAttribute }
    SK { "SK": StringAttribute }
    EntityType { "entity_type": StringAttribute }
}

table_definitions! {
    Facade {
        type PartitionKey = PK;
        type SortKey = SK;
        fn table_name() -> String { TABLE.to_owned() }
    }
}

pub trait Shape: Entity<Table = Bench> + Serialize + DeserializeOwned + Clone + PartialEq + Debug {
    /// The start of its sort key.
    const PREFIX: &'static str;

    fn sample(id: String, rng: &mut Rng) -> Self;
}

macro_rules! shape {
    ($name:ident, $type_name:literal, $sk:literal, $prefix:literal, |$rng:ident| { $($(#[$meta:meta])* $field:ident: $type:ty = $value:expr,)* }) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Entity, modyne::EntityDef)]
        #[dynamo(table = Bench, type_name = $type_name, pk = "GROUP#{group}", sk = $sk)]
        pub struct $name {
            pub group: String,
            pub id: String,
            $($(#[$meta])* pub $field: $type,)*
        }

        impl Shape for $name {
            const PREFIX: &'static str = $prefix;

            fn sample(id: String, $rng: &mut Rng) -> Self {
                Self { group: GROUP.into(), id, $($field: $value,)* }
            }
        }

        impl modyne::Entity for $name {
            type KeyInput<'a> = (&'a str, &'a str);
            type Table = Modyne;
            type IndexKeys = ();

            fn primary_key((group, id): (&str, &str)) -> modyne::keys::Primary {
                modyne::keys::Primary { hash: format!("GROUP#{group}"), range: format!(concat!($prefix, "{}"), id) }
            }

            fn full_key(&self) -> modyne::keys::FullKey<modyne::keys::Primary, ()> {
                Self::primary_key((&self.group, &self.id)).into()
            }
        }

        dynamodb_item! {
            #[table = Facade]
            $name {
                #[partition_key]
                PK {
                    fn attribute_id(&self) -> &'id str { &self.group }
                    fn attribute_value(group) -> String { format!("GROUP#{group}") }
                }
                #[sort_key]
                SK {
                    fn attribute_id(&self) -> &'id str { &self.id }
                    fn attribute_value(id) -> String { format!(concat!($prefix, "{}"), id) }
                }
                EntityType { const VALUE: &'static str = $type_name; }
            }
        }
    };
}

fn word(rng: &mut Rng, lengths: std::ops::Range<usize>) -> String {
    (0..rng.usize(lengths)).map(|_| rng.alphanumeric()).collect()
}

fn prose(rng: &mut Rng, pieces: usize) -> String {
    const PIECES: [&str; 8] = [
        "She said \"no\".\n",
        "C:\\Users\\ada ",
        "日本語のテキスト、",
        "привет, мир ",
        "\tindented ",
        "مرحبا ",
        "naïve café ",
        "🙂 ",
    ];
    (0..pieces).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

shape!(Flat, "flat", "FLAT#{id}", "FLAT#", |rng| {
    name: String = word(rng, 10..24),
    email: String = format!("{}@example.com", word(rng, 6..14)),
    status: String = ["pending", "shipped", "delivered"][rng.usize(..3)].into(),
    note: Option<String> = rng.bool().then(|| word(rng, 20..50)),
    quantity: u32 = rng.u32(1..500),
    price_cents: u64 = rng.u64(100..1_000_000),
    created_at: i64 = rng.i64(1_600_000_000..1_800_000_000),
    active: bool = rng.bool(),
});

macro_rules! wide {
    ($($text:ident $number:ident)*) => {
        shape!(Wide, "wide", "WIDE#{id}", "WIDE#", |rng| { $($text: String = word(rng, 4..24), $number: u64 = rng.u64(..10_000_000),)* });
    };
}

wide!(
    title views subtitle likes author shares editor comments publisher pages language edition country year city month
    street day category rank topic score source weight license width format height status depth owner price reviewer
    stock checksum revision notes size
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    street: String,
    city: String,
    postcode: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    sku: String,
    quantity: u32,
    price: f64,
    tags: Vec<String>,
}

fn line(rng: &mut Rng) -> Line {
    let tags = (0..rng.usize(1..4)).map(|_| word(rng, 3..9)).collect();
    Line { sku: word(rng, 8..9), quantity: rng.u32(1..9), price: f64::from(rng.u32(100..99_999)) / 100.0, tags }
}

shape!(Deep, "deep", "DEEP#{id}", "DEEP#", |rng| {
    address: Address = Address { street: word(rng, 10..24), city: word(rng, 5..12), postcode: word(rng, 5..8) },
    lines: Vec<Line> = (0..rng.usize(2..6)).map(|_| line(rng)).collect(),
    counts: BTreeMap<String, u32> = (0..3).map(|_| (word(rng, 4..9), rng.u32(..999))).collect(),
});

shape!(Prose, "prose", "PROSE#{id}", "PROSE#", |rng| {
    title: String = prose(rng, 3),
    body: String = prose(rng, 24),
    author: String = prose(rng, 1),
});

shape!(Packed, "packed", "PACKED#{id}", "PACKED#", |rng| {
    #[serde(with = "serde_bytes")]
    blob: Vec<u8> = (0..rng.usize(100..200)).map(|_| rng.u8(..)).collect(),
    #[serde(with = "serde_dynamo::string_set")]
    tags: HashSet<String> = (0..5).map(|_| word(rng, 4..12)).collect(),
    #[serde(with = "serde_dynamo::number_set")]
    scores: HashSet<u32> = (0..5).map(|_| rng.u32(..100_000)).collect(),
});

shape!(Large, "large", "LARGE#{id}", "LARGE#", |rng| {
    text: String = word(rng, 200_000..200_001),
    lines: Vec<Line> = (0..1_600).map(|_| line(rng)).collect(),
});

pub fn samples<S: Shape>(count: usize) -> Vec<S> {
    let mut rng = Rng::with_seed(7);
    (0..count).map(|number| S::sample(format!("{number:08}-{}", word(&mut rng, 8..9)), &mut rng)).collect()
}

/// The JSON of each item, with the attributes of each in another order.
pub fn rows(items: impl IntoIterator<Item = Item>) -> Vec<String> {
    let mut rng = Rng::with_seed(11);
    let row = |item: Item| {
        let json = support::json(&item);
        let mut members: Vec<_> =
            json.as_object().unwrap().iter().map(|(name, value)| format!("\"{name}\":{value}")).collect();
        rng.shuffle(&mut members);
        format!("{{{}}}", members.join(","))
    };
    items.into_iter().map(row).collect()
}

pub fn rows_of<S: Shape>(values: &[S]) -> Vec<String> {
    rows(values.iter().map(|value| value.to_item().unwrap()))
}

/// As many samples as make a reply of this many bytes.
pub fn filling<S: Shape>(bytes: usize) -> Vec<S> {
    let average = rows_of(&samples::<S>(50)).concat().len() / 50;
    samples(bytes / average)
}

pub fn page(rows: &[String]) -> String {
    format!(r#"{{"Count":{0},"Items":[{1}],"ScannedCount":{0}}}"#, rows.len(), rows.join(","))
}
