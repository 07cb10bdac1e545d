//! Keys round-trip both ways, and what cannot be spelled is refused.

use std::collections::HashMap;

use dynamo_model::sdk::types::AttributeValue;
use dynamo_model::{Entity, ErrorKind};
use fastrand::Rng;

use crate::app::{Hashed, HashedKey, Ticket, TicketKey};
use crate::hostile::{self, mutate};
use crate::oracle::{Row, kind};
use crate::scalars::{Code, Numbers, Times};
use crate::texts::{Bang, Colon, Dash, Hash, Pipe, Texts};

/// Index keys repeat the id, and there the table's key wins. So it is not mutated.
const ID: u32 = 7777;

fn both_ways<E: Row>(rounds: usize, mut row: impl FnMut(&mut Rng) -> E) {
    let (mut rng, mut parsed, mut refused) = (Rng::with_seed(1), 0, 0);
    for _ in 0..rounds {
        let row = row(&mut rng);
        let item = row.to_item().unwrap();
        assert_eq!(E::from_item(item.clone()).unwrap(), row);

        let mut names = Vec::from_iter(item.keys().filter(|&name| item[name].is_s() && name != "all" && name != "pk"));
        names.sort();
        for name in names {
            let key = item[name].as_s().unwrap();
            let start = key.strip_suffix("7777").unwrap_or(key);
            let mutated = mutate(&mut rng, start) + &key[start.len()..];
            if mutated.is_empty() {
                continue;
            }
            let mut item = item.clone();
            item.insert(name.clone(), AttributeValue::S(mutated));
            match E::from_item(item.clone()) {
                Ok(other) => {
                    assert_eq!(other.to_item().unwrap()[name], item[name]);
                    parsed += 1;
                }
                Err(error) => {
                    assert_eq!((error.kind(), error.attribute()), (ErrorKind::InvalidItem, Some(&**name)));
                    refused += 1;
                }
            }
        }
    }
    assert!(parsed > rounds / 4 && refused > rounds / 4, "{parsed} mutants parsed, and {refused} did not");
}

#[test]
fn text_with_each_separator() {
    fn check<E: Texts>() {
        both_ways(300, |rng| E::new(ID, &(hostile::text(rng, E::SEPARATOR) + &hostile::text(rng, E::SEPARATOR))));
    }
    check::<Hash>();
    check::<Bang>();
    check::<Dash>();
    check::<Colon>();
    check::<Pipe>();
}

#[test]
fn numbers_ids_and_words() {
    both_ways(300, |rng| Numbers::random(rng, ID, true));
}

#[test]
fn times() {
    both_ways(200, |rng| Times::random(rng, ID, true));
}

#[test]
fn a_primary_key_parses_only_to_the_parts_that_compose_it() {
    let (mut rng, mut seen) = (Rng::with_seed(2), HashMap::new());
    for _ in 0..3000 {
        let key = Ticket::key(hostile::text(&mut rng, '#'), hostile::text(&mut rng, '#'), rng.u16(..3));
        let (pk, sk) = (key.pk().unwrap(), key.sk().unwrap());
        assert_eq!(TicketKey::parse(&pk, &sk).unwrap(), key);
        let mutated = mutate(&mut rng, sk.as_str().unwrap());
        match TicketKey::parse(&pk, &mutated) {
            Ok(other) => assert_eq!(other.sk().unwrap(), &*mutated),
            Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidKey),
        }
        assert_eq!(*seen.entry((pk, sk)).or_insert(key.clone()), key);
    }
}

#[test]
fn a_key_in_the_wrong_shard_does_not_parse() {
    let sk = Hashed::key("a").sk().unwrap();
    let parsed = (0..6).filter(|shard| HashedKey::parse(format!("H#{shard}"), &sk).is_ok());
    assert_eq!(Vec::from_iter(parsed.map(|shard| format!("H#{shard}"))), [Hashed::key("a").pk().unwrap().to_string()]);
}

#[test]
fn a_value_that_its_spelling_cannot_hold_is_refused() {
    #[track_caller]
    fn refused(row: impl Entity, field: &str) {
        let error = row.to_item().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidKey, "{error}");
        assert!(error.to_string().contains(field), "{error}");
    }
    let good = || Numbers::random(&mut Rng::with_seed(3), 1, true);
    refused(Numbers { padded: 1000, ..good() }, "`padded`");
    refused(Numbers { padded: -1, ..good() }, "signed3");
    refused(Numbers { signed: -1001, ..good() }, "`signed`");
    refused(Numbers { signed: 10_000, ..good() }, "`signed`");
    refused(Numbers { natural: u128::MAX, ..good() }, "`natural`");
    refused(Numbers { double: f64::NAN, ..good() }, "`double`");
    refused(Numbers { double: 1e126, ..good() }, "`double`");
    refused(Numbers { code: Code("az".into()), ..good() }, "`code`");
    refused(Numbers { bytes: Vec::new(), ..good() }, "empty");

    let (good, fine) = (|| Times::at(1, 0, true), Times::at(1, 1, false));
    refused(Times { millis: fine.millis, ..good() }, "`millis`");
    refused(Times { day: jiff::Timestamp::from_second(1).unwrap(), ..good() }, "`day`");
    refused(Times { chrono_utc: fine.chrono_utc, ..good() }, "`chrono_utc`");
    refused(Times { epoch: jiff::Timestamp::from_second(-1).unwrap(), ..good() }, "1970");
    refused(Times { nanos: jiff::Timestamp::MIN, ..good() }, "0 to 9999");
    assert_eq!(kind(Ticket::key("o", "t".repeat(1024), 1).sk()), ErrorKind::InvalidKey);
}
