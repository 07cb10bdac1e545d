//! Queries, scans and gets.

use std::collections::HashMap;

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, KeysAndAttributes};
use dynamo_model::Item;
use dynamodb_facade::{DynamoDBItem, DynamoDBItemOp, KeyCondition, KeyId};
use modyne::{Aggregate, EntityExt, ProjectionExt};

use crate::case::{Case, FACADE, MODYNE, OURS, SERDE, World};
use crate::shapes::{
    self, Deep, Flat, GROUP, Large, Packed, Prose, Shape, TABLE, Wide, filling, page, rows_of, samples,
};

const MEGABYTE: usize = 1024 * 1024;

fn text(text: impl Into<String>) -> AttributeValue {
    AttributeValue::S(text.into())
}

pub fn sdk_key<S: Shape>(id: &str) -> Item {
    HashMap::from([("PK".into(), text(format!("GROUP#{GROUP}"))), ("SK".into(), text(format!("{}{id}", S::PREFIX)))])
}

pub fn sdk_query(client: &aws_sdk_dynamodb::Client, prefix: &str) -> QueryFluentBuilder {
    (client.query().table_name(TABLE).key_condition_expression("PK = :pk AND begins_with(SK, :sk)"))
        .expression_attribute_values(":pk", text(format!("GROUP#{GROUP}")))
        .expression_attribute_values(":sk", text(prefix))
}

pub fn modyne_query(prefix: &str) -> modyne::model::Query<modyne::keys::Primary> {
    modyne::model::Query::new(modyne::expr::KeyCondition::in_partition(format!("GROUP#{GROUP}")).begins_with(prefix))
}

fn by_hand(mut item: Item) -> Flat {
    let mut text = |name: &str| match item.remove(name) {
        Some(AttributeValue::S(text) | AttributeValue::N(text)) => Some(text),
        _ => None,
    };
    Flat {
        group: text("group").unwrap(),
        id: text("id").unwrap(),
        name: text("name").unwrap(),
        email: text("email").unwrap(),
        status: text("status").unwrap(),
        note: text("note"),
        quantity: text("quantity").unwrap().parse().unwrap(),
        price_cents: text("price_cents").unwrap().parse().unwrap(),
        created_at: text("created_at").unwrap().parse().unwrap(),
        active: *item["active"].as_bool().unwrap(),
    }
}

pub fn reduced<A: Aggregate>(items: Option<Vec<Item>>) -> A {
    let mut all = A::default();
    all.reduce(items.unwrap()).unwrap();
    all
}

macro_rules! query {
    ($world:ident, $shape:ident, $name:expr, $values:expr) => {{
        let values: Vec<$shape> = $values;
        let copy = values.clone();
        ($world.case(format!("{} ({} items)", $name, values.len()), page(&rows_of(&values)), values))
            .side(OURS, async || $world.db.query($shape::primary(GROUP)).all().await.unwrap())
            .side(MODYNE, async || reduced(modyne_query($shape::PREFIX).execute(&$world.modyne).await.unwrap().items))
            .side(FACADE, async || {
                $shape::query($shape::key_condition(GROUP).sk_begins_with($shape::PREFIX)).all().await.unwrap()
            })
            .side(SERDE, async || {
                serde_dynamo::from_items(sdk_query(&$world.client, $shape::PREFIX).send().await.unwrap().items.unwrap())
                    .unwrap()
            })
            .side("cloning", async move || copy.clone())
    }};
}

