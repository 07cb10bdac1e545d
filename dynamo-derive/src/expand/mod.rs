//! The generated code, one file for each thing emitted.
//!
//! Inside [`Runtime::scope`](crate::runtime::Runtime::scope) the runtime is `__p`. Locals and type parameters start
//! with two underscores so that they hide nothing of the user's, and they keep the macro's span: under `macro_rules!`,
//! a local with a span of the user's would not resolve.

mod codec;
pub mod collection;
mod def;
mod docs;
pub mod entity;
mod field;
mod fields;
mod key;
pub mod key_part;
pub mod names;
pub mod nested;
pub mod projection;
mod query;
pub mod table;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

/// An `Option` as an expression.
fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// A position as a literal.
fn number(position: usize) -> Literal {
    Literal::usize_unsuffixed(position)
}
