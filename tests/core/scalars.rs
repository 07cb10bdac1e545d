//! Every spelling that is not free text, each in an index of its own.

#![allow(clippy::duplicated_attributes, reason = "Clippy takes two indexes with one partition key for a repeat")]

use chrono::{FixedOffset, NaiveDate, NaiveDateTime, Utc};
use dynamo_model::{Entity, KeyPart, OrderedPart, Part, Shape, Table};
use fastrand::Rng;
use jiff::{Timestamp, civil};
use time::{OffsetDateTime, PrimitiveDateTime, UtcDateTime};
use ulid::Ulid;
use uuid::Uuid;

use crate::hostile::{STAGES, Stage, pick};

#[derive(Table)]
#[dynamo(name = "scalars", pk = "pk", entities(Numbers, Times))]
#[dynamo(gsi(name = "s01", pk = "all", sk = "s01"), gsi(name = "s02", pk = "all", sk = "s02"))]
#[dynamo(gsi(name = "s03", pk = "all", sk = "s03"), gsi(name = "s04", pk = "all", sk = "s04"))]
#[dynamo(gsi(name = "s05", pk = "all", sk = "s05"), gsi(name = "s06", pk = "all", sk = "s06"))]
#[dynamo(gsi(name = "s07", pk = "all", sk = "s07"), gsi(name = "s08", pk = "all", sk = "s08"))]
#[dynamo(gsi(name = "s09", pk = "all", sk = "s09"), gsi(name = "s10", pk = "all", sk = "s10"))]
#[dynamo(gsi(name = "s11", pk = "all", sk = "s11"), gsi(name = "s12", pk = "all", sk = "s12"))]
#[dynamo(gsi(name = "s13", pk = "all", sk = "s13"), gsi(name = "s14", pk = "all", sk = "s14"))]
#[dynamo(gsi(name = "s15", pk = "all", sk = "s15"), gsi(name = "b01", pk = "all", sk = binary("b01")))]
#[dynamo(gsi(name = "n01", pk = "all", sk = number("n01")), gsi(name = "n02", pk = "all", sk = number("n02")))]
#[dynamo(gsi(name = "n03", pk = "all", sk = number("n03")), gsi(name = "n04", pk = "all", sk = number("n04")))]
pub struct Scalars;

#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub struct Code(pub String);

impl KeyPart for Code {
    const SHAPE: Shape = Shape::Fixed { width: 2, alphabet: "#%AZ" };

    fn to_part(&self) -> Part<'_> {
        Part::Text(self.0.as_str().into())
    }

    fn from_part(part: Part<'_>) -> Option<Self> {
        String::from_part(part).map(Self)
    }
}

impl OrderedPart for Code {}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, KeyPart)]
pub struct Cents(pub i64);

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Scalars, pk = "N#{id}")]
#[dynamo(gsi(by_padded, name = "s01", pk = "N", sk = "{padded:03}#{id:04}"))]
#[dynamo(gsi(by_wide, name = "s02", pk = "N", sk = "W#{wide:039}"))]
#[dynamo(gsi(by_signed, name = "s03", pk = "N", sk = "{signed:signed4}{id:04}"))]
#[dynamo(gsi(by_falling, name = "s04", pk = "N", sk = "F#{falling:03,desc}"))]
#[dynamo(gsi(by_sinking, name = "s05", pk = "N", sk = "{sinking:signed4,desc}END"))]
#[dynamo(gsi(by_cents, name = "s06", pk = "N", sk = "{cents:signed20}"))]
#[dynamo(gsi(by_uuid, name = "s07", pk = "N", sk = "U#{uuid}#{id:04}"))]
#[dynamo(gsi(by_ulid, name = "s08", pk = "N", sk = "{ulid}"))]
#[dynamo(gsi(by_code, name = "s09", pk = "N", sk = "{code}#{id:04}"))]
#[dynamo(gsi(by_stage, name = "s10", pk = "N", sk = "{stage}#{flag}#{plain:plain}#{id:04}"))]
#[dynamo(gsi(by_integer, name = "n01", pk = "N", sk = "{integer}"))]
#[dynamo(gsi(by_natural, name = "n02", pk = "N", sk = "{natural}"))]
#[dynamo(gsi(by_double, name = "n03", pk = "N", sk = "{double}"))]
#[dynamo(gsi(by_single, name = "n04", pk = "N", sk = "{single}"))]
#[dynamo(gsi(by_bytes, name = "b01", pk = "N", sk = "{bytes}"))]
#[rustfmt::skip]
pub struct Numbers {
    #[dynamo(key_only)] pub id: u32,
    #[dynamo(key_only)] pub padded: i32,
    #[dynamo(key_only)] pub wide: u128,
    #[dynamo(key_only)] pub signed: i32,
    #[dynamo(key_only)] pub falling: i32,
    #[dynamo(key_only)] pub sinking: i32,
    #[dynamo(key_only)] pub cents: Cents,
    #[dynamo(key_only)] pub uuid: Uuid,
    #[dynamo(key_only)] pub ulid: Ulid,
    #[dynamo(key_only)] pub code: Code,
    #[dynamo(key_only)] pub stage: Stage,
    #[dynamo(key_only)] pub flag: bool,
    #[dynamo(key_only)] pub plain: i8,
    #[dynamo(key_only)] pub integer: i128,
    #[dynamo(key_only)] pub natural: u128,
    #[dynamo(key_only)] pub double: f64,
    #[dynamo(key_only)] pub single: f32,
    #[dynamo(key_only)] pub bytes: Vec<u8>,
}

