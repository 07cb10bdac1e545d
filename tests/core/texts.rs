//! One text value in every spelling, for tables with different separators.

use dynamo_model::{Db, Entity, Table};

use crate::hostile::Ends;
use crate::oracle::{Row, Whole};

/// The sort attribute of each spelling.
pub const SPELLINGS: [&str; 6] = ["inner", "last", "trailed", "raw", "raw_trailed", "bare"];

#[derive(Debug, Clone)]
pub enum Ask<'a> {
    Is(&'a str),
    In(Ends<&'a str>),
    StartsWith(&'a str),
}

pub trait Texts: Row {
    const SEPARATOR: char;
    fn new(id: u32, text: &str) -> Self;
    fn text(&self) -> &str;
    fn ask(db: &Db<Self::Table>, spelling: &str, ask: Ask<'_>) -> Whole<Self, true>;
}

macro_rules! ask {
    ($db:ident, $ask:ident, $start:expr, $is:ident, $in:ident, $starts_with:ident) => {
        match $ask {
            Ask::Is(text) => $db.query($start.$is(text)),
            Ask::In(ends) => $db.query($start.$in(ends)),
            Ask::StartsWith(text) => $db.query($start.$starts_with(text)),
        }
    };
}

macro_rules! texts {
    ($($table:ident $entity:ident $separator:tt $inner:tt $last:tt $trailed:tt $raw_trailed:tt;)*) => {$(
        #[derive(Table)]
        #[dynamo(name = "texts", pk = number("id"), separator = $separator, entities($entity))]
        #[dynamo(gsi(name = "inner", pk = "all", sk = "inner"), gsi(name = "last", pk = "all", sk = "last"))]
        #[dynamo(gsi(name = "trailed", pk = "all", sk = "trailed"), gsi(name = "raw", pk = "all", sk = "raw"))]
        #[dynamo(gsi(name = "raw_trailed", pk = "all", sk = "raw_trailed"), gsi(name = "bare", pk = "all", sk = "bare"))]
        pub struct $table;

        #[derive(Debug, Clone, PartialEq, Entity)]
        #[dynamo(table = $table, pk = "{id}")]
        #[dynamo(gsi(by_a, name = "inner", pk = "all", sk = $inner), gsi(by_b, name = "last", pk = "all", sk = $last))]
        #[dynamo(gsi(by_c, name = "trailed", pk = "all", sk = $trailed), gsi(by_d, name = "raw", pk = "all", sk = "R{d:raw}"))]
        #[dynamo(gsi(by_e, name = "raw_trailed", pk = "all", sk = $raw_trailed), gsi(by_f, name = "bare", pk = "all", sk = "{f}"))]
        pub struct $entity {
            id: u32,
            #[dynamo(key_only)] a: String,
            #[dynamo(key_only)] b: String,
            #[dynamo(key_only)] c: String,
            #[dynamo(key_only)] d: String,
            #[dynamo(key_only)] e: String,
            #[dynamo(key_only)] f: Option<String>,
        }

        impl Texts for $entity {
            const SEPARATOR: char = $separator.as_bytes()[0] as char;

            fn new(id: u32, text: &str) -> Self {
                let [a, b, c, d, e] = [text; 5].map(String::from);
                Self { id, a, b, c, d, e, f: (!text.is_empty()).then(|| text.into()) }
            }

            fn text(&self) -> &str {
                &self.a
            }

            fn ask(db: &Db<$table>, spelling: &str, ask: Ask<'_>) -> Whole<Self, true> {
                match spelling {
                    "inner" => ask!(db, ask, Self::by_a(), a, a_in, a_starts_with),
                    "last" => ask!(db, ask, Self::by_b(), b, b_in, b_starts_with),
                    "trailed" => ask!(db, ask, Self::by_c(), c, c_in, c_starts_with),
                    "raw" => ask!(db, ask, Self::by_d(), d, d_in, d_starts_with),
                    "raw_trailed" => ask!(db, ask, Self::by_e(), e, e_in, e_starts_with),
                    _ => ask!(db, ask, Self::by_f(), f, f_in, f_starts_with),
                }
            }
        }
    )*};
}

// A trailing literal that is the separator's code makes `%` look like an escape.
texts! {
    Hashes Hash "#" "T#{a}#{id:04}" "T#{b}" "{c}23" "{e:raw}#END";
    Bangs Bang "!" "T!{a}!{id:04}" "T!{b}" "{c}!END" "{e:raw}2";
    Dashes Dash "-" "{a}-{id:04}" "T-{b}" "{c}2D" "{e:raw}-END";
    Colons Colon ":" "T:{a}:{id:04}" "T:{b}" "{c} END" "{e:raw}:";
    Pipes Pipe "|" "T|{a}|{id:04}" "T|{b}" "{c}|END" "{e:raw}é";
}
