//! Where an example keeps its table.

use dynamo_model::{Db, ErrorKind, Result, Table};

/// The embedded engine, unless an option names another place.
#[derive(clap::Args)]
pub struct Place {
    /// Use DynamoDB Local or the like at this URL
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// Use AWS, with the usual configuration. The table is left there
    #[arg(long, conflicts_with = "endpoint")]
    aws: bool,
}

impl Place {
    /// The handle of the table, which is created if need be.
    pub async fn connect<T: Table>(self) -> Result<Db<T>> {
        let db = match self.endpoint {
            Some(url) => Db::local(url),
            None if self.aws => {
                let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
                Db::new(aws_sdk_dynamodb::Client::new(&config))
            }
            None => return Db::embedded().await,
        };
        match db.create_table().await {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => Ok(db),
        }
    }
}
