//! The rules, run as ordinary functions on models that are built here.

mod collisions;
mod entities;
mod languages;
mod model;
mod reads;
