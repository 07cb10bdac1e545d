//! A model, ready to be written out.

use serde::Serialize;

use super::snapshot::Snapshot;
use super::structure::Structure;
use super::{infrastructure, page, terraform, workbench};
use crate::codec::Item;
use crate::db::Db;
use crate::error::Result;
use crate::key::ItemKey;
use crate::model::{Identity, Model, Table};
use crate::schema::TableDef;
use crate::wire::Failure;

/// What [`Schema::render`] writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum SchemaFormat {
    /// The snapshot that `check` reads
    Json,
    /// A CloudFormation template, in JSON
    #[cfg_attr(feature = "cli", value(name = "cloudformation"))]
    CloudFormation,
    /// An `aws_dynamodb_table` resource
    Terraform,
    /// The input of `aws dynamodb create-table --cli-input-json`
    CreateTable,
    /// A NoSQL Workbench data model
    Workbench,
    /// One self-contained page of keys, access patterns and sample items
    Html,
}

/// A table and its entities, to be written as infrastructure code, a snapshot or a page. It needs no client.
///
/// ```
/// # use dynamo_model::{Entity, Table};
/// # #[derive(Table)]
/// # #[dynamo(name = "shop", pk = "PK", entities(User))]
/// # struct Shop;
/// # #[derive(Entity)]
/// # #[dynamo(table = Shop, pk = "USER#{id}")]
/// # struct User { id: String }
/// use dynamo_model::admin::{Schema, SchemaFormat};
///
/// # fn main() {
/// let resource = Schema::of::<Shop>().with_table_name("shop-staging").render(SchemaFormat::Terraform);
/// assert!(resource.contains("\"shop-staging\""));
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Schema {
    pub(super) def: &'static TableDef,
    pub(super) table: Structure,
    pub(super) models: Vec<&'static Model>,
    /// In key order.
    pub(super) samples: Vec<Item>,
}

impl Schema {
    /// The schema of `T`.
    pub fn of<T: Table>() -> Self {
        let models = T::MODELS.iter().map(|model| model()).collect();
        Self { def: T::DEF, table: Structure::of_model(T::DEF), models, samples: Vec::new() }
    }

    /// Gives the table this name, such as one for each stage. The snapshot keeps the model's.
    pub fn with_table_name(mut self, name: impl Into<String>) -> Self {
        self.table.name = name.into();
        self
    }

    /// Adds items for the page and the Workbench model to show, as from [`sample`] or
    /// [`to_item`](crate::Entity::to_item). One that lacks the table's key is left out.
    pub fn with_samples(mut self, items: impl IntoIterator<Item = Item>) -> Self {
        self.samples.extend(items.into_iter().filter(|item| ItemKey::of_item(self.def, item).is_some()));
        self.samples.sort_by_cached_key(|item| ItemKey::of_item(self.def, item));
        self
    }

    /// The text of a file in `format`.
    pub fn render(&self, format: SchemaFormat) -> String {
        match format {
            SchemaFormat::Json => pretty(&Snapshot::of(self)),
            SchemaFormat::CloudFormation => pretty(&infrastructure::cloudformation(&self.table)),
            SchemaFormat::Terraform => terraform::resource(self.def.name, &self.table),
            SchemaFormat::CreateTable => pretty(&infrastructure::create_table(&self.table)),
            SchemaFormat::Workbench => pretty(&workbench::model(self)),
            SchemaFormat::Html => page::render(self),
        }
    }

    /// What the model says and `format` has no place for, a sentence each.
    pub fn omissions(&self, format: SchemaFormat) -> Vec<String> {
        let ttl = self.table.ttl.iter().map(|name| format!("TTL on `{name}`"));
        let (left_out, why): (Vec<_>, _) = match format {
            SchemaFormat::CreateTable => (ttl.collect(), "it takes a second request, `update-time-to-live`"),
            SchemaFormat::Workbench => {
                let indexes = self.table.indexes.iter().filter(|index| !workbench::holds(index));
                let indexes = indexes.map(|index| format!("the {} `{}`", index.kind(), index.name));
                let stream = self.table.stream.iter().map(|_| "the stream".into());
                (indexes.chain(ttl).chain(stream).collect(), "version 3.0 of Workbench's format has no place for it")
            }
            _ => return Vec::new(),
        };
        left_out.iter().map(|what| format!("{what} is left out: {why}")).collect()
    }

    /// The position of the entity whose key `item` has.
    pub(super) fn entity_of(&self, item: &Item) -> Option<usize> {
        let identity = Identity::of_item(self.def, item);
        self.models.iter().position(|model| identity.is(model))
    }
}

/// Indented JSON that ends its line.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map here has text keys") + "\n"
}

/// The first `limit` items of a scan as they are stored, for [`Schema::with_samples`].
///
/// # Errors
/// `TableNotFound`, or another failure of the scan.
pub async fn sample<T: Table>(db: &Db<T>, limit: usize) -> Result<Vec<Item>> {
    let (mut items, mut start) = (Vec::new(), None);
    while items.len() < limit {
        let scan = db.client().scan().table_name(db.table_name()).set_exclusive_start_key(start);
        let sent = scan.limit((limit - items.len()).try_into().unwrap_or(i32::MAX)).send().await;
        let page = sent.map_err(|error| Failure::new(error, false).error.during("sample"))?;
        items.extend(page.items.unwrap_or_default());
        start = page.last_evaluated_key.filter(|key| !key.is_empty());
        if start.is_none() {
            break;
        }
    }
    Ok(items)
}
