//! The SDK's typed input for a batch whose body we wrote.

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::types::{DeleteRequest, KeysAndAttributes, PutRequest, WriteRequest};

use crate::codec::{JsonSource, Source};
use crate::error::Result;

/// Whether the client may look at a request's input or write it in its own way. An interceptor or a mock would
/// otherwise see a batch with no entries, and what it changed would be lost.
pub(super) fn is_needed(client: &Client) -> bool {
    client.config().interceptors().next().is_some() || client.config().protocol().is_some()
}

/// Calls `read` on the entry of the body's one table.
fn table_entry<'de>(body: &'de [u8], mut read: impl FnMut(&mut JsonSource<'de>) -> Result<()>) -> Result<()> {
    JsonSource::new(body)?.members(|_, json| json.members(|_, json| read(json)))
}

pub(super) fn reads(body: &[u8]) -> Result<KeysAndAttributes> {
    let (mut keys, mut consistent) = (Vec::new(), None);
    table_entry(body, |json| {
        json.members(|name, json| match name {
            "Keys" => json.elements(|json| json.item().map(|key| keys.push(key))),
            _ => json.skip().map(|()| consistent = Some(true)),
        })
    })?;
    Ok(KeysAndAttributes::builder().set_keys(Some(keys)).set_consistent_read(consistent).build()?)
}

pub(super) fn writes(body: &[u8]) -> Result<Vec<WriteRequest>> {
    let mut writes = Vec::new();
    let mut write = |json: &mut JsonSource<'_>| {
        json.members(|_, json| {
            json.members(|name, json| {
                let (write, item) = (WriteRequest::builder(), Some(json.item()?));
                let write = match name {
                    "Item" => write.put_request(PutRequest::builder().set_item(item).build()?),
                    _ => write.delete_request(DeleteRequest::builder().set_key(item).build()?),
                };
                writes.push(write.build());
                Ok(())
            })
        })
    };
    table_entry(body, |json| json.elements(&mut write))?;
    Ok(writes)
}
