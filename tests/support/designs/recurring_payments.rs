//! Two entities told apart by the start of the sort key, and two indexes that hold only some attributes.

use std::collections::BTreeMap;

use dynamo_model::{Entity, Table};
use jiff::Timestamp;
use jiff::civil::Date;

#[derive(Table)]
#[dynamo(name = "ReoccuringPayments", pk = "PK", sk = "SK", ttl = "TTL", entities(Subscription, Receipt))]
#[dynamo(gsi(
    name = "GSI-1",
    pk = "NextReminderDate",
    sk = "LastReminderDate",
    include("SKU", "Email", "NextPaymentDate")
))]
#[dynamo(gsi(
    name = "GSI-2",
    pk = "NextPaymentDate",
    sk = "LastPaymentDate",
    include("Email", "PaymentDay", "PaymentAmount", "SKU", "PaymentDetails")
))]
pub struct RecurringPayments;

impl super::Design for RecurringPayments {
    const SAMPLE: &'static str = "recurring-payments";
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = RecurringPayments, pk = "ACC#{account}", sk = "SUB#{id}#SKU#{sku}", rename_all = "PascalCase")]
#[dynamo(gsi(to_remind, name = "GSI-1", pk = "{next_reminder_date}", sk = "{last_reminder_date:millis}"))]
#[dynamo(gsi(to_charge, name = "GSI-2", pk = "{next_payment_date}", sk = "{last_payment_date:millis}"))]
pub struct Subscription {
    #[dynamo(key_only)]
    pub account: String,
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(rename = "SKU")]
    pub sku: String,
    pub email: String,
    pub payment_day: String,
    pub payment_amount: String,
    pub payment_details: BTreeMap<String, String>,
    pub last_payment_date: Timestamp,
    pub next_payment_date: Date,
    pub last_reminder_date: Timestamp,
    pub next_reminder_date: Date,
    #[dynamo(time = "millis")]
    pub created_date: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = RecurringPayments, pk = "ACC#{account}", sk = "REC#{processed_date:millis}#SKU#{sku}")]
#[dynamo(rename_all = "PascalCase")]
pub struct Receipt {
    #[dynamo(key_only)]
    pub account: String,
    #[dynamo(time = "millis")]
    pub processed_date: Timestamp,
    #[dynamo(rename = "SKU")]
    pub sku: String,
    pub email: String,
    pub processed_amount: String,
    #[dynamo(ttl)]
    pub expires: Timestamp,
}
