//! One table with an index of each kind.

use dynamo_model::{Db, Entity, Table};
use fastrand::Rng;

use crate::hostile::{STAGES, Stage, pick};

#[derive(Table)]
#[dynamo(name = "app", pk = "pk", sk = "sk", entities(Ticket, Note, Event, Hashed))]
#[dynamo(gsi(name = "inverted", pk = "sk", sk = "pk"))]
#[dynamo(gsi(name = "overloaded", pk = "gpk", sk = "gsk"))]
#[dynamo(gsi(name = "owners", pk = "owner"))]
#[dynamo(gsi(name = "days", pk = "team", sk = number("day"), keys_only))]
#[dynamo(gsi(name = "multi", pk = ["mpk", number("tier")], sk = ["msk", number("day"), "mtitle"]))]
#[dynamo(gsi(name = "spread", pk = "spk", sk = "ssk"))]
#[dynamo(lsi(name = "titles", sk = "lsk"))]
pub struct App;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = App, pk = "ORG#{org}", sk = "TICKET#{team}#{id:03}")]
#[dynamo(gsi(across_orgs, name = "inverted", pk = table.sk, sk = table.pk))]
#[dynamo(gsi(open_in, name = "overloaded", pk = "STAGE#{stage}", sk = "{title}#{id:03}", when = open))]
#[dynamo(gsi(by_owner, name = "owners", pk = "{owner}"))]
#[dynamo(gsi(by_day, name = "days", pk = "{team}", sk = "{day}"))]
#[dynamo(gsi(by_tier, name = "multi", pk = ["ORG#{org}", "{tier}"], sk = ["{stage}#{open}", "{day}", "T#{title}"]))]
#[dynamo(gsi(everywhere, name = "spread", pk = "ALL#{id:hash4}", sk = "{day:signed3}#{id:03}"))]
#[dynamo(lsi(by_title, name = "titles", sk = "T#{title}"))]
pub struct Ticket {
    #[dynamo(key_only)]
    pub org: String,
    pub team: String,
    pub id: u16,
    pub stage: Stage,
    pub open: bool,
    pub title: String,
    pub owner: Option<String>,
    pub day: i8,
    pub tier: u8,
}

/// Its sort keys start as a ticket's do, and it shares their partitions in the overloaded index.
#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = App, pk = "ORG#{org}", sk = "TICKETNOTE#{id:03}#{text}")]
#[dynamo(gsi(in_stage, name = "overloaded", pk = "STAGE#{stage}", sk = "{text}#{id:03}"))]
#[rustfmt::skip]
pub struct Note {
    #[dynamo(key_only)] pub org: String,
    #[dynamo(key_only)] pub id: u16,
    #[dynamo(key_only)] pub text: String,
    #[dynamo(key_only)] pub stage: Stage,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = App, pk = "EVENT#{shard:shard3}", sk = "{at:02}{name}")]
#[rustfmt::skip]
pub struct Event {
    #[dynamo(key_only)] pub shard: u8,
    #[dynamo(key_only)] pub at: u8,
    #[dynamo(key_only)] pub name: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = App, pk = "H#{name:hash5}", sk = "H#{name}")]
pub struct Hashed {
    #[dynamo(key_only)]
    pub name: String,
}

pub const ORGS: [&str; 2] = ["u1", "u10"];
pub const TEAMS: [&str; 6] = ["k1", "k1 b", "k1#", "k1%23", "k1x", "k2"];
pub const TITLES: [&str; 6] = ["", "a", "a b", "a#", "a$", "\u{10FFFF}"];
pub const DAYS: [i8; 5] = [-100, -1, 0, 3, 127];

pub fn ticket(id: u16) -> Ticket {
    let (org, team, title) = ("u1".into(), "k1".into(), "a".into());
    Ticket { org, team, id, stage: Stage::Do, open: true, title, owner: None, day: 0, tier: 1 }
}

/// Stores tickets whose index keys often tie, and notes among them.
pub async fn fill(db: &Db<App>, rng: &mut Rng) -> (Vec<Ticket>, Vec<Note>) {
    let tickets = Vec::from_iter((0..48).map(|id| Ticket {
        org: pick(rng, &ORGS).into(),
        team: pick(rng, &TEAMS).into(),
        id: id / 2 * 43,
        stage: pick(rng, &STAGES[..2]),
        open: rng.u8(..4) > 0,
        title: pick(rng, &TITLES).into(),
        owner: pick(rng, &[None, Some("Ab"), Some("ab"), Some("a#b")]).map(Into::into),
        day: pick(rng, &DAYS),
        tier: u8::from(rng.u8(..4) > 0),
    }));
    let tickets = Vec::from_iter(tickets.chunk_by(|a, b| a.to_key() == b.to_key()).map(|same| same[0].clone()));
    let notes = Vec::from_iter((0..12).map(|id| Note {
        org: pick(rng, &ORGS).into(),
        id: id % 4 * 10 + id / 4,
        text: pick(rng, &TITLES).into(),
        stage: pick(rng, &STAGES[..2]),
    }));
    db.batch_put(&tickets).await.unwrap();
    db.batch_put(&notes).await.unwrap();
    (tickets, notes)
}
