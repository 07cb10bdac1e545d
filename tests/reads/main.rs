//! Reads across entities: collections, trees, change events and published designs.

mod collections;
mod designs;
mod events;
mod graphql;
mod narrow;
mod projections;
mod selections;
mod trees;
