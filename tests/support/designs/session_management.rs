//! Sessions and their child sessions, with an index that swaps the table's keys.

use dynamo_model::{Entity, KeyPart, Table};
use jiff::civil::DateTime;

#[derive(Table)]
#[dynamo(name = "session_store", pk = "PK", sk = "SK", entities(Session, ChildSession))]
#[dynamo(gsi(name = "GSI1_inverse", pk = "SK", sk = "PK"))]
pub struct SessionManagement;

impl super::Design for SessionManagement {
    const SAMPLE: &'static str = "session-management";
}

#[derive(Debug, Clone, Copy, PartialEq, KeyPart)]
#[dynamo(rename_all = "lowercase")]
pub enum State {
    Active,
    Closing,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SessionManagement, pk = "suuid#{id}", sk = "c#{customer}")]
#[dynamo(gsi(by_customer, name = "GSI1_inverse", pk = table.sk, sk = table.pk))]
pub struct Session {
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(key_only)]
    pub customer: String,
    #[dynamo(time = "seconds")]
    pub last_login_time: DateTime,
    pub access_token: String,
    pub session_state: State,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SessionManagement, pk = "suuid#{parent}", sk = "child#suuid#{id}")]
#[dynamo(gsi(by_id, name = "GSI1_inverse", pk = table.sk, sk = table.pk))]
pub struct ChildSession {
    #[dynamo(key_only)]
    pub parent: String,
    #[dynamo(key_only)]
    pub id: String,
    pub access_token: String,
    pub session_state: State,
}
