//! The embedded engine, and futures that can move between threads.

use std::time::Duration;

use dynamo_model::{Db, Engine, Entity};
use futures_util::StreamExt;

use crate::app::{App, AppItem, Ticket, ticket};

#[tokio::test]
async fn each_embedded_table_is_alone_and_lives_as_long_as_its_last_handle() {
    let (one, other) = (Db::<App>::embedded().await.unwrap(), Db::<App>::embedded().await.unwrap());
    one.put(&ticket(1)).await.unwrap();
    assert_eq!(other.scan::<AppItem>().count().await.unwrap(), 0);

    let (client, query) = (one.client().clone(), one.query(Ticket::primary("u1")));
    drop(one);
    assert_eq!(client.list_tables().send().await.unwrap().table_names(), ["app"]);
    assert_eq!(query.all().await.unwrap(), [ticket(1)]);

    let retries = aws_sdk_dynamodb::config::retry::RetryConfig::standard().with_max_backoff(Duration::ZERO);
    let client = aws_sdk_dynamodb::Client::from_conf(client.config().to_builder().retry_config(retries).build());
    assert!(Db::<App>::new(client).get(ticket(1)).await.is_err());
}

#[tokio::test]
async fn a_local_handle_reaches_a_server_by_its_url() {
    let engine = Engine::start().unwrap();
    let db = Db::<App>::local(engine.url()).with_table_name("staging");
    db.create_table().await.unwrap();
    db.create(&ticket(1)).await.unwrap();
    assert_eq!(db.client().list_tables().send().await.unwrap().table_names(), ["staging"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_operation_runs_in_a_spawned_task() {
    let task = tokio::spawn(async {
        let db = Db::<App>::embedded().await?;
        let (row, f) = (ticket(1), Ticket::fields());
        db.create(&row).await?;
        db.put(&row).when(f.tier.eq(1)).await?;
        db.batch_put([ticket(2), ticket(3)].iter()).await?;
        db.delete(ticket(3).to_key()).await?;
        let query = db.query(Ticket::everywhere()).filter(f.open.eq(true));
        Ok::<_, dynamo_model::Error>([
            db.get(&row).await?.iter().count(),
            query.clone().first().await?.iter().count(),
            query.clone().all().await?.len(),
            query.clone().limit(5).page().await?.items.len(),
            query.stream().count().await,
            db.query(Ticket::by_day("k1")).hydrate().count().await?,
            db.scan::<AppItem>().parallel(2).count().await?,
        ])
    });
    assert_eq!(task.await.unwrap().unwrap(), [1, 1, 2, 2, 2, 2, 2]);
}
