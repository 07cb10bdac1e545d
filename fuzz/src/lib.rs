//! What the fuzz targets share.

pub mod model;
pub mod reference;
pub mod server;

/// True for one input in `count`, and always for the same ones. It rations checks that are slow.
pub fn one_in(count: u32, input: &[u8]) -> bool {
    crc32fast::hash(input).is_multiple_of(count)
}
