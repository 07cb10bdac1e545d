//! The GraphQL schema, whose queries decide what is read, and its HTTP server.

use std::sync::mpsc::Sender;

use async_graphql::{Context, EmptyMutation, EmptySubscription, Object, Request, Result};
use axum::{Json, Router, routing::post};
use dynamo_model::graphql::{error, selected, window};
use dynamo_model::{Db, SelectionPlan};
use tokio::net::TcpListener;

use super::model::{Account, AccountSelection, AddressData, OrderData, Shop, User, UserData};

pub type Schema = async_graphql::Schema<Query, EmptyMutation, EmptySubscription>;

pub struct Query;

#[Object]
impl Query {
    /// The only resolver that reads the table.
    async fn user(&self, context: &Context<'_>, id: String) -> Result<Option<AccountSelection>> {
        let (db, query, members) = (context.data::<Db<Shop>>()?, context.look_ahead(), Account::members());
        let selection = db
            .select::<Account>(User::primary(id))
            // Always read, so that an unknown user is null whichever fields are asked for.
            .with(members.user)
            .with_fields(&query, &["addresses"], members.addresses)
            .with_list(&query, "orders", members.orders);
        if let Some(plans) = context.data_opt::<Sender<SelectionPlan>>() {
            plans.send(selection.plan().map_err(error)?)?;
        }
        let account = selection.await.map_err(error)?;
        Ok(selected(&account.user)?.is_some().then_some(account))
    }
}

impl AccountSelection {
    fn profile(&self) -> Result<&UserData> {
        Ok(&selected(&self.user)?.as_ref().ok_or("there is no such user")?.data)
    }
}

#[Object(name = "User")]
impl AccountSelection {
    async fn first_name(&self) -> Result<&str> {
        Ok(&self.profile()?.first_name)
    }

    async fn last_name(&self) -> Result<&str> {
        Ok(&self.profile()?.last_name)
    }

    async fn addresses(&self) -> Result<Vec<&AddressData>> {
        Ok(selected(&self.addresses)?.iter().map(|address| &address.data).collect())
    }

    /// In key order.
    async fn orders(&self, first: Option<usize>, last: Option<usize>) -> Result<Vec<&OrderData>> {
        Ok(window(selected(&self.orders)?, first, last).iter().map(|order| &order.data).collect())
    }
}

pub fn schema(db: Db<Shop>) -> Schema {
    Schema::build(Query, EmptyMutation, EmptySubscription).data(db).finish()
}

/// Answers `POST /graphql`.
pub async fn serve(schema: Schema, listener: TcpListener) -> std::io::Result<()> {
    let answer = |Json(request): Json<Request>| async move { Json(schema.execute(request).await) };
    axum::serve(listener, Router::new().route("/graphql", post(answer))).await
}
