//! The model that the examples in this crate's docs share.

/// A doc example whose lines run with a `db`, an `order`, its `key` and its fields `f` at hand.
macro_rules! example {
    ($($line:literal)*) => {
        concat!(
            "\n```\n",
            "# use dynamo_model::*;\n",
            "# #[derive(Table)] #[dynamo(name = \"shop\", pk = \"PK\", sk = \"SK\", entities(Order))] struct Shop;\n",
            "# #[derive(Entity)] #[dynamo(table = Shop, pk = \"CUSTOMER#{customer}\", sk = \"ORDER#{id:06}\")]\n",
            "# struct Order { customer: String, id: u32, cents: u32, note: Option<String> }\n",
            "# async fn example(db: Db<Shop>, order: Order, key: OrderKey, f: OrderFields) -> Result<()> {\n",
            $($line, "\n",)*
            "# Ok(()) }\n```\n",
        )
    };
}
