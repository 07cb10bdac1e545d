//! Puts, updates, deletes, transactions and batches. Each side writes the same attributes.

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::types::{AttributeValue, Put, PutRequest, ReturnValue, TransactWriteItem, WriteRequest};
use dynamo_model::Item;
use dynamodb_facade::{DynamoDBItemBatchOp, DynamoDBItemOp, DynamoDBItemTransactOp, KeyId};
use modyne::{EntityExt, ProjectionExt};

use crate::case::{Case, FACADE, MODYNE, OURS, SERDE, World};
use crate::reads::sdk_key;
use crate::shapes::{Facade, Flat, GROUP, Large, Shape, TABLE, rows_of, samples};

pub fn sdk_item<S: Shape>(value: &S, id: &str) -> Item {
    let mut item: Item = serde_dynamo::to_item(value).unwrap();
    item.extend(sdk_key::<S>(id));
    item.insert("entity_type".into(), AttributeValue::S(<S as dynamo_model::Entity>::DEF.type_name.unwrap().into()));
    item
}

pub async fn sdk_batch_put(client: &Client, values: &[Flat]) {
    let put = |value: &Flat| PutRequest::builder().set_item(Some(sdk_item(value, &value.id))).build().unwrap();
    let writes = values.iter().map(|value| WriteRequest::builder().put_request(put(value)).build());
    client.batch_write_item().request_items(TABLE, writes.collect()).send().await.unwrap();
}

pub async fn facade_batch_put(values: &[Flat]) {
    dynamodb_facade::dynamodb_batch_write::<Facade>(values.iter().map(DynamoDBItemBatchOp::batch_put).collect())
        .await
        .unwrap();
}

macro_rules! put {
    ($world:ident, $shape:ident, $name:expr) => {{
        let value: &$shape = &samples(1).leak()[0];
        ($world.case($name, "{}", ()))
            .side(OURS, async move || $world.db.put(value).await.unwrap())
            .side_with(
                MODYNE,
                || value.clone(),
                async |value| drop(EntityExt::put(value).execute(&$world.modyne).await.unwrap()),
            )
            .side(FACADE, async move || DynamoDBItemOp::put(value).await.unwrap())
            .side(SERDE, async move || {
                $world
                    .client
                    .put_item()
                    .table_name(TABLE)
                    .set_item(Some(sdk_item(value, &value.id)))
                    .send()
                    .await
                    .unwrap();
            })
            .done()
    }};
}

pub fn cases(world: &'static World) -> Vec<Case> {
    let values: &[Flat] = samples(25).leak();
    let batch = (world.case("batch write (25 items)", r#"{"UnprocessedItems":{}}"#, ()))
        .side(OURS, async move || world.db.batch_put(values).await.unwrap())
        .side_with(
            MODYNE,
            || values.to_vec(),
            async |values| {
                let batch = values
                    .into_iter()
                    .fold(modyne::model::BatchWrite::new(), |batch, value| batch.operation(EntityExt::put(value)));
                batch.execute(&world.modyne).await.unwrap();
            },
        )
        .side(FACADE, async move || facade_batch_put(values).await)
        .side(SERDE, async move || sdk_batch_put(&world.client, values).await);
    let (small, large) = (put!(world, Flat, "put"), put!(world, Large, "put, 300 KB"));
    vec![
        batch.done(),
        small,
        large,
        update(world, &values[0]),
        delete(world, &values[0].id),
        transaction(world, &values[..3]),
    ]
}

/// Sets one field of an item that must exist, and returns the item.
fn update(world: &'static World, value: &'static Flat) -> Case {
    let id = value.id.as_str();
    (world.case("update", format!(r#"{{"Attributes":{}}}"#, rows_of(std::slice::from_ref(value))[0]), value.clone()))
        .side(OURS, async move || world.db.update(Flat::key(GROUP, id)).set(Flat::fields().name, "Ada").await.unwrap())
        .side(MODYNE, async move || {
            let set = modyne::expr::Update::new("SET #name = :name").name("#name", "name").value(":name", "Ada");
            let update = <Flat as EntityExt>::update((GROUP, id))
                .expression(set)
                .condition(modyne::expr::Condition::new("attribute_exists(PK)"));
            let output = update.execute_with_return(&world.modyne, ReturnValue::AllNew).await.unwrap();
            ProjectionExt::from_item(output.attributes.unwrap()).unwrap()
        })
        .side(FACADE, async move || {
            Flat::update_by_id(KeyId::pk(GROUP).sk(id), dynamodb_facade::Update::set("name", "Ada"))
                .exists()
                .await
                .unwrap()
        })
        .side(SERDE, async move || {
            let update = (world.client.update_item().table_name(TABLE).set_key(Some(sdk_key::<Flat>(id))))
                .update_expression("SET #name = :name")
                .condition_expression("attribute_exists(PK)")
                .expression_attribute_names("#name", "name")
                .expression_attribute_values(":name", AttributeValue::S("Ada".into()));
            serde_dynamo::from_item(update.return_values(ReturnValue::AllNew).send().await.unwrap().attributes.unwrap())
                .unwrap()
        })
        .done()
}

/// Shows what the SDK charges for any interceptor on a call.
#[derive(Debug)]
struct Idle;

#[aws_smithy_runtime_api::client::interceptors::dyn_dispatch_hint]
impl aws_sdk_dynamodb::config::Intercept for Idle {
    fn name(&self) -> &'static str {
        "idle"
    }
}

fn delete(world: &'static World, id: &'static str) -> Case {
    let plain = move || world.client.delete_item().table_name(TABLE).set_key(Some(sdk_key::<Flat>(id)));
    (world.case("delete", "{}", ()))
        .side(OURS, async move || world.db.delete(Flat::key(GROUP, id)).await.unwrap())
        .side(MODYNE, async move || {
            drop(<Flat as EntityExt>::delete((GROUP, id)).execute(&world.modyne).await.unwrap())
        })
        .side(FACADE, async move || Flat::delete_by_id(KeyId::pk(GROUP).sk(id)).return_none().await.unwrap())
        .side(SERDE, async move || drop(plain().send().await.unwrap()))
        .side("SDK with an idle interceptor", async move || {
            drop(plain().customize().interceptor(Idle).send().await.unwrap())
        })
        .done()
}

fn transaction(world: &'static World, values: &'static [Flat]) -> Case {
    let send = async |actions: Vec<TransactWriteItem>| {
        drop(world.client.transact_write_items().set_transact_items(Some(actions)).send().await.unwrap())
    };
    (world.case("transaction (3 puts)", "{}", ()))
        .side(OURS, async move || {
            values.iter().fold(world.db.transaction(), |transaction, value| transaction.put(value)).await.unwrap()
        })
        .side_with(
            MODYNE,
            || values.to_vec(),
            async |values| {
                let transaction = values
                    .into_iter()
                    .fold(modyne::model::TransactWrite::new(), |all, value| all.operation(EntityExt::put(value)));
                transaction.execute(&world.modyne).await.unwrap();
            },
        )
        .side(FACADE, async move || send(values.iter().map(|value| value.transact_put().build()).collect()).await)
        .side(SERDE, async move || {
            let put = |value: &Flat| {
                Put::builder().table_name(TABLE).set_item(Some(sdk_item(value, &value.id))).build().unwrap()
            };
            send(values.iter().map(|value| TransactWriteItem::builder().put(put(value)).build()).collect()).await;
        })
        .done()
}
