//! Writes: updates, moves, constraints, transactions and batches, also under faults.

mod batch_reads;
mod batches;
mod clients;
mod expiry;
mod fixture;
mod guards;
mod indexes;
mod lost_replies;
mod model;
mod modify;
mod observability;
mod property;
mod retail;
mod stress;
mod transactions;
mod unique;
mod updates;
mod versions;
