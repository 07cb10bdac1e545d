//! The tools that run a table from its model, and their command line.

mod check;
mod cli;
mod data;
mod drift;
mod formats;
mod models;
mod page;
