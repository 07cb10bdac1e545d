//! Keys, queries, filters, paging and the codec.

mod app;
mod hostile;
mod indexes;
mod oracle;
mod retail;
mod round_trip;
mod scalar_ranges;
mod scalars;
mod text_ranges;
mod texts;
mod codec;
mod engine;
mod errors;
mod filters;
mod golden;
mod identity;
mod paging;
mod values;
