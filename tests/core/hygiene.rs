//! Generated code compiles, and works, wherever a user may put a derive.

use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::{Entity, KeyPart, Part, Table};

fn text(value: &str) -> AttributeValue {
    AttributeValue::S(value.into())
}

fn names(entity: &impl Entity) -> Vec<String> {
    let mut names: Vec<_> = entity.to_item().unwrap().into_keys().collect();
    names.sort();
    names
}

/// Every option of every derive, with no prelude and with the usual names taken.
#[no_implicit_prelude]
#[deny(warnings, missing_docs, unused_qualifications, unused_results)]
pub mod hostile {
    macro_rules! shadow {
        ($($name:ident)*) => {$(
            #[allow(dead_code, non_camel_case_types, reason = "only there to be picked by mistake")]
            struct $name {}
        )*};
    }
    shadow!(Result Option Vec String Default Clone Copy Debug From Into PhantomData core std dynamo_model serde);

    #[allow(dead_code, reason = "only there to be picked by mistake")]
    enum Variants {
        Ok,
        Err,
        Some,
        None,
    }
    #[allow(unused_imports, reason = "only there to be picked by mistake")]
    use Variants::*;

    type Text = ::std::string::String;
    type Maybe<T> = ::std::option::Option<T>;

    /// A table with every option.
    #[derive(::dynamo_model::Table)]
    #[dynamo(name = "hostile", pk = "PK", sk = "SK", separator = ":", type_attribute = "kind", ttl = "expires")]
    #[dynamo(partial, stream = new_image, provisioned(read = 2, write = 3), entities(S, Node))]
    #[dynamo(gsi(name = "Many", pk = ["A1", number("A2")], sk = [binary("A3"), "A4"]))]
    #[dynamo(gsi(name = "Inverted", pk = "SK", sk = "PK"))]
    #[dynamo(gsi(name = "Unused", pk = "U", keys_only))]
    #[dynamo(gsi(name = "Parents", pk = "Parent", include("kind")))]
    #[dynamo(lsi(name = "Local", sk = "L", include("expires", "kind")))]
    pub struct T;

    /// Named like a type parameter.
    #[derive(Debug, Clone, PartialEq, ::dynamo_model::KeyPart)]
    pub struct A(pub Text);

    /// Named like a type parameter.
    #[derive(Debug, Clone, PartialEq, ::dynamo_model::KeyPart)]
    #[dynamo(rename_all = "lowercase")]
    pub enum H {
        /// Named like a prelude variant.
        None,
        /// Named like a prelude variant.
        #[dynamo(rename = "any", alias = "some")]
        Some,
    }

    /// Named like a type parameter.
    #[derive(Debug, Clone, PartialEq, Default, ::serde::Serialize, ::serde::Deserialize, ::dynamo_model::Nested)]
    #[serde(crate = "::serde", rename_all = "PascalCase", default)]
    pub struct E {
        /// Named like a local.
        pub parent: Text,
        /// Holds its own type.
        #[serde(skip_serializing_if = "::std::vec::Vec::is_empty")]
        pub inner: ::std::vec::Vec<E>,
        /// Has its own codec.
        #[serde(with = "::serde_bytes")]
        pub r#ref: ::std::vec::Vec<u8>,
    }

    /// An entity whose fields are named like keywords and like the locals that a macro might use.
    #[derive(Debug, Clone, PartialEq, ::dynamo_model::Entity)]
    #[dynamo(table = T, pk = "S:{type}", sk = "{r#match}:{upper}:{value:05,desc}", type_name = "s")]
    #[dynamo(gsi(r#where, name = "Many", pk = ["{range}:{type:hash4}", "{value}"], sk = ["{out}", "{prefix:raw}"], when = listed))]
    #[dynamo(gsi(inverted, name = "Inverted", pk = table.sk, sk = table.pk))]
    #[dynamo(lsi(recent, name = "Local", sk = "{updated:millis}:{version:plain}"))]
    #[dynamo(computed(upper: Text = value(range), key_only))]
    #[dynamo(computed(listed: bool = Self::listed(row, decoder, version), rename = "Listed"))]
    #[allow(missing_docs, reason = "the generated items must have docs of their own")]
    pub struct S {
        #[dynamo(key_only)]
        pub r#type: A,
        #[dynamo(key_only)]
        pub r#match: H,
        pub value: u16,
        pub range: Text,
        pub out: ::std::vec::Vec<u8>,
        #[dynamo(unique = "PREFIX:{prefix}", alias = "start")]
        pub prefix: Maybe<Text>,
        #[dynamo(default = "slot")]
        pub row: u8,
        #[serde(with = "::serde_bytes", skip_serializing_if = "::std::vec::Vec::is_empty", default)]
        pub decoder: ::std::vec::Vec<u8>,
        #[dynamo(rename = "Field")]
        pub field: E,
        #[dynamo(flatten)]
        pub entity: ::std::collections::BTreeMap<Text, u8>,
        #[dynamo(skip, default = "slot")]
        pub known: u8,
        #[dynamo(version)]
        pub version: u32,
        #[dynamo(created_at)]
        pub created: u64,
        #[dynamo(updated_at, time = "millis")]
        pub updated: ::jiff::Timestamp,
        #[dynamo(ttl)]
        pub until: Maybe<u64>,
    }

