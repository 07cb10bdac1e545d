//! Inputs on which a property of the targets in `fuzz` is easy to break.

use dynamo_model::events::{Change, from_lambda};
use dynamo_model::{Entity, Result, Table};

#[derive(Table)]
#[dynamo(name = "fuzzed", pk = "pk", entities(Renamed), gsi(name = "teams", pk = "team"))]
struct Fuzzed;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Fuzzed, pk = "R", gsi(by_team, name = "teams", pk = "{team}"))]
struct Renamed {
    #[dynamo(alias = "town", alias = "place")]
    city: Option<String>,
    /// It is an index's key attribute too, and those are read apart from the other fields.
    #[dynamo(alias = "group")]
    team: Option<String>,
}

/// What the readers of JSON and of the SDK's items make of these attributes, in each rotation of both directions.
fn in_every_order(attributes: &[&str]) -> Vec<Result<Renamed>> {
    let key = r#""pk":{"S":"R"}"#;
    let (mut attributes, mut rows) = (attributes.to_vec(), Vec::new());
    for turn in 0..2 * attributes.len() {
        attributes.rotate_left(1);
        if turn == attributes.len() {
            attributes.reverse();
        }
        // The long attribute leaves room for the others to be gathered.
        let image = format!(r#"{{{},{key},"other":{{"S":"{}"}}}}"#, attributes.join(","), "x".repeat(64));
        let record = format!(r#"{{"SequenceNumber":"1","Keys":{{{key}}},"NewImage":{image}}}"#);
        let payload = format!(r#"{{"Records":[{{"eventName":"INSERT","dynamodb":{record}}}]}}"#);
        rows.push(from_lambda(payload.as_bytes()).unwrap().remove(0).map(|event| match event.change {
            Change::Insert { new: Some(row) } => row,
            other => panic!("{other:?}"),
        }));
        rows.push(Renamed::from_item(support::item(serde_json::from_str(&image).unwrap())));
    }
    rows
}

#[test]
fn an_alias_that_does_not_decode_is_ignored_beside_the_fields_own_name() {
    for row in in_every_order(&[r#""town":{"N":"1"}"#, r#""place":{"L":[]}"#, r#""city":{"S":"own"}"#]) {
        assert_eq!(row.unwrap().city.unwrap(), "own");
    }
    for row in in_every_order(&[r#""group":{"N":"1"}"#, r#""team":{"S":"own"}"#]) {
        assert_eq!(row.unwrap().team.unwrap(), "own");
    }
}

#[test]
fn of_two_aliases_the_first_declared_is_read() {
    for row in in_every_order(&[r#""town":{"S":"first"}"#, r#""place":{"S":"second"}"#, r#""group":{"S":"only"}"#]) {
        assert_eq!(row.unwrap(), Renamed { city: Some("first".into()), team: Some("only".into()) });
    }
    for row in in_every_order(&[r#""town":{"N":"1"}"#, r#""place":{"S":"second"}"#]) {
        assert_eq!(row.unwrap_err().attribute(), Some("city"));
    }
}

#[derive(Table)]
#[dynamo(name = "counted", pk = number("pk"), entities(Wide))]
struct Counted;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Counted, pk = "{n}")]
struct Wide {
    #[dynamo(key_only)]
    n: i128,
}

#[test]
fn a_number_key_reads_only_if_it_can_be_written_again() {
    let read = |digits: &str| Wide::from_item(support::item(serde_json::json!({"pk": {"N": digits}})));
    // Both have 39 digits, but a zero at the end is not significant.
    let fits = read("-109999044484444444444444444844444466660").unwrap();
    assert_eq!(Wide::from_item(fits.to_item().unwrap()).unwrap(), fits);
    assert_eq!(read("-109999044484444444444444444844444466666").unwrap_err().attribute(), Some("pk"));
}