macro_rules! get {
    ($world:ident, $shape:ident, $name:expr) => {{
        let values = samples::<$shape>(1);
        let id: &str = values[0].id.clone().leak();
        ($world.case($name, format!(r#"{{"Item":{}}}"#, rows_of(&values)[0]), values.into_iter().next()))
            .side(OURS, async move || $world.db.get($shape::key(GROUP, id)).await.unwrap())
            .side(MODYNE, async move || {
                let item = <$shape as EntityExt>::get((GROUP, id)).execute(&$world.modyne).await.unwrap().item;
                item.map(|item| <$shape as ProjectionExt>::from_item(item).unwrap())
            })
            .side(FACADE, async move || <$shape as DynamoDBItemOp<_>>::get(KeyId::pk(GROUP).sk(id)).await.unwrap())
            .side(SERDE, async move || {
                let get = $world.client.get_item().table_name(TABLE).set_key(Some(sdk_key::<$shape>(id)));
                get.send().await.unwrap().item.map(|item| serde_dynamo::from_item(item).unwrap())
            })
    }};
}

pub fn cases(world: &'static World) -> Vec<Case> {
    let hand_mapped = async || {
        sdk_query(&world.client, Flat::PREFIX).send().await.unwrap().items.unwrap().into_iter().map(by_hand).collect()
    };
    vec![
        query!(world, Flat, "query 1 MB, flat", filling(MEGABYTE)).side("by hand", hand_mapped).done(),
        scan(world),
        query!(world, Wide, "query 1 MB, 40 fields", filling(MEGABYTE)).done(),
        query!(world, Deep, "query 1 MB, nested", filling(MEGABYTE)).done(),
        query!(world, Prose, "query 1 MB, escapes and scripts", filling(MEGABYTE)).done(),
        query!(world, Packed, "query 1 MB, binary and sets", filling(MEGABYTE)).done(),
        mixed(world),
        query!(world, Flat, "query", samples(100)).side("by hand", hand_mapped).done(),
        batch_get(world),
        query!(world, Flat, "query", samples(25)).side("by hand", hand_mapped).done(),
        get!(world, Flat, "get").done(),
        empty_call(world),
        get!(world, Large, "get, 300 KB").done(),
    ]
}

fn scan(world: &'static World) -> Case {
    let values = filling::<Flat>(MEGABYTE);
    (world.case(format!("scan 1 MB, flat ({} items)", values.len()), page(&rows_of(&values)), values))
        .side(OURS, async || world.db.scan::<Flat>().all().await.unwrap())
        .side(MODYNE, async || {
            reduced(modyne::model::Scan::<modyne::keys::Primary>::new().execute(&world.modyne).await.unwrap().items)
        })
        .side(FACADE, async || Flat::scan().all().await.unwrap())
        .side(SERDE, async || {
            serde_dynamo::from_items(world.client.scan().table_name(TABLE).send().await.unwrap().items.unwrap())
                .unwrap()
        })
        .done()
}

/// Our get of a small item, beside the SDK's get of none.
fn empty_call(world: &'static World) -> Case {
    let values = samples::<Flat>(1);
    let id: &str = values[0].id.clone().leak();
    let found = support::Body::from(format!(r#"{{"Item":{}}}"#, rows_of(&values)[0]));
    (world.case("get, beside an empty reply", "{}", true))
        .side_with(
            OURS,
            move || world.canned.reply(found.clone()),
            async move |()| world.db.get(Flat::key(GROUP, id)).await.unwrap().is_some(),
        )
        .side_with(
            "SDK, empty reply",
            || world.canned.reply("{}"),
            async move |()| {
                world
                    .client
                    .get_item()
                    .table_name(TABLE)
                    .set_key(Some(sdk_key::<Flat>(id)))
                    .send()
                    .await
                    .unwrap()
                    .item
                    .is_none()
            },
        )
        .done()
}

pub async fn sdk_batch_get(client: &aws_sdk_dynamodb::Client, ids: &[String]) -> Vec<Flat> {
    let keys = KeysAndAttributes::builder()
        .set_keys(Some(ids.iter().map(|id| sdk_key::<Flat>(id)).collect()))
        .build()
        .unwrap();
    let output = client.batch_get_item().request_items(TABLE, keys).send().await.unwrap();
    serde_dynamo::from_items(output.responses.unwrap().remove(TABLE).unwrap()).unwrap()
}

pub fn batch_reply(rows: &[String]) -> String {
    format!(r#"{{"Responses":{{"{TABLE}":[{}]}},"UnprocessedKeys":{{}}}}"#, rows.join(","))
}

fn batch_get(world: &'static World) -> Case {
    let values = samples::<Flat>(100);
    let ids: &[String] = Vec::from_iter(values.iter().map(|value| value.id.clone())).leak();
    (world.case("batch get (100 items)", batch_reply(&rows_of(&values)), values))
        .side(OURS, async move || {
            world.db.batch_get(ids.iter().map(|id| Flat::key(GROUP, id))).await.unwrap().into_iter().flatten().collect()
        })
        .side(MODYNE, async move || {
            let batch = ids.iter().fold(modyne::model::BatchGet::new(), |batch, id| {
                batch.operation(<Flat as EntityExt>::get((GROUP, id)))
            });
            reduced(batch.execute(&world.modyne).await.unwrap().responses.unwrap().remove(TABLE))
        })
        .side(SERDE, async move || sdk_batch_get(&world.client, ids).await)
        .done()
}

#[derive(Debug, Default, Clone, PartialEq, dynamo_model::Collection)]
struct Group {
    deep: Vec<Deep>,
    flat: Vec<Flat>,
    prose: Vec<Prose>,
}

modyne::projections! {
    enum Member { Deep, Flat, Prose }
}

impl Aggregate for Group {
    type Projections = Member;

    fn merge(&mut self, item: Item) -> Result<(), modyne::Error> {
        match modyne::read_projection!(item)? {
            Member::Deep(deep) => self.deep.push(deep),
            Member::Flat(flat) => self.flat.push(flat),
            Member::Prose(prose) => self.prose.push(prose),
        }
        Ok(())
    }
}

fn mixed(world: &'static World) -> Case {
    let group = Group { deep: filling(MEGABYTE / 3), flat: filling(MEGABYTE / 3), prose: filling(MEGABYTE / 3) };
    let rows = [rows_of(&group.deep), rows_of(&group.flat), rows_of(&group.prose)].concat();
    (world.case(format!("query 1 MB, mixed collection ({} items)", rows.len()), page(&rows), group))
        .side(OURS, async || world.db.collection::<Group>(Flat::primary(GROUP)).await.unwrap().unwrap())
        .side(MODYNE, async || reduced(modyne_query("").execute(&world.modyne).await.unwrap().items))
        .side(FACADE, async || {
            let query =
                dynamodb_facade::QueryRequest::<shapes::Facade>::new(KeyCondition::pk(format!("GROUP#{GROUP}")));
            let mut group = Group::default();
            for item in query.all().await.unwrap() {
                match item.attribute::<shapes::EntityType>() {
                    Some("deep") => group.deep.push(Deep::try_from_item(item).unwrap()),
                    Some("flat") => group.flat.push(Flat::try_from_item(item).unwrap()),
                    _ => group.prose.push(Prose::try_from_item(item).unwrap()),
                }
            }
            group
        })
        .side(SERDE, async || {
            let mut group = Group::default();
            for item in sdk_query(&world.client, "").send().await.unwrap().items.unwrap() {
                match item["entity_type"].as_s().unwrap().as_str() {
                    "deep" => group.deep.push(serde_dynamo::from_item(item).unwrap()),
                    "flat" => group.flat.push(serde_dynamo::from_item(item).unwrap()),
                    _ => group.prose.push(serde_dynamo::from_item(item).unwrap()),
                }
            }
            group
        })
        .done()
}
