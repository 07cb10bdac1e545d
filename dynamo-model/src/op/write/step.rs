//! One conditional write of one item, as a request of its own or as an action of a transaction.

use aws_sdk_dynamodb::operation::{delete_item::DeleteItemInput, put_item::PutItemInput, update_item::UpdateItemInput};
use aws_sdk_dynamodb::types::{self, ReturnValue, ReturnValuesOnConditionCheckFailure, TransactWriteItem};

use crate::codec::Item;
use crate::error::{Error, Result};
use crate::expr::{Clause, Node, Path, Placeholders};
use crate::key::ItemKey;
use crate::schema::TableDef;
use crate::wire::Request;

pub(crate) struct Step {
    pub(super) key: ItemKey,
    pub(super) effect: Effect,
    pub(super) condition: Node,
    pub(super) purpose: Purpose,
}

pub(crate) enum Effect {
    Put(Item),
    Update(Vec<(Path, Clause)>),
    Delete,
    Check,
}

/// What it means when a step's condition fails.
#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    /// The item is not as the plan assumed.
    Main,
    /// The key that the item moves to is taken.
    Arrival,
    /// The value of this unique field is taken.
    Claim(usize),
    /// The marker with this key is not the item's to delete.
    Release(ItemKey),
}

/// Finishes a builder of the SDK with what every write has.
macro_rules! finish {
    ($builder:expr, $name:expr, $condition:expr, $placeholders:ident) => {{
        let builder = $builder;
        let condition = $placeholders.condition($condition)?;
        let (names, values) = $placeholders.finish();
        builder
            .table_name($name)
            .set_return_values_on_condition_check_failure(
                condition.is_some().then_some(ReturnValuesOnConditionCheckFailure::AllOld),
            )
            .set_condition_expression(condition)
            .set_expression_attribute_names(names)
            .set_expression_attribute_values(values)
            .build()?
    }};
}

impl Step {
    pub(super) fn request(self, name: &str, table: &TableDef, returns: Option<ReturnValue>) -> Result<Request> {
        let mut placeholders = Placeholders::default();
        let key = || Some(self.key.to_item(table));
        Ok(match self.effect {
            Effect::Put(item) => Request::PutItem(finish!(
                PutItemInput::builder().set_item(Some(item)).set_return_values(returns),
                name,
                self.condition,
                placeholders
            )),
            Effect::Update(clauses) => {
                let update = UpdateItemInput::builder().set_key(key()).update_expression(placeholders.update(clauses)?);
                Request::UpdateItem(finish!(update.set_return_values(returns), name, self.condition, placeholders))
            }
            Effect::Delete => Request::DeleteItem(finish!(
                DeleteItemInput::builder().set_key(key()).set_return_values(returns),
                name,
                self.condition,
                placeholders
            )),
            Effect::Check => return Err(Error::request("only a transaction can check an item without writing it")),
        })
    }

    pub(super) fn action(self, name: &str, table: &TableDef) -> Result<TransactWriteItem> {
        let mut placeholders = Placeholders::default();
        let key = || Some(self.key.to_item(table));
        let action = TransactWriteItem::builder();
        let action = match self.effect {
            Effect::Put(item) => {
                action.put(finish!(types::Put::builder().set_item(Some(item)), name, self.condition, placeholders))
            }
            Effect::Update(clauses) => {
                let update = types::Update::builder().set_key(key()).update_expression(placeholders.update(clauses)?);
                action.update(finish!(update, name, self.condition, placeholders))
            }
            Effect::Delete => {
                action.delete(finish!(types::Delete::builder().set_key(key()), name, self.condition, placeholders))
            }
            Effect::Check => action.condition_check(finish!(
                types::ConditionCheck::builder().set_key(key()),
                name,
                self.condition,
                placeholders
            )),
        };
        Ok(action.build())
    }
}
