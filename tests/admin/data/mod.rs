//! Audit, backfill, migration, import and export.

mod audit;
mod backfill;
mod club;
mod commands;
mod designs;
mod export;
mod import;
mod kill;
mod migrate;
