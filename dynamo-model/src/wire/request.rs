//! A request, and handing it to the SDK.

use std::future::ready;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::operation::{
    delete_item::DeleteItemInput, get_item::GetItemInput, put_item::PutItemInput, query::QueryInput, scan::ScanInput,
    transact_get_items::TransactGetItemsInput, transact_write_items::TransactWriteItemsInput,
    update_item::UpdateItemInput,
};
use aws_sdk_dynamodb::types::{KeysAndAttributes, ReturnConsumedCapacity};
use bytes::Bytes;
use futures_util::future::BoxFuture;

use super::exchange::Exchange;
use super::reply::Output;
use super::{Failure, Resend, batch_input};
use crate::error::Error;

/// A request as it would be sent, from an operation's `request()`. Print it with `{:#?}`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a request is built once and moved into the SDK")]
pub enum Request {
    /// The SDK's input.
    GetItem(GetItemInput),
    /// The SDK's input.
    PutItem(PutItemInput),
    /// The SDK's input.
    UpdateItem(UpdateItemInput),
    /// The SDK's input.
    DeleteItem(DeleteItemInput),
    /// The SDK's input.
    Query(QueryInput),
    /// The SDK's input.
    Scan(ScanInput),
    /// The SDK's input.
    TransactGetItems(TransactGetItemsInput),
    /// The SDK's input.
    TransactWriteItems(TransactWriteItemsInput),
    /// A batch, whose body is written without the SDK's types.
    BatchGetItem {
        /// The name of the table.
        table: String,
        /// The JSON body.
        body: Vec<u8>,
    },
    /// A batch, whose body is written without the SDK's types.
    BatchWriteItem {
        /// The name of the table.
        table: String,
        /// The JSON body.
        body: Vec<u8>,
    },
}

impl From<aws_sdk_dynamodb::error::BuildError> for Error {
    fn from(error: aws_sdk_dynamodb::error::BuildError) -> Self {
        Self::request(error.to_string())
    }
}

impl Request {
    /// Sends it with `exchange` watching, and gives the JSON of the reply.
    pub(super) fn send(
        self,
        client: &Client,
        exchange: Exchange,
        resend: Resend,
        metered: bool,
    ) -> BoxFuture<'static, Result<Bytes, Failure>> {
        if let Resend::Until(deadline) = resend {
            exchange.state().deadline = Some(deadline);
        }
        let swap = |mut body: Vec<u8>| {
            if metered {
                body.pop();
                body.extend_from_slice(br#","ReturnConsumedCapacity":"TOTAL"}"#);
            }
            exchange.state().request = Some(body.into());
        };
        macro_rules! send {
            ($builder:expr $(, $input:ident: $($setter:ident $field:ident),*)?) => {{
                let builder = $builder$($(.$setter($input.$field))*)?;
                let mut call = builder.set_return_consumed_capacity(metered.then_some(ReturnConsumedCapacity::Total)).customize();
                if resend == Resend::Never {
                    call = call.config_override(aws_sdk_dynamodb::Config::builder().retry_classifier(exchange.clone()));
                }
                let sent = call.interceptor(exchange.clone()).send();
                Box::pin(async move {
                    let result = sent.await;
                    let mut state = exchange.state();
                    match (result, state.reply.take()) {
                        (Ok(output), Some(bytes)) if !output.is_filled() => Ok(bytes),
                        (Ok(output), _) => Ok(output.to_json()?),
                        (Err(error), _) => Err(Failure::new(error, state.is_unsure() || state.succeeded)),
                    }
                })
            }};
        }
        macro_rules! write_item {
            ($builder:expr, $input:ident: $($setter:ident $field:ident),*) => {
                send!($builder, $input: $($setter $field,)* set_table_name table_name, set_condition_expression condition_expression,
                    set_expression_attribute_names expression_attribute_names, set_expression_attribute_values expression_attribute_values,
                    set_return_values return_values, set_return_values_on_condition_check_failure return_values_on_condition_check_failure)
            };
        }
        macro_rules! read_page {
            ($builder:expr, $input:ident: $($setter:ident $field:ident),*) => {
                send!($builder, $input: $($setter $field,)* set_table_name table_name, set_index_name index_name, set_limit limit,
                    set_consistent_read consistent_read, set_exclusive_start_key exclusive_start_key, set_filter_expression filter_expression,
                    set_projection_expression projection_expression, set_expression_attribute_names expression_attribute_names,
                    set_expression_attribute_values expression_attribute_values)
            };
        }
        match self {
            Self::GetItem(input) => {
                send!(client.get_item(), input: set_table_name table_name, set_key key, set_consistent_read consistent_read,
                set_projection_expression projection_expression, set_expression_attribute_names expression_attribute_names)
            }
            Self::PutItem(input) => write_item!(client.put_item(), input: set_item item),
            Self::UpdateItem(input) => {
                write_item!(client.update_item(), input: set_key key, set_update_expression update_expression)
            }
            Self::DeleteItem(input) => write_item!(client.delete_item(), input: set_key key),
            Self::Query(input) => {
                read_page!(client.query(), input: set_key_condition_expression key_condition_expression, set_scan_index_forward scan_index_forward)
            }
            Self::Scan(input) => {
                read_page!(client.scan(), input: set_segment segment, set_total_segments total_segments)
            }
            Self::TransactGetItems(input) => {
                send!(client.transact_get_items(), input: set_transact_items transact_items)
            }
            Self::TransactWriteItems(input) => {
                send!(client.transact_write_items(), input: set_transact_items transact_items, set_client_request_token client_request_token)
            }
            Self::BatchGetItem { table, body } if batch_input::is_needed(client) => match batch_input::reads(&body) {
                Ok(reads) => send!(client.batch_get_item().request_items(table, reads)),
                Err(error) => Box::pin(ready(Err(error.into()))),
            },
            Self::BatchWriteItem { table, body } if batch_input::is_needed(client) => {
                match batch_input::writes(&body) {
                    Ok(writes) => send!(client.batch_write_item().request_items(table, writes)),
                    Err(error) => Box::pin(ready(Err(error.into()))),
                }
            }
            // The typed input keeps the table's name, which endpoint rules may use.
            Self::BatchGetItem { table, body } => {
                swap(body);
                let keys = KeysAndAttributes::builder().set_keys(Some(Vec::new())).build();
                send!(client.batch_get_item().set_request_items(keys.ok().map(|keys| [(table, keys)].into())))
            }
            Self::BatchWriteItem { table, body } => {
                swap(body);
                send!(client.batch_write_item().request_items(table, Vec::new()))
            }
        }
    }
}