    impl S {
        fn listed(row: &u8, decoder: &[u8], version: &u32) -> bool {
            *row > 0 && !decoder.is_empty() && *version > 0
        }
    }

    fn value(range: &str) -> Text {
        range.to_uppercase()
    }

    fn slot() -> u8 {
        7
    }

    /// A tree whose id is private, and which is not `Clone`.
    #[derive(::dynamo_model::Entity)]
    #[dynamo(table = T, pk = "NODE:{id}", sk = "NODE", type_name = "node", shared_keys)]
    #[dynamo(gsi(children, name = "Parents", pk = "{parent}"), tree(id = id, parent = parent, index = children))]
    pub struct Node {
        id: Private,
        parent: Maybe<Private>,
    }

    #[derive(Clone, ::dynamo_model::KeyPart)]
    struct Private(u32);
}

#[test]
fn every_option_works_among_hostile_names() {
    use hostile::{A, E, H, S};
    let entity = S {
        r#type: A("a".into()),
        r#match: H::Some,
        value: 1,
        range: "r".into(),
        out: vec![1],
        prefix: Some("p:q".into()),
        row: 2,
        decoder: vec![3],
        field: E { parent: "up".into(), inner: vec![E::default()], r#ref: vec![4] },
        entity: [("extra".into(), 5)].into(),
        known: 7,
        version: 6,
        created: 8,
        updated: jiff::Timestamp::UNIX_EPOCH,
        until: Some(9),
    };
    let mut item = entity.to_item().unwrap();
    assert_eq!(item["SK"], text("any:R:99998"));
    assert_eq!(item["L"], text("1970-01-01T00:00:00.000Z:6"));
    assert_eq!(item["A4"], text("p:q"));
    assert_eq!(item["Listed"], AttributeValue::Bool(true));
    assert_eq!(item["expires"], AttributeValue::N("9".into()));
    assert_eq!(S::from_item(item.clone()).unwrap(), entity);

    item.remove("row");
    assert_eq!(S::from_item(item).unwrap().row, 7);

    let key = S::key(A("a".into()), H::Some, "R", 1);
    assert_eq!(entity.to_key(), key);
    assert_eq!(hostile::SKey::parse(key.pk().unwrap(), key.sk().unwrap()).unwrap(), key);
    assert_eq!(format!("{:?}", S::fields().field.fields().r#ref), "S.Field.Ref");
}

#[tokio::test]
async fn a_model_inside_a_function_runs_through_a_renamed_crate() {
    mod facade {
        pub use dynamo_model as store;
    }

    #[derive(Table)]
    #[dynamo(crate = facade::store, name = "local", pk = "PK", sk = "SK", entities(Line))]
    struct Local;

    #[derive(Debug, Clone, PartialEq, Entity)]
    #[dynamo(crate = facade::store, table = Local, pk = "{in}", sk = "{line_1}#{line1}")]
    struct Line {
        r#in: String,
        line_1: String,
        line1: String,
    }

    let db = dynamo_model::Db::<Local>::embedded().await.unwrap();
    let [kept, other] = ["b", "c"].map(|last| Line { r#in: "x".into(), line_1: "a".into(), line1: last.into() });
    db.put(&kept).await.unwrap();
    db.put(&other).await.unwrap();
    assert_eq!(db.query(Line::primary("x").line_1("a").line1_in(.."c")).all().await.unwrap(), [kept]);
}

#[test]
fn a_model_can_come_from_a_declarative_macro() {
    macro_rules! model {
        ($name:ident, $option:meta, $template:literal, $function:path, $($field:ident: $type:ty),*) => {
            #[derive(Table)]
            #[dynamo($option, pk = "PK", entities($name))]
            struct Generated;

            #[derive(Debug, PartialEq, Entity)]
            #[dynamo(table = Generated, pk = $template, computed(length: usize = $function(note)))]
            struct $name {
                note: String,
                $($field: $type),*
            }
        };
    }
    model!(Note, name = "notes", "NOTE#{id}", String::len, id: u32, replies: Vec<String>);

    let note = Note { note: "abc".into(), id: 4, replies: vec!["d".into()] };
    let item = note.to_item().unwrap();
    assert_eq!((&item["PK"], &item["length"]), (&text("NOTE#4"), &AttributeValue::N("3".into())));
    assert_eq!(Note::from_item(item).unwrap(), note);
}

#[test]
fn the_item_enum_has_the_traits_that_every_entity_has() {
    #[derive(Table)]
    #[dynamo(name = "pair", pk = "PK", entities(Left, Right))]
    struct Pair;

    #[derive(Debug, Clone, PartialEq, Entity)]
    #[dynamo(table = Pair, pk = "LEFT")]
    struct Left {}

    #[derive(Debug, Clone, PartialEq, Entity)]
    #[dynamo(table = Pair, pk = "RIGHT#{id}")]
    struct Right {
        id: u8,
    }

    let right = PairItem::from(Right { id: 1 });
    assert_eq!(format!("{right:?}"), "Right(Right { id: 1 })");
    assert_eq!(right.clone(), right);
    assert_ne!(PairItem::from(Right { id: 2 }), right);
    assert_ne!(PairItem::from(Left {}), right);
}

#[test]
fn own_options_win_over_serdes() {
    #[derive(Table)]
    #[dynamo(name = "both", pk = "PK", entities(Both))]
    struct Store;

    #[derive(Debug, PartialEq, Entity)]
    #[dynamo(table = Store, pk = "{id}", rename_all = "PascalCase")]
    #[serde(rename_all = "camelCase", default = "Self::blank")]
    struct Both {
        #[dynamo(key_only)]
        #[serde(skip)]
        id: String,
        #[serde(rename = "json_name")]
        first_name: String,
        #[dynamo(rename = "n")]
        #[serde(rename(serialize = "a", deserialize = "b"))]
        count: u8,
        #[dynamo(skip)]
        #[serde(skip_deserializing)]
        cache: u8,
    }

    impl Both {
        fn blank() -> Self {
            Self { id: String::new(), first_name: "nobody".into(), count: 1, cache: 2 }
        }
    }

    let both = Both { id: "x".into(), ..Both::blank() };
    assert_eq!(names(&both), ["FirstName", "PK", "n"]);
    assert_eq!(Both::from_item([("PK".into(), text("x"))].into()).unwrap(), both);
}

macro_rules! renames_as_serde_does {
    ($($test:ident: $rule:literal,)*) => {$(
        #[test]
        fn $test() {
            #[derive(Table)]
            #[dynamo(name = "cases", pk = "#", entities(Fields))]
            struct Cases;

            #[derive(Default, serde::Serialize, Entity)]
            #[dynamo(table = Cases, pk = "ONE")]
            #[serde(rename_all = $rule)]
            struct Fields {
                http_url: u8,
                line_2b: u8,
                sha256sum: u8,
                _lead: u8,
                trail_: u8,
                r#type: u8,
            }

            #[derive(Clone, serde::Serialize, KeyPart)]
            #[serde(rename_all = $rule)]
            enum Words {
                HTTPServer,
                Ipv4Only,
                X,
                V2B,
            }

            let json = serde_json::to_value(Fields::default()).unwrap();
            let mut expected: Vec<_> = json.as_object().unwrap().keys().cloned().chain(["#".into()]).collect();
            expected.sort();
            assert_eq!(names(&Fields::default()), expected);
            for word in [Words::HTTPServer, Words::Ipv4Only, Words::X, Words::V2B] {
                assert_eq!(word.to_part(), Part::Text(serde_json::to_value(&word).unwrap().as_str().unwrap().into()));
            }
        }
    )*};
}

renames_as_serde_does! {
    lowercase_is_serdes: "lowercase",
    uppercase_is_serdes: "UPPERCASE",
    pascal_case_is_serdes: "PascalCase",
    camel_case_is_serdes: "camelCase",
    snake_case_is_serdes: "snake_case",
    screaming_snake_case_is_serdes: "SCREAMING_SNAKE_CASE",
    kebab_case_is_serdes: "kebab-case",
    screaming_kebab_case_is_serdes: "SCREAMING-KEBAB-CASE",
}
