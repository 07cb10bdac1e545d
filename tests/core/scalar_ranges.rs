//! Ranges of numbers, ids, bytes and times: the rows are those of a filter, in the order of their values.

use std::ops::RangeBounds;

use dynamo_model::Meter;
use fastrand::Rng;

use crate::hostile::{self, STAGES};
use crate::oracle::{agrees, ordered, stored};
use crate::scalars::{Numbers, Scalars, Times};

/// Defines a test for each field. `slack` says that a key condition cannot leave out an end, so rows at it are read.
macro_rules! ranges {
    ($entity:ident: $($field:ident: $index:ident.$in:ident $($falling:ident)? $(+ $slack:ident)?,)*) => {{
        let (db, mut rng) = (support::db::<Scalars>().await, Rng::with_seed(7));
        let rows = Vec::from_iter((0..24).map(|id| $entity::random(&mut rng, id, true)));
        let probes = Vec::from_iter((0..40).map(|id| $entity::random(&mut rng, id, false)));
        db.batch_put(&rows).await.unwrap();
        $(
            let values = Vec::from_iter(probes.iter().map(|probe| probe.$field.to_owned()));
            for round in 0..if stringify!($($slack)?).is_empty() { 14 } else { 40 } {
                let ends = hostile::ends(&mut rng, &values);
                let what = format!("{} in {ends:?}", stringify!($field));
                let mut expected = ordered(rows.iter().filter(|row| ends.contains(&row.$field)), |row| row.$field.to_owned());
                if stringify!($($falling)?) == "falling" {
                    expected.reverse();
                }
                let keys = $entity::$index().$in(ends);
                if round < 5 && stringify!($($slack)?).is_empty() {
                    let meter = Meter::new();
                    let found = db.with_meter(&meter).query(keys).all().await.unwrap();
                    crate::oracle::assert_groups(&found, &expected, &what);
                    assert_eq!(meter.rows_read(), found.len() as u64, "{what} reads rows that it drops");
                } else {
                    agrees(&mut rng, db.query(keys), expected, &what).await;
                }
            }
        )*
    }};
}

#[tokio::test]
async fn integers_and_ids_in_string_keys() {
    ranges! { Numbers:
        padded: by_padded.padded_in,
        wide: by_wide.wide_in,
        signed: by_signed.signed_in,
        falling: by_falling.falling_in falling,
        sinking: by_sinking.sinking_in falling,
        cents: by_cents.cents_in,
        uuid: by_uuid.uuid_in,
        ulid: by_ulid.ulid_in,
        code: by_code.code_in + slack,
    }
}

#[tokio::test]
async fn integers_in_number_keys() {
    ranges! { Numbers:
        integer: by_integer.integer_in,
        natural: by_natural.natural_in,
    }
}

#[tokio::test]
async fn floats_in_number_keys() {
    ranges! { Numbers:
        double: by_double.double_in + slack,
        single: by_single.single_in + slack,
    }
}

#[tokio::test]
async fn binary_keys() {
    ranges! { Numbers:
        bytes: by_bytes.bytes_in + slack,
    }
}

#[tokio::test]
async fn each_spelling_of_a_time() {
    ranges! { Times:
        nanos: by_nanos.nanos_in,
        micros: by_micros.micros_in falling,
        millis: by_millis.millis_in,
        seconds: by_seconds.seconds_in,
        day: by_day.day_in,
        epoch: by_epoch.epoch_in,
        ticks: by_ticks.ticks_in falling,
        chrono_utc: by_chrono_utc.chrono_utc_in,
        time_utc: by_time_utc.time_utc_in,
    }
}

#[tokio::test]
async fn each_type_of_time() {
    ranges! { Times:
        jiff_local: by_jiff_local.jiff_local_in,
        jiff_date: by_jiff_date.jiff_date_in falling,
        chrono_zoned: by_chrono_zoned.chrono_zoned_in,
        chrono_local: by_chrono_local.chrono_local_in,
        chrono_date: by_chrono_date.chrono_date_in,
        time_zoned: by_time_zoned.time_zoned_in,
        time_local: by_time_local.time_local_in,
        time_date: by_time_date.time_date_in,
    }
}

#[tokio::test]
async fn equalities_prefixes_and_each_range_syntax() {
    let (db, mut rng) = (support::db::<Scalars>().await, Rng::with_seed(8));
    let rows = Vec::from_iter((0..30).map(|id| Numbers::random(&mut rng, id, true)));
    db.batch_put(&rows).await.unwrap();
    macro_rules! check {
        ($attribute:literal, $keys:expr, |$row:ident| $wanted:expr) => {
            let expected = ordered(rows.iter().filter(|$row| $wanted), |row| stored(row, $attribute));
            agrees(&mut rng, db.query($keys), expected, stringify!($keys)).await;
        };
    }
    for stage in STAGES {
        check!("s10", Numbers::by_stage().stage(stage), |row| row.stage == stage);
        check!("s10", Numbers::by_stage().stage(stage).flag(true), |row| row.stage == stage && row.flag);
        check!("s10", Numbers::by_stage().stage(stage).flag(false).plain(1), |row| (row.stage, row.flag, row.plain)
            == (stage, false, 1));
    }
    for natural in [0, 1] {
        check!("n02", Numbers::by_natural().natural(natural), |row| row.natural == natural);
    }
    for prefix in [&[][..], &[0], &[127, 255], &[255], &[255; 1025]] {
        check!("b01", Numbers::by_bytes().bytes_starts_with(prefix), |row| row.bytes.starts_with(prefix));
    }
    check!("n03", Numbers::by_double().double(-0.0), |row| row.double == 0.0);
    check!("n03", Numbers::by_double().double_in(-5.0..=2.0), |row| (-5.0..=2.0).contains(&row.double));
    check!("n02", Numbers::by_natural().natural_in(2..8), |row| (2..8).contains(&row.natural));
    check!("s01", Numbers::by_padded().padded_in(30..), |row| row.padded >= 30);
    check!("s01", Numbers::by_padded().padded_in(..30), |row| row.padded < 30);
    check!("s01", Numbers::by_padded().padded_in(..=30), |row| row.padded <= 30);
    check!("s01", Numbers::by_padded().padded_in(..), |_row| true);
    assert_eq!(db.query(Numbers::by_padded().padded_in(5..5)).requests().unwrap(), []);
}
