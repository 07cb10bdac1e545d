//! One entity, whose fields are the keys of two indexes. The second is sparse.

use dynamo_model::{Entity, KeyPart, Table};
use jiff::civil::DateTime;

#[derive(Table)]
#[dynamo(name = "DeviceStateLog", pk = "DeviceID", sk = "State#Date", entities(Log))]
#[dynamo(gsi(name = "GSI1", pk = "Operator", sk = "Date"))]
#[dynamo(gsi(name = "GSI2", pk = "EscalatedTo", sk = "State#Date"))]
pub struct DeviceStateLog;

impl super::Design for DeviceStateLog {
    const SAMPLE: &'static str = "device-state-log";
}

#[derive(Debug, Clone, Copy, PartialEq, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum State {
    Normal,
    Warning1,
    Warning2,
    Warning3,
    Warning4,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = DeviceStateLog, pk = "d#{device}", sk = "{state}#{date:seconds}", rename_all = "PascalCase")]
#[dynamo(gsi(by_operator, name = "GSI1", pk = "{operator}", sk = "{date:seconds}"))]
#[dynamo(gsi(escalated, name = "GSI2", pk = "{escalated_to}", sk = table.sk))]
pub struct Log {
    #[dynamo(key_only)]
    pub device: String,
    pub state: State,
    pub date: DateTime,
    pub operator: String,
    pub escalated_to: Option<String>,
}
