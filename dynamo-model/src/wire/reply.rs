//! A successful reply, always as DynamoDB JSON.
//!
//! With a mock or another protocol there are no such bytes. The SDK's typed output is then written out as JSON, so
//! that one path reads both.

use aws_sdk_dynamodb::operation::{
    batch_get_item::BatchGetItemOutput, batch_write_item::BatchWriteItemOutput, delete_item::DeleteItemOutput,
    get_item::GetItemOutput, put_item::PutItemOutput, query::QueryOutput, scan::ScanOutput,
    transact_get_items::TransactGetItemsOutput, transact_write_items::TransactWriteItemsOutput,
    update_item::UpdateItemOutput,
};
use aws_sdk_dynamodb::types::ConsumedCapacity;
use bytes::Bytes;

use crate::codec::{Item, JsonSink, Sink};
use crate::error::Result;

pub(crate) struct Reply {
    pub(crate) bytes: Bytes,
    pub(super) is_write: bool,
    /// Whether an earlier attempt may have applied too.
    pub(crate) unsure: bool,
}

/// Builds the JSON of a reply.
#[derive(Default)]
pub(super) struct Json {
    out: Vec<u8>,
}

impl Json {
    fn nested(
        &mut self,
        name: Option<&str>,
        brackets: [&str; 2],
        contents: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut sink = JsonSink::new(&mut self.out);
        name.inspect(|name| sink.name(name));
        sink.start(brackets[0]);
        contents(self)?;
        self.out.extend_from_slice(brackets[1].as_bytes());
        Ok(())
    }

    fn object(&mut self, name: Option<&str>, members: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.nested(name, ["{", "}"], members)
    }

    fn array<T>(&mut self, name: &str, elements: &[T], write: impl Fn(&mut Self, &T) -> Result<()>) -> Result<()> {
        self.nested(Some(name), ["[", "]"], |json| elements.iter().try_for_each(|element| write(json, element)))
    }

    fn item(&mut self, name: &str, item: Option<&Item>) -> Result<()> {
        let Some(item) = item else { return Ok(()) };
        JsonSink::new(&mut self.out).name(name);
        JsonSink::item(&mut self.out, item).map(drop)
    }

    fn items(&mut self, name: &str, items: &[Item]) -> Result<()> {
        self.array(name, items, |json, item| JsonSink::item(&mut json.out, item).map(drop))
    }

    fn number(&mut self, name: &str, number: impl ToString) {
        let mut sink = JsonSink::new(&mut self.out);
        sink.name(name);
        sink.start(&number.to_string());
    }

    fn capacity<'a>(&mut self, consumed: impl IntoIterator<Item = &'a ConsumedCapacity>) -> Result<()> {
        let units: f64 = consumed.into_iter().filter_map(|consumed| consumed.capacity_units).sum();
        self.object(Some("ConsumedCapacity"), |json| {
            json.number("CapacityUnits", units);
            Ok(())
        })
    }
}

/// An output of the SDK.
pub(super) trait Output {
    /// Whether it holds items or keys, which it does not when the SDK was handed `{}`.
    fn is_filled(&self) -> bool;

    fn write(&self, json: &mut Json) -> Result<()>;

    fn to_json(&self) -> Result<Bytes> {
        let mut json = Json::default();
        json.object(None, |json| self.write(json))?;
        Ok(json.out.into())
    }
}

macro_rules! outputs {
    ($($($type:ty),*: |$output:ident, $json:ident| $filled:expr, $write:block)*) => {$($(
        impl Output for $type {
            fn is_filled(&self) -> bool {
                let $output = self;
                $filled
            }

            fn write(&self, $json: &mut Json) -> Result<()> {
                let $output = self;
                $json.capacity($output.consumed_capacity())?;
                $write
            }
        }
    )*)*};
}

outputs! {
    GetItemOutput: |output, json| output.item.is_some(), { json.item("Item", output.item()) }
    PutItemOutput, UpdateItemOutput, DeleteItemOutput: |output, json| output.attributes.is_some(), {
        json.item("Attributes", output.attributes())
    }
    QueryOutput, ScanOutput: |output, json| output.items.is_some(), {
        json.number("ScannedCount", output.scanned_count);
        json.items("Items", output.items())?;
        json.item("LastEvaluatedKey", output.last_evaluated_key())
    }
    TransactWriteItemsOutput: |output, json| output.consumed_capacity.is_some(), { Ok(()) }
    TransactGetItemsOutput: |output, json| output.responses.is_some(), {
        json.array("Responses", output.responses(), |json, response| json.object(None, |json| json.item("Item", response.item())))
    }
    BatchGetItemOutput: |output, json| output.responses.is_some() || output.unprocessed_keys.is_some(), {
        json.object(Some("Responses"), |json| output.responses.iter().flatten().try_for_each(|(table, items)| json.items(table, items)))?;
        json.object(Some("UnprocessedKeys"), |json| {
            output.unprocessed_keys.iter().flatten().try_for_each(|(table, left)| json.object(Some(table), |json| json.items("Keys", left.keys())))
        })
    }
    BatchWriteItemOutput: |output, json| output.unprocessed_items.is_some(), {
        json.object(Some("UnprocessedItems"), |json| {
            output.unprocessed_items.iter().flatten().try_for_each(|(table, writes)| {
                json.array(table, writes, |json, write| {
                    json.object(None, |json| match (write.put_request(), write.delete_request()) {
                        (Some(put), _) => json.object(Some("PutRequest"), |json| json.item("Item", Some(put.item()))),
                        (_, delete) => json.object(Some("DeleteRequest"), |json| json.item("Key", delete.map(|delete| delete.key()))),
                    })
                })
            })
        })
    }
}
