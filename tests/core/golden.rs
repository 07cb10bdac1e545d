//! The stored format, frozen. A failure here means that tables written by an earlier release would not read.

use dynamo_model::{Entity, Table};
use jiff::Timestamp;
use serde_json::{Value, json};
use ulid::Ulid;
use uuid::Uuid;

use crate::hostile::Stage;
use crate::oracle::{Row, stored};
use crate::scalars::{Cents, Code, Numbers, Times};
use crate::texts::{Colon, Hash, Pipe, Texts};

#[track_caller]
fn frozen<E: Row>(row: E, item: Value) {
    assert_eq!(support::json(&row.to_item().unwrap()), item);
    assert_eq!(E::from_item(support::item(item)).unwrap(), row);
}

#[test]
fn text() {
    let item = json!({
        "id": {"N": "7"}, "all": {"S": "all"}, "inner": {"S": "T#C%23#0007"}, "last": {"S": "T#C%23"},
        "trailed": {"S": "C%2323"}, "raw": {"S": "RC#"}, "raw_trailed": {"S": "C##END"}, "bare": {"S": "C#"},
    });
    frozen(Hash::new(7, "C#"), item);
}

#[test]
fn the_escape_rule() {
    let escapes = [
        ("100% New York", "T#100% New York"),
        ("a%23b", "T#a%2523b"),
        ("%252523", "T#%25252523"),
        ("%25 %2 %%23", "T#%25 %2 %%2523"),
        ("%#25#", "T#%%2325%23"),
        ("a:b", "T#a:b"),
        ("", "T#"),
    ];
    for (text, key) in escapes {
        assert_eq!(stored(&Hash::new(1, text), "last"), key);
    }
    assert_eq!(stored(&Colon::new(1, "a:b#%3A%3a%23"), "last"), "T:a%3Ab#%253A%3a%23");
    assert_eq!(stored(&Pipe::new(1, "a|b"), "last"), "T|a%7Cb");
}

#[test]
fn numbers_ids_and_words() {
    let row = Numbers {
        id: 7,
        padded: 30,
        wide: u128::MAX,
        signed: -3,
        falling: 30,
        sinking: -3,
        cents: Cents(12),
        uuid: Uuid::from_u128(0x0123_4567_89ab_cdef_0123_4567_89ab_cdef),
        ulid: Ulid::from_string("01ARZ3NDEKTSV4RRFFQ69G5FAV").unwrap(),
        code: Code("#Z".into()),
        stage: Stage::Done,
        flag: false,
        plain: -12,
        integer: -1200,
        natural: 0,
        double: 1e-7,
        single: 0.1,
        bytes: vec![0, 255],
    };
    let item = json!({
        "pk": {"S": "N#7"}, "all": {"S": "N"},
        "s01": {"S": "030#0007"},
        "s02": {"S": "W#340282366920938463463374607431768211455"},
        "s03": {"S": "-9970007"},
        "s04": {"S": "F#969"},
        "s05": {"S": "~002END"},
        "s06": {"S": "00000000000000000012"},
        "s07": {"S": "U#01234567-89ab-cdef-0123-456789abcdef#0007"},
        "s08": {"S": "01ARZ3NDEKTSV4RRFFQ69G5FAV"},
        "s09": {"S": "#Z#0007"},
        "s10": {"S": "DONE#false#-12#0007"},
        "n01": {"N": "-1200"}, "n02": {"N": "0"}, "n03": {"N": "0.0000001"}, "n04": {"N": "0.1"},
        "b01": {"B": "AP8="},
    });
    frozen(row, item);
}

#[test]
fn times() {
    let item = json!({
        "pk": {"S": "T#7"}, "all": {"S": "T"},
        "s01": {"S": "AT#2024-05-06T07:08:09.123456780Z#0007"},
        "s02": {"S": "7975-94-93T92:91:90.876543Z#0007"},
        "s03": {"S": "2024-05-06T07:08:09.123Z"},
        "s04": {"S": "2024-05-06T07:08:09Z#END"},
        "s05": {"S": "2024-05-06"},
        "s06": {"S": "1714979289#0007"},
        "s07": {"S": "8285020710876"},
        "s08": {"S": "2024-05-06T07:08:09.123456780"},
        "s09": {"S": "7975-94-93"},
        "s10": {"S": "2024-05-06T07:08:09.123456780Z"},
        "s11": {"S": "2024-05-06T07:08:09"},
        "s12": {"S": "2024-05-06"},
        "s13": {"S": "2024-05-06T07:08:09.123456780Z"},
        "s14": {"S": "2024-05-06T07:08:09.123"},
        "s15": {"S": "2024-05-06"},
        "n01": {"N": "1714979289"}, "n02": {"N": "1714979289123"},
    });
    frozen(Times::at(7, 1_714_979_289_123_456_780, true), item);
}

#[derive(Table)]
#[dynamo(name = "frozen", pk = "pk", sk = "sk", entities(Member))]
#[dynamo(gsi(name = "ints", pk = number("int")), gsi(name = "bools", pk = "bool"))]
#[dynamo(gsi(name = "uuids", pk = "uuid"), gsi(name = "times", pk = "time"))]
struct Frozen;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Frozen, pk = "M#{name:hash256}", sk = "M#{name}")]
#[dynamo(gsi(by_int, name = "ints", pk = "{n:hash256}"), gsi(by_bool, name = "bools", pk = "{flag:hash256}"))]
#[dynamo(gsi(by_uuid, name = "uuids", pk = "{id:hash256}"), gsi(by_time, name = "times", pk = "{at:hash5}"))]
#[rustfmt::skip]
struct Member {
    #[dynamo(key_only)] name: String,
    #[dynamo(unique = "EMAIL#{email}")] email: String,
    n: i8,
    flag: bool,
    id: Uuid,
    at: Timestamp,
}

/// Each shard is Python's `zlib.crc32(text.encode()) % count`, of `C#`, `-5`, `true`, the UUID's text, and the time
/// in nanoseconds.
#[tokio::test]
async fn shard_hashes_and_unique_markers() {
    let db = support::db::<Frozen>().await;
    let (id, at) = (Uuid::from_u128(0xab), Timestamp::from_second(1_714_979_289).unwrap());
    let member = Member { name: "C#".into(), email: "a#b@example.com".into(), n: -5, flag: true, id, at };
    db.create(&member).await.unwrap();
    let marker = json!({
        "pk": {"S": "EMAIL#a%23b@example.com"}, "sk": {"S": "EMAIL#a%23b@example.com"},
        "unique_owner_pk": {"S": "M#75"}, "unique_owner_sk": {"S": "M#C%23"},
    });
    let item = json!({
        "pk": {"S": "M#75"}, "sk": {"S": "M#C%23"}, "int": {"N": "51"}, "bool": {"S": "141"}, "uuid": {"S": "68"},
        "time": {"S": "4"}, "email": {"S": "a#b@example.com"}, "n": {"N": "-5"}, "flag": {"BOOL": true},
        "id": {"S": "00000000-0000-0000-0000-0000000000ab"}, "at": {"S": "2024-05-06T07:08:09.000000000Z"},
    });
    assert_eq!(Vec::from_iter(support::raw_items(&db).await.iter().map(support::json)), [marker, item]);
    assert_eq!(db.scan::<FrozenItem>().all().await.unwrap(), [member.into()]);
    assert_eq!(Member::key("é").pk().unwrap(), "M#62");
}