const NINES: i128 = 10i128.pow(38) - 1;

impl Numbers {
    /// With `storable` false, it may hold values that only the end of a range can have.
    pub fn random(rng: &mut Rng, id: u32, storable: bool) -> Self {
        fn either<T: Clone>(rng: &mut Rng, storable: bool, inside: &[T], outside: &[T]) -> T {
            let values = if storable || rng.bool() { inside } else { outside };
            pick(rng, values)
        }
        let beyond = [i32::MIN, -1001, -1, 1000, 10_000, i32::MAX];
        let (natural, signed) = ([0, 1, 7, 9, 10, 30, 200, 998, 999], [-1000, -999, -20, -3, -1, 0, 1, 10, 9999]);
        let bits = [0, 1, 9, 10, 31, 32, u64::MAX.into(), 1 << 64, 1 << 127, u128::MAX - 1, u128::MAX];
        let integers = [i128::MIN + 8, -NINES, -NINES + 1, -1, 0, 1, 2, NINES - 1, NINES, NINES + 1, i128::MAX - 7];
        let doubles = [-9e125, -20.0, -3.0, -1e-130, -0.0, 0.0, 1e-130, 0.1, 0.1 + 0.2, 1.5, 10.0, 9e125];
        let unstorable =
            [f64::NEG_INFINITY, f64::MIN, -1e-300, f64::MIN_POSITIVE, 1e126, f64::MAX, f64::INFINITY, f64::NAN];
        let bytes: [&[u8]; 7] = [&[0], &[0, 0], &[0, 255], &[1], &[127, 255], &[255], &[255, 255]];
        Self {
            id,
            padded: either(rng, storable, &natural, &beyond),
            wide: pick(rng, &bits),
            signed: either(rng, storable, &signed, &beyond),
            falling: either(rng, storable, &natural, &beyond),
            sinking: either(rng, storable, &signed, &beyond),
            cents: Cents(pick(rng, &[i64::MIN, i64::MIN + 1, -10, -9, -1, 0, 1, i64::MAX - 1, i64::MAX])),
            uuid: Uuid::from_u128(pick(rng, &bits)),
            ulid: Ulid(pick(rng, &bits)),
            code: Code(either(rng, storable, &["##", "#A", "%#", "A%", "AZ", "ZZ"], &["", "A", "AZA", "z"]).into()),
            stage: pick(rng, &STAGES),
            flag: rng.bool(),
            plain: pick(rng, &[i8::MIN, -1, 1, 10, i8::MAX]),
            integer: either(rng, storable, &integers, &[i128::MIN, -NINES - 2, NINES + 2, i128::MAX]),
            natural: either(rng, storable, &[0, 1, 2, 5, 8, u128::MAX - 5], &[u128::MAX - 6, u128::MAX]),
            double: either(rng, storable, &doubles, &unstorable),
            single: either(rng, storable, &[f32::MIN, -0.1, 0.0, 1e-45, 0.1, f32::MAX], &[f32::INFINITY, 0.2]),
            bytes: either(rng, storable, &bytes, &[&[], &[0; 1025], &[255; 1025]]).into(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Scalars, pk = "T#{id}")]
#[dynamo(gsi(by_nanos, name = "s01", pk = "T", sk = "AT#{nanos}#{id:04}"))]
#[dynamo(gsi(by_micros, name = "s02", pk = "T", sk = "{micros:micros,desc}#{id:04}"))]
#[dynamo(gsi(by_millis, name = "s03", pk = "T", sk = "{millis:millis}"))]
#[dynamo(gsi(by_seconds, name = "s04", pk = "T", sk = "{seconds:seconds}#END"))]
#[dynamo(gsi(by_day, name = "s05", pk = "T", sk = "{day:date}"))]
#[dynamo(gsi(by_epoch, name = "s06", pk = "T", sk = "{epoch:epoch_seconds}#{id:04}"))]
#[dynamo(gsi(by_ticks, name = "s07", pk = "T", sk = "{ticks:epoch_millis,desc}"))]
#[dynamo(gsi(by_jiff_local, name = "s08", pk = "T", sk = "{jiff_local}"))]
#[dynamo(gsi(by_jiff_date, name = "s09", pk = "T", sk = "{jiff_date:desc}"))]
#[dynamo(gsi(by_chrono_zoned, name = "s10", pk = "T", sk = "{chrono_zoned}"))]
#[dynamo(gsi(by_chrono_local, name = "s11", pk = "T", sk = "{chrono_local:seconds}"))]
#[dynamo(gsi(by_chrono_date, name = "s12", pk = "T", sk = "{chrono_date}"))]
#[dynamo(gsi(by_time_zoned, name = "s13", pk = "T", sk = "{time_zoned}"))]
#[dynamo(gsi(by_time_local, name = "s14", pk = "T", sk = "{time_local:millis}"))]
#[dynamo(gsi(by_time_date, name = "s15", pk = "T", sk = "{time_date}"))]
#[dynamo(gsi(by_chrono_utc, name = "n01", pk = "T", sk = "{chrono_utc:epoch_seconds}"))]
#[dynamo(gsi(by_time_utc, name = "n02", pk = "T", sk = "{time_utc:epoch_millis}"))]
#[rustfmt::skip]
pub struct Times {
    #[dynamo(key_only)] pub id: u32,
    #[dynamo(key_only)] pub nanos: Timestamp,
    #[dynamo(key_only)] pub micros: Timestamp,
    #[dynamo(key_only)] pub millis: Timestamp,
    #[dynamo(key_only)] pub seconds: Timestamp,
    #[dynamo(key_only)] pub day: Timestamp,
    #[dynamo(key_only)] pub epoch: Timestamp,
    #[dynamo(key_only)] pub ticks: Timestamp,
    #[dynamo(key_only)] pub jiff_local: civil::DateTime,
    #[dynamo(key_only)] pub jiff_date: civil::Date,
    #[dynamo(key_only)] pub chrono_zoned: chrono::DateTime<FixedOffset>,
    #[dynamo(key_only)] pub chrono_local: NaiveDateTime,
    #[dynamo(key_only)] pub chrono_date: NaiveDate,
    #[dynamo(key_only)] pub time_zoned: OffsetDateTime,
    #[dynamo(key_only)] pub time_local: PrimitiveDateTime,
    #[dynamo(key_only)] pub time_date: time::Date,
    #[dynamo(key_only)] pub chrono_utc: chrono::DateTime<Utc>,
    #[dynamo(key_only)] pub time_utc: UtcDateTime,
}

const SECOND: i128 = 1_000_000_000;
const YEAR_0: i128 = -62_167_219_200 * SECOND;

impl Times {
    /// Each field holds the time `at`, in nanoseconds. With `storable`, it is first moved into the field's spelling.
    pub fn at(id: u32, at: i128, storable: bool) -> Self {
        let cut = |step: i128| if storable { at.max(YEAR_0).div_euclid(step) * step } else { at };
        let since_1970 = |step: i128| if storable { cut(step).clamp(0, 9_999_999_999 * SECOND) } else { at };
        let jiff = |nanos| Timestamp::from_nanosecond(nanos).unwrap();
        let jiff_local = jiff::tz::Offset::UTC.to_datetime(jiff(cut(1)));
        let chrono = |nanos: i128| {
            chrono::DateTime::from_timestamp(nanos.div_euclid(SECOND) as i64, nanos.rem_euclid(SECOND) as u32).unwrap()
        };
        let time = |nanos| OffsetDateTime::from_unix_timestamp_nanos(nanos).unwrap();
        let millis = cut(1_000_000);
        Self {
            id,
            nanos: jiff(cut(1)),
            micros: jiff(cut(1000)),
            millis: jiff(millis),
            seconds: jiff(cut(SECOND)),
            day: jiff(cut(86_400 * SECOND)),
            epoch: jiff(since_1970(SECOND)),
            ticks: jiff(since_1970(1_000_000)),
            jiff_local,
            jiff_date: jiff_local.date(),
            chrono_zoned: chrono(cut(1)).with_timezone(&FixedOffset::east_opt(7200).unwrap()),
            chrono_local: chrono(cut(SECOND)).naive_utc(),
            chrono_date: chrono(cut(1)).date_naive(),
            time_zoned: time(cut(1)).to_offset(time::UtcOffset::from_hms(-5, -30, 0).unwrap()),
            time_local: PrimitiveDateTime::new(time(millis).date(), time(millis).time()),
            time_date: time(cut(1)).date(),
            chrono_utc: chrono(cut(SECOND)),
            time_utc: time(millis).into(),
        }
    }

    pub fn random(rng: &mut Rng, id: u32, storable: bool) -> Self {
        let seconds = [YEAR_0 / SECOND, -86_400, 0, 951_782_400, 1_714_979_289, 10_000_000_000, 253_402_200_000];
        let nearby = [-SECOND, -1, 0, 0, 1, 900_000_000, SECOND, 1_100_000_000];
        Self::at(id, pick(rng, &seconds) * SECOND + pick(rng, &nearby), storable)
    }
}
