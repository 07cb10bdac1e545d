//! Creating the table that a model describes.

use std::time::Duration;

use aws_sdk_dynamodb::operation::create_table::CreateTableInput;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, BillingMode, GlobalSecondaryIndex, IndexStatus, KeySchemaElement, KeyType,
    LocalSecondaryIndex, Projection, ProjectionType, ProvisionedThroughput, StreamSpecification, TableDescription,
    TableStatus, TimeToLiveSpecification,
};

use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;
use crate::schema::{Billing, IndexDef, KeyAttribute, Projected, TableDef};
use crate::wire::{Call, Connection, Failure};

/// How long a new table may take to become active.
const PATIENCE: Duration = Duration::from_secs(600);

fn key_schema(pk: &[KeyAttribute], sk: &[KeyAttribute]) -> Result<Vec<KeySchemaElement>> {
    let keys = pk.iter().map(|key| (key, KeyType::Hash)).chain(sk.iter().map(|key| (key, KeyType::Range)));
    keys.map(|(key, role)| Ok(KeySchemaElement::builder().attribute_name(key.name).key_type(role).build()?)).collect()
}

impl Billing {
    pub(crate) fn throughput(self) -> Result<Option<ProvisionedThroughput>> {
        let Self::Provisioned { read, write } = self else { return Ok(None) };
        let units =
            ProvisionedThroughput::builder().read_capacity_units(read.into()).write_capacity_units(write.into());
        Ok(Some(units.build()?))
    }
}

impl TableDef {
    /// The attributes that `index` copies and that are not its keys or the table's; `None` if it copies all.
    pub(crate) fn included(&self, index: &IndexDef) -> Option<Vec<String>> {
        let names = match index.projected {
            Projected::All => return None,
            Projected::KeysOnly => &[],
            Projected::Include(names) => names,
        };
        let is_key = |name: &str| self.primary_key().chain(index.key()).any(|key| key.name == name);
        Some(names.iter().filter(|name| !is_key(name)).map(|&name| name.into()).collect())
    }

    fn projection(&self, index: &IndexDef) -> Projection {
        let (kind, names) = match self.included(index) {
            None => (ProjectionType::All, None),
            Some(names) if names.is_empty() => (ProjectionType::KeysOnly, None),
            names => (ProjectionType::Include, names),
        };
        Projection::builder().projection_type(kind).set_non_key_attributes(names).build()
    }

    /// The SDK's request that creates this table under `name`. TTL takes a second request.
    ///
    /// # Errors
    /// `InvalidRequest` if the SDK refuses to build it.
    pub fn create_request(&self, name: &str) -> Result<CreateTableInput> {
        let mut input = CreateTableInput::builder()
            .table_name(name)
            .set_key_schema(Some(key_schema(&[self.pk], self.sk.as_slice())?))
            .billing_mode(if self.billing == Billing::OnDemand {
                BillingMode::PayPerRequest
            } else {
                BillingMode::Provisioned
            })
            .set_provisioned_throughput(self.billing.throughput()?);
        for key in self.key_attributes() {
            input = input.attribute_definitions(
                AttributeDefinition::builder()
                    .attribute_name(key.name)
                    .attribute_type(key.kind.code().into())
                    .build()?,
            );
        }
        for index in self.indexes {
            let (keys, projection) = (Some(key_schema(index.pk, index.sk)?), self.projection(index));
            input = if index.global {
                let index =
                    GlobalSecondaryIndex::builder().index_name(index.name).set_key_schema(keys).projection(projection);
                input.global_secondary_indexes(index.set_provisioned_throughput(self.billing.throughput()?).build()?)
            } else {
                input.local_secondary_indexes(
                    LocalSecondaryIndex::builder()
                        .index_name(index.name)
                        .set_key_schema(keys)
                        .projection(projection)
                        .build()?,
                )
            };
        }
        if let Some(view) = self.stream {
            input = input.stream_specification(
                StreamSpecification::builder().stream_enabled(true).stream_view_type(view.code().into()).build()?,
            );
        }
        Ok(input.build()?)
    }
}

/// Whether no change to the table or one of its GSIs is under way.
pub(crate) fn is_active(table: &TableDescription) -> bool {
    let mut indexes = table.global_secondary_indexes().iter().map(|index| index.index_status());
    table.table_status() == Some(&TableStatus::Active)
        && indexes.all(|status| status.is_none_or(|status| *status == IndexStatus::Active))
}

impl Connection {
    pub(crate) async fn describe(&self) -> Result<TableDescription> {
        let output = self
            .client
            .describe_table()
            .table_name(&*self.table)
            .send()
            .await
            .map_err(|error| Failure::new(error, false).error)?;
        output.table.ok_or_else(|| Error::new(ErrorKind::Service, "the reply describes no table"))
    }

    /// Waits until the table and its GSIs are active, for at most `patience`. A description may lag behind a change,
    /// so it must also list the GSI `expected`.
    pub(crate) async fn wait_until_active(&self, patience: Duration, expected: Option<&str>) -> Result<()> {
        let (mut waited, mut pause) = (Duration::ZERO, Duration::from_millis(50));
        while waited <= patience {
            match self.describe().await {
                Ok(table) => {
                    let mut indexes = table.global_secondary_indexes().iter();
                    if is_active(&table) && (expected.is_none() || indexes.any(|index| index.index_name() == expected))
                    {
                        return Ok(());
                    }
                }
                // A new table may not be found at first.
                Err(error) if error.kind() == ErrorKind::TableNotFound && waited < Duration::from_secs(30) => {}
                Err(error) => return Err(error),
            }
            self.sleep(pause).await;
            (waited, pause) = (waited + pause, (pause * 2).min(Duration::from_secs(5)));
        }
        Err(Error::new(ErrorKind::Service, format!("the table is not active after {} seconds", waited.as_secs())))
    }

    pub(crate) async fn enable_ttl(&self, attribute: &str) -> Result<()> {
        let ttl = TimeToLiveSpecification::builder().enabled(true).attribute_name(attribute).build()?;
        let sent =
            self.client.update_time_to_live().table_name(&*self.table).time_to_live_specification(ttl).send().await;
        sent.map(drop).map_err(|error| Failure::new(error, false).error)
    }

    async fn create(&self, table: &TableDef) -> Result<()> {
        let input = table.create_request(&self.table)?;
        let request = (self.client.create_table())
            .set_table_name(input.table_name)
            .set_key_schema(input.key_schema)
            .set_attribute_definitions(input.attribute_definitions)
            .set_global_secondary_indexes(input.global_secondary_indexes)
            .set_local_secondary_indexes(input.local_secondary_indexes)
            .set_billing_mode(input.billing_mode)
            .set_provisioned_throughput(input.provisioned_throughput)
            .set_stream_specification(input.stream_specification);
        request.send().await.map_err(|error| Failure::new(error, false).error)?;
        self.wait_until_active(PATIENCE, None).await?;
        match table.ttl {
            Some(attribute) => self.enable_ttl(attribute).await,
            None => Ok(()),
        }
    }
}

impl<T: Table> Db<T> {
    /// Creates the table with its indexes, stream and TTL, and waits until it is active.
    ///
    /// # Errors
    /// `AlreadyExists` if a table has its name.
    pub async fn create_table(&self) -> Result<()> {
        let call = Call::new(self.connection.clone(), "create_table", None);
        Box::pin(self.connection.create(T::DEF)).await.map_err(|error| call.fail(error))
    }
}
