//! Keys, queries, filters, paging and the codec.

mod allocations;
mod app;
mod codec;
mod engine;
mod errors;
mod filters;
mod fuzzed;
mod golden;
mod hostile;
pub mod hygiene;
mod identity;
mod indexes;
mod interop;
mod oracle;
mod paging;
mod retail;
mod round_trip;
mod scalar_ranges;
mod scalars;
mod text_ranges;
mod texts;
mod values;
