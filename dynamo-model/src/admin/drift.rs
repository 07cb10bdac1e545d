//! How the live table differs from the model, and the changes that close the gap without losing anything.

use std::fmt;
use std::time::Duration;

use aws_sdk_dynamodb::operation::update_table::builders::UpdateTableFluentBuilder;
use aws_sdk_dynamodb::types::{
    CreateGlobalSecondaryIndexAction, GlobalSecondaryIndexUpdate, TableDescription, TableStatus, TimeToLiveStatus,
};
use serde::Serialize;

use super::structure::{Capacity, Index, Structure};
use crate::db::Db;
use crate::error::{ErrorKind, Result};
use crate::model::Table;
use crate::op::table::is_active;
use crate::schema::Billing;
use crate::wire::{Connection, Failure};

/// How long DynamoDB may take to build an index, which is hours on a large table.
const PATIENCE: Duration = Duration::from_secs(48 * 3600);

const NEW_TABLE: &str = "it cannot be changed in place; export the items and import them into a new table";
const CAPACITY: &str = "`apply` leaves billing alone; change it with `aws dynamodb update-table`, or in the model";

/// One way in which the live table is not as the model says. `Display` gives it in words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// What differs, such as ``index `by_email` ``.
    pub subject: String,
    /// What the model says; `None` if it has no such thing.
    pub model: Option<String>,
    /// What the table has; `None` if it has no such thing.
    pub live: Option<String>,
    /// What removes the difference.
    pub remedy: Remedy,
}

/// What removes a [`Difference`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "action", content = "detail")]
#[non_exhaustive]
pub enum Remedy {
    /// [`apply`] creates the table.
    CreateTable,
    /// [`apply`] waits for a change that is under way.
    Wait,
    /// [`apply`] adds the GSI of this name.
    AddIndex(String),
    /// [`apply`] turns the stream on.
    EnableStream,
    /// [`apply`] leaves it alone. The text says why, and what to do.
    Manual(String),
}

/// What [`apply`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[must_use = "the table may still differ from the model; look at `remaining`"]
pub struct Applied {
    /// The differences that it removed, in order.
    pub done: Vec<Difference>,
    /// The differences that are left.
    pub remaining: Vec<Difference>,
}

/// How the live table differs from the model: its key, indexes, TTL, stream and billing. Empty if it does not.
///
/// # Errors
/// A failure of `DescribeTable` or `DescribeTimeToLive`. A missing table is a difference, not an error.
pub async fn diff<T: Table>(db: &Db<T>) -> Result<Vec<Difference>> {
    let live = Box::pin(Live::read(&db.connection)).await.map_err(|error| error.during("diff"))?;
    let model = Structure::of_model(T::DEF);
    Ok(live.map_or_else(|| vec![missing(db.table_name(), &model)], |live| live.differences(&model)))
}

/// Creates the table, or adds its missing GSIs and stream one at a time, and waits until each is active.
///
/// It deletes nothing, and so does not turn TTL on in a table that exists. It changes nothing in a table whose key is
/// not the model's. `starting` is told of each change before it is made. After a failure or a kill, call it again.
///
/// # Errors
/// A request that DynamoDB refuses, or an index that is not active after two days.
pub async fn apply<T: Table>(db: &Db<T>, mut starting: impl FnMut(&Difference) + Send) -> Result<Applied> {
    let mut done = Vec::new();
    loop {
        let remaining = diff(db).await?;
        // A change is made once: a description that lags behind it must not bring a second request.
        let is_due = |next: &&Difference| !matches!(next.remedy, Remedy::Manual(_)) && !done.contains(*next);
        let Some(next) = remaining.iter().find(is_due) else { return Ok(Applied { done, remaining }) };
        starting(next);
        Box::pin(perform(db, &next.remedy)).await.map_err(|error| error.prefixed(&next.subject).during("apply"))?;
        done.push(next.clone());
    }
}

