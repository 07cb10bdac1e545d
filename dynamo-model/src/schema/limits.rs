//! DynamoDB's limits.

pub(crate) const ITEM_BYTES: usize = 400 * 1024;
pub(crate) const PARTITION_KEY_BYTES: usize = 2048;
pub(crate) const SORT_KEY_BYTES: usize = 1024;
pub(crate) const NAME_BYTES: usize = 64 * 1024 - 1;
pub(crate) const NESTING: usize = 32;
pub(crate) const DIGITS: usize = 38;
pub(crate) const EXPRESSION_BYTES: usize = 4096;
pub(crate) const OPERATORS: usize = 300;
pub(crate) const IN_OPERANDS: usize = 100;
pub(crate) const BATCH_GET: usize = 100;
pub(crate) const BATCH_WRITE: usize = 25;
pub(crate) const REQUEST_BYTES: usize = 16 * 1024 * 1024;
pub(crate) const TRANSACTION_ACTIONS: usize = 100;
pub(crate) const TRANSACTION_BYTES: usize = 4 * 1024 * 1024;
pub(crate) const SCAN_SEGMENTS: u32 = 1_000_000;
/// DynamoDB ignores a TTL that lies further back than five years.
pub(crate) const TTL_HORIZON_SECONDS: i64 = 5 * 365 * 86_400 + 86_400;
