//! The published designs: their items read back and write back equal, and their access patterns give their rows.

mod items;
mod patterns;
