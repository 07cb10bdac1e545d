//! The retail cart, a table that uses every feature, and one whose names are awkward in every format.

use std::collections::{BTreeSet, HashMap};

use dynamo_model::{Entity, KeyPart, Table};
use serde::{Deserialize, Serialize};

#[allow(dead_code, reason = "the shop's queries are tested elsewhere")]
#[path = "../../examples/retail_cart"]
pub mod retail {
    pub mod data;
    pub mod model;
}

#[derive(Table)]
#[dynamo(name = "depot", pk = "PK", sk = "SK", type_attribute = "Type", ttl = "Expires")]
#[dynamo(stream = new_and_old_images, provisioned(read = 5, write = 2))]
#[dynamo(gsi(name = "Urgent", pk = "UrgentPK", sk = "UrgentSK", include("Note", "PK", "Expires")))]
#[dynamo(gsi(name = "Routes", pk = ["Origin", "Stage"], sk = [number("Grams"), "SK"]))]
#[dynamo(gsi(name = "Seals", pk = binary("Seal"), keys_only))]
#[dynamo(lsi(name = "ByDay", sk = "Day"))]
#[dynamo(entities(Parcel, Courier))]
pub struct Depot;

#[derive(Debug, Clone, Copy, PartialEq, KeyPart, Serialize, Deserialize)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum Stage {
    Packed,
    Sent,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Depot, pk = "SITE#{site}", sk = "PARCEL#{at:seconds,desc}#{id}", type_name = "parcel")]
#[dynamo(rename_all = "PascalCase")]
#[dynamo(gsi(urgent, name = "Urgent", pk = "URGENT#{id:hash4}", sk = "{grams:06}#{id}", when = urgent))]
#[dynamo(gsi(on_route, name = "Routes", pk = ["{origin}", "{stage}"], sk = ["{grams}", table.sk]))]
#[dynamo(lsi(by_day, name = "ByDay", sk = "{day}"))]
#[dynamo(computed(heavy: bool = is_heavy(grams)))]
pub struct Parcel {
    #[dynamo(key_only)]
    pub site: String,
    #[dynamo(key_only)]
    pub at: jiff::Timestamp,
    pub id: uuid::Uuid,
    pub origin: String,
    pub stage: Stage,
    pub grams: u32,
    pub urgent: bool,
    #[dynamo(key_only)]
    pub day: Option<jiff::civil::Date>,
    #[dynamo(alias = "Comment")]
    pub note: Option<String>,
    pub labels: BTreeSet<String>,
    pub stops: Vec<HashMap<String, f64>>,
    #[dynamo(ttl, rename = "Expires")]
    pub expires: Option<jiff::Timestamp>,
}

fn is_heavy(grams: &u32) -> bool {
    *grams > 20_000
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Depot, pk = "COURIER#{id:signed6}", sk = "PROFILE", type_name = "courier")]
#[dynamo(gsi(by_seal, name = "Seals", pk = "{seal}"))]
pub struct Courier {
    pub id: i32,
    #[dynamo(unique = "EMAIL#{email}")]
    pub email: String,
    #[dynamo(key_only)]
    pub seal: Option<Vec<u8>>,
    #[dynamo(version)]
    pub version: u64,
}

#[derive(Table)]
#[dynamo(name = "1.odd-table", pk = "<b id=\"bold\">${pk}", sk = "%{ if }\\$${sk}'&amp;", ttl = "</title>\tü\n")]
#[dynamo(gsi(name = "by.name-1", pk = "</code></td></table><h1>", include("<!--")))]
#[dynamo(entities(Oddity))]
pub struct Odd;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Odd, pk = "<script>#{id}", sk = "{{</style>}}#{rank:03}")]
#[dynamo(gsi(by_text, name = "by.name-1", pk = "<img>#{id}"))]
pub struct Oddity {
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(key_only)]
    pub rank: u8,
    #[dynamo(rename = "<!--")]
    pub text: String,
}
