//! What an attribute's name means to one entity. It is asked once for every attribute of every row.

/// The meaning of a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Field(u16),
    /// The own name of a field that has aliases.
    Aliased(u16),
    Alias(u16),
    /// An attribute that the row keeps: a key, the TTL or the type.
    Kept(u16),
    /// A key of an index that does not hold the entity.
    Foreign,
}

/// An open-addressed table. A name of up to 16 bytes is compared as two words.
#[derive(Debug)]
pub(crate) struct Names {
    slots: Box<[Option<Slot>]>,
    shift: u32,
}

#[derive(Debug, Clone, Copy)]
struct Slot {
    ends: [u64; 2],
    name: &'static str,
    meaning: Meaning,
}

/// Words that, with its length, identify a name of up to 16 bytes.
#[inline(always)]
fn ends(name: &[u8]) -> [u64; 2] {
    if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        return [*first, *last].map(u64::from_le_bytes);
    }
    if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        return [*first, *last].map(|half| u32::from_le_bytes(half).into());
    }
    match *name {
        [first, .., last] => [u64::from(first) << 8 | u64::from(name[1]), last.into()],
        [only] => [only.into(), 0],
        [] => [0, 0],
    }
}

impl Names {
    /// The first meaning given for a name stands.
    pub(crate) fn new(entries: &[(&'static str, Meaning)]) -> Self {
        let size = (entries.len() * 4).next_power_of_two().max(2);
        let mut names = Self { slots: vec![None; size].into(), shift: 64 - size.trailing_zeros() };
        for &(name, meaning) in entries {
            let position = names.position(name);
            names.slots[position].get_or_insert(Slot { ends: ends(name.as_bytes()), name, meaning });
        }
        names
    }

    /// The slot that holds `name`, or the empty one where it would go.
    #[inline(always)]
    fn position(&self, name: &str) -> usize {
        let ends = ends(name.as_bytes());
        let hash =
            (ends[0].wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ ends[1]).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let mut position = (hash >> self.shift) as usize;
        while let Some(slot) = &self.slots[position] {
            if slot.ends == ends && slot.name.len() == name.len() && (name.len() <= 16 || slot.name == name) {
                break;
            }
            position = (position + 1) & (self.slots.len() - 1);
        }
        position
    }

    #[inline(always)]
    pub(crate) fn get(&self, name: &str) -> Option<Meaning> {
        self.slots[self.position(name)].as_ref().map(|slot| slot.meaning)
    }
}