async fn perform<T: Table>(db: &Db<T>, remedy: &Remedy) -> Result<()> {
    let (connection, wanted) = (&*db.connection, T::DEF.create_request(db.table_name())?);
    let update = db.client().update_table().table_name(db.table_name());
    match remedy {
        Remedy::CreateTable => db.create_table().await,
        Remedy::Wait | Remedy::Manual(_) => connection.wait_until_active(PATIENCE, None).await,
        Remedy::EnableStream => {
            send(connection, update.set_stream_specification(wanted.stream_specification), None).await
        }
        Remedy::AddIndex(name) => {
            let Some(index) = wanted.global_secondary_indexes().iter().find(|index| index.index_name() == name) else {
                unreachable!("`{name}` came from the model")
            };
            // The live table's billing mode decides whether the index takes a capacity.
            let live = connection.describe().await?;
            let billing = match (Structure::of_live(&live, None).provisioned, T::DEF.billing) {
                (None, _) => Billing::OnDemand,
                (Some(Capacity { read, write }), Billing::OnDemand) => Billing::Provisioned { read, write },
                (_, provisioned) => provisioned,
            };
            let create = CreateGlobalSecondaryIndexAction::builder()
                .index_name(name)
                .set_key_schema(Some(index.key_schema.clone()))
                .set_projection(index.projection.clone())
                .set_provisioned_throughput(billing.throughput()?);
            let is_key = |name: &str| index.key_schema().iter().any(|key| key.attribute_name() == name);
            // DynamoDB needs only the new definitions, but moto forgets those that a request leaves out.
            let mut attributes = live.attribute_definitions.unwrap_or_default();
            for defined in wanted.attribute_definitions() {
                if is_key(defined.attribute_name()) && !attributes.contains(defined) {
                    attributes.push(defined.clone());
                }
            }
            let update = update
                .set_attribute_definitions(Some(attributes))
                .global_secondary_index_updates(GlobalSecondaryIndexUpdate::builder().create(create.build()?).build());
            send(connection, update, Some(name)).await
        }
    }
}

async fn send(connection: &Connection, update: UpdateTableFluentBuilder, index: Option<&str>) -> Result<()> {
    update.send().await.map_err(|error| Failure::new(error, false).error)?;
    connection.wait_until_active(PATIENCE, index).await
}

fn missing(name: &str, model: &Structure) -> Difference {
    Difference::new(format!("table `{name}`"), Some(&model.key), None, Remedy::CreateTable)
}

fn manual(advice: impl Into<String>) -> Remedy {
    Remedy::Manual(advice.into())
}

struct Live {
    description: TableDescription,
    table: Structure,
}

impl Live {
    async fn read(connection: &Connection) -> Result<Option<Self>> {
        let description = match connection.describe().await {
            Err(error) if error.kind() == ErrorKind::TableNotFound => return Ok(None),
            description => description?,
        };
        let mut ttl = None;
        // DynamoDB refuses to describe the TTL of a table that is being created or deleted.
        if matches!(description.table_status(), Some(TableStatus::Active | TableStatus::Updating)) {
            let sent = connection.client.describe_time_to_live().table_name(&*connection.table).send().await;
            let setting = sent.map_err(|error| Failure::new(error, false).error)?.time_to_live_description;
            let on = setting.filter(|ttl| {
                matches!(ttl.time_to_live_status, Some(TimeToLiveStatus::Enabled | TimeToLiveStatus::Enabling))
            });
            ttl = on.and_then(|ttl| ttl.attribute_name);
        }
        Ok(Some(Self { table: Structure::of_live(&description, ttl), description }))
    }

