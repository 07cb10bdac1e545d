//! Reading rows that may be of several entities, or of none.

use super::{Entity, EntityKey, Identity, Model, Row, Table};
use crate::codec::{Item, JsonSource, Source};
use crate::error::{Error, Result};
use crate::key::{KeyRef, PartTest};

/// What a scan or query can yield: an entity, or an enum of entities of one table.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither an entity nor an enum of entities",
    note = "add `#[derive(Entity)]` to a struct, or `#[derive(Collection)]` to an enum"
)]
pub trait Rows: Send + Sized + 'static {
    /// The table that holds them.
    type Table: Table;

    #[doc(hidden)]
    fn readers() -> Vec<Reader<Self>>;

    /// Reads a stored item as the entity that its key says it is; `None` if that is none of these.
    ///
    /// # Errors
    /// `InvalidItem` if it does not decode, or if its key looks like one of these but fits no entity of the table.
    fn identify(item: Item) -> Result<Option<Self>> {
        let readers = Self::readers();
        let identity = Identity::of_item(Self::Table::DEF, &item);
        match readers.iter().find(|reader| identity.is(reader.model)).and_then(|reader| reader.from_item) {
            Some(from_item) => from_item(item).map(Some),
            None => readers.iter().try_for_each(|reader| identity.check_foreign(reader.model)).map(|()| None),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<E: Entity> Rows for E {
    type Table = E::Table;

    fn readers() -> Vec<Reader<Self>> {
        vec![Reader::of::<E>()]
    }
}

/// It appends its value, since handing a large one up through each caller takes a tenth of a page's time.
type Decode<V> = for<'de> fn(&mut Row<'de, JsonSource<'de>>, &mut Vec<V>) -> Result<()>;

/// Reads the rows of one entity as `V`.
pub struct Reader<V> {
    pub(crate) model: &'static Model,
    decode: Decode<V>,
    from_item: Option<fn(Item) -> Result<V>>,
    /// What the query asks of key parts.
    pub(crate) tests: Vec<(usize, PartTest)>,
}

impl<V> Clone for Reader<V> {
    fn clone(&self) -> Self {
        Self { tests: self.tests.clone(), ..*self }
    }
}

impl<V> Reader<V> {
    /// Reads whole entities.
    pub fn of<E: Entity>() -> Self
    where
        V: From<E>,
    {
        Self {
            from_item: Some(|item| E::from_item(item).map(V::from)),
            ..Self::new(E::model(), |row, out| E::decode(row).map(|entity| out.push(entity.into())))
        }
    }

    #[inline(never)]
    fn row<'de>(&self, source: JsonSource<'de>) -> Row<'de, JsonSource<'de>> {
        let mut row = Row::new(self.model, source);
        row.tests.extend(self.tests.iter().map(|(field, test)| (*field, test.clone(), false)));
        row
    }

    /// Reads what `decode` takes from each row of an entity.
    pub fn new(model: &'static Model, decode: Decode<V>) -> Self {
        Self { model, decode, from_item: None, tests: Vec::new() }
    }
}

impl<K: EntityKey> Reader<K> {
    /// Reads only the primary key.
    pub(crate) fn keys() -> Self {
        Self::new(K::Entity::model(), |row, out| {
            row.pass()?;
            K::from_parts(&row.key_parts()?).map(|key| out.push(key))
        })
    }
}

/// What became of one row.
pub(crate) enum Outcome<V> {
    /// It is wanted. The flag says that a value was stored in another form than we write.
    Found(V, bool),
    /// It is another entity's, has expired, or lies outside the query.
    Skipped,
    Invalid(Error),
}

impl Outcome<()> {
    /// The same, with the value that `take` gives for a row that was found.
    pub(crate) fn with<V>(self, take: impl FnOnce() -> Option<V>) -> Outcome<V> {
        match self {
            Self::Found((), irregular) => take().map_or(Outcome::Skipped, |value| Outcome::Found(value, irregular)),
            Self::Skipped => Outcome::Skipped,
            Self::Invalid(error) => Outcome::Invalid(error),
        }
    }
}

/// Reads the rows of one reply.
pub(crate) struct RowReader<'r, 'de, V> {
    readers: &'r [Reader<V>],
    rows: smallvec::SmallVec<[Option<Row<'de, JsonSource<'de>>>; 1]>,
    /// Rows that have expired by this second are skipped.
    now: Option<i64>,
    /// The reader of the last row.
    last: usize,
    /// Whether the last two rows had that reader. Rows come in runs, so it is then tried before the keys are found.
    steady: bool,
}

impl<'r, 'de, V> RowReader<'r, 'de, V> {
    pub(crate) fn new(readers: &'r [Reader<V>], now: Option<i64>) -> Self {
        Self { readers, rows: readers.iter().map(|_| None).collect(), now, last: 0, steady: readers.len() == 1 }
    }

    /// Reads the item that `source` is at, and moves past it. An error means that the JSON is broken.
    pub(crate) fn read(&mut self, source: &mut JsonSource<'de>) -> Result<Outcome<V>> {
        let mut found = Vec::with_capacity(1);
        Ok(self.read_into(source, &mut found)?.with(|| found.pop()))
    }

    /// Like [`read`](Self::read), but a value that is found is appended to `out`.
    #[inline(always)]
    pub(crate) fn read_into(&mut self, source: &mut JsonSource<'de>, out: &mut Vec<V>) -> Result<Outcome<()>> {
        if self.steady
            && let Ok(outcome) = self.attempt(self.last, source, out)
        {
            return Ok(outcome);
        }
        self.read_by_key(source, out)
    }

    /// The table key of the row that was just found.
    pub(crate) fn found_key(&self) -> Option<(KeyRef<'_>, Option<KeyRef<'_>>)> {
        let row = self.rows[self.last].as_ref()?;
        Some((row.key(0)?, row.model.table.sk.and_then(|_| row.key(1))))
    }

    /// Moves `source` only on success, and appends only what is found.
    #[inline(always)]
    fn attempt(&mut self, position: usize, source: &mut JsonSource<'de>, out: &mut Vec<V>) -> Result<Outcome<()>> {
        let reader = &self.readers[position];
        let row = match &mut self.rows[position] {
            Some(row) => row,
            none => none.insert(reader.row(*source)),
        };
        row.restart(source.at(source.position()));
        row.decoder.source.open_object()?;
        let before = out.len();
        row.attempt(|row| (reader.decode)(row, out)).inspect_err(|_| out.truncate(before))?;
        source.join(&row.decoder.source);
        if row.unwanted || reader.model.hides(row.expiry(), self.now) {
            out.truncate(before);
            return Ok(Outcome::Skipped);
        }
        Ok(Outcome::Found((), row.decoder.irregular))
    }

    #[inline(never)]
    fn read_by_key(&mut self, source: &mut JsonSource<'de>, out: &mut Vec<V>) -> Result<Outcome<()>> {
        let readers = self.readers;
        let Some(first) = readers.first() else { return source.skip().map(|()| Outcome::Skipped) };
        let identity = Identity::of_json(first.model.table, *source)?;
        for (position, reader) in readers.iter().enumerate().filter(|(_, reader)| identity.resembles(reader.model)) {
            match self.attempt(position, source, out) {
                Ok(outcome) => {
                    (self.steady, self.last) = (self.last == position, position);
                    return Ok(outcome);
                }
                Err(error) if identity.is(reader.model) => {
                    let item = source.item();
                    let is_hidden = item.as_ref().is_ok_and(|item| self.is_hidden(reader, item));
                    if item.is_err() {
                        source.skip()?;
                    }
                    return Ok(if is_hidden {
                        Outcome::Skipped
                    } else {
                        Outcome::Invalid(identity.blame(error, reader.model))
                    });
                }
                Err(_) => {}
            }
        }
        self.steady = false;
        source.skip()?;
        Ok(readers
            .iter()
            .try_for_each(|reader| identity.check_foreign(reader.model))
            .map_or_else(Outcome::Invalid, |()| Outcome::Skipped))
    }

    /// Whether a row that does not decode has expired, or has a key that the query does not ask for.
    fn is_hidden(&self, reader: &Reader<V>, item: &Item) -> bool {
        let model = reader.model;
        let fails = |(field, test): &(usize, PartTest)| {
            model.fields[*field].homes.iter().any(|&(key, position)| {
                let pattern = &model.keys[key];
                let value = item.get(pattern.attribute.name).and_then(crate::key::KeyValue::from_attribute);
                value.is_some_and(|value| {
                    pattern.parse(value.borrowed()).is_some_and(|parts| !test.accepts(&parts[position]))
                })
            })
        };
        self.now.is_some_and(|now| model.is_expired(item, now)) || reader.tests.iter().any(fails)
    }
}