    fn differences(&self, model: &Structure) -> Vec<Difference> {
        let live = &self.table;
        // This is some other table, so nothing else about it is worth changing.
        if live.key != model.key {
            return vec![Difference::new("table key", Some(&model.key), Some(&live.key), manual(NEW_TABLE))];
        }
        let usable = [TableStatus::Active, TableStatus::Creating, TableStatus::Updating];
        if let Some(status) = self.description.table_status().filter(|status| !usable.contains(status)) {
            let advice = manual("the table takes no changes in this state");
            return vec![Difference::new("status", Some("ACTIVE"), Some(status.as_str()), advice)];
        }
        let mut all = Vec::new();
        if !is_active(&self.description) {
            all.push(Difference::new("status", Some("ACTIVE"), Some("a change is under way"), Remedy::Wait));
        }
        all.extend(model.indexes.iter().filter_map(|index| self.index_difference(index, model.provisioned)));
        for extra in live.indexes.iter().filter(|index| model.index(&index.name).is_none()) {
            let advice =
                if extra.global { "`apply` deletes nothing; declare the index, or delete it" } else { NEW_TABLE };
            all.push(Difference::new(format!("index `{}`", extra.name), None, Some(extra), manual(advice)));
        }
        if live.stream != model.stream {
            let remedy = match live.stream {
                None => Remedy::EnableStream,
                Some(_) => {
                    manual("`apply` ends no stream; declare it, or turn it off with `aws dynamodb update-table`")
                }
            };
            all.push(Difference::new("stream", model.stream.as_ref(), live.stream.as_ref(), remedy));
        }
        if live.ttl != model.ttl {
            let advice = "TTL deletes items, so `apply` leaves it alone; use `aws dynamodb update-time-to-live`";
            let quoted = |ttl: &Option<String>| ttl.as_ref().map(|name| format!("`{name}`"));
            all.push(Difference::new("TTL", quoted(&model.ttl), quoted(&live.ttl), manual(advice)));
        }
        if live.provisioned != model.provisioned {
            all.push(Difference::new("billing", Some(model.billing()), Some(live.billing()), manual(CAPACITY)));
        }
        all
    }

    fn index_difference(&self, index: &Index, capacity: Option<Capacity>) -> Option<Difference> {
        let (subject, live) = (format!("index `{}`", index.name), self.table.index(&index.name));
        let defined = self.table.key_attributes();
        let clash =
            defined.iter().find(|live| index.key.attributes().any(|key| key.name == live.name && key != **live));
        let remedy = match (live, clash) {
            (Some(live), _) if live == index => {
                let mut described = self.description.global_secondary_indexes().iter();
                let described = described.find(|described| described.index_name() == Some(&index.name))?;
                let units = self.table.provisioned.and(Capacity::of_live(described.provisioned_throughput()));
                let (model, live) = capacity.zip(units).filter(|(model, live)| model != live)?;
                return Some(Difference::new(subject, Some(model), Some(live), manual(CAPACITY)));
            }
            _ if !index.global || live.is_some_and(|live| !live.global) => manual(NEW_TABLE),
            (Some(_), _) => {
                manual("it cannot be changed in place; give the index a new name, or delete it and `apply`")
            }
            (None, Some(key)) => manual(format!("another key has `{}` as {}; use a new attribute", key.name, key.kind)),
            (None, None) => Remedy::AddIndex(index.name.clone()),
        };
        Some(Difference::new(subject, Some(index), live, remedy))
    }
}

impl Difference {
    fn new<V: ToString>(subject: impl Into<String>, model: Option<V>, live: Option<V>, remedy: Remedy) -> Self {
        let [model, live] = [model, live].map(|side| side.map(|value| value.to_string()));
        Self { subject: subject.into(), model, live, remedy }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [model, live] = [&self.model, &self.live].map(|side| side.as_deref().unwrap_or("none"));
        let remedy = match &self.remedy {
            Remedy::CreateTable => "`apply` creates it",
            Remedy::Wait => "`apply` waits for it",
            Remedy::AddIndex(_) | Remedy::EnableStream => "`apply` adds it",
            Remedy::Manual(advice) => advice,
        };
        write!(f, "{}\n  model: {model}\n  live:  {live}\n  {remedy}", self.subject)
    }
}
