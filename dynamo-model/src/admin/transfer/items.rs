//! Finding the items in a file.
//!
//! Every format is a run of JSON objects that hold items under known names, so none has to be detected.

use serde::de::IgnoredAny;

use super::scanner::{Scanner, on_line};
use crate::error::{Error, Result};

/// What a JSON value stands for.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A line of an export, the output of a scan, or a NoSQL Workbench model.
    Document,
    Table,
    Facet,
    Item,
}

/// An open object that is this part, or an open array of such parts.
struct Open {
    part: Part,
    is_array: bool,
    is_empty: bool,
}

pub(super) struct Items<'a> {
    scanner: Scanner<'a>,
    open: Vec<Open>,
    /// The line of the open document, until it shows a place for items.
    barren: Option<u64>,
    /// The table of a Workbench model to read.
    wanted: Option<String>,
    /// The name of each Workbench table so far, once it is known.
    tables: Vec<Option<String>>,
}

impl<'a> Items<'a> {
    pub(super) fn new(scanner: Scanner<'a>, wanted: Option<String>) -> Self {
        Self { scanner, open: Vec::new(), barren: None, wanted, tables: Vec::new() }
    }

    /// The line and JSON of the next item.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Vec<u8>)>> {
        loop {
            let Some(open) = self.open.last_mut() else {
                if let Some(line) = self.barren {
                    let cause = r#"the object has no "Item", "Items" or "DataModel"; a line is {"Item": {...}}"#;
                    return Err(on_line(line, &Error::item(cause)));
                }
                if self.scanner.peek()?.is_none() {
                    return self.finish().map(|()| None);
                }
                self.barren = Some(self.scanner.line);
                self.enter(Part::Document, false)?;
                continue;
            };
            let (part, is_array) = (open.part, open.is_array);
            if self.scanner.eat(if is_array { b']' } else { b'}' })? {
                self.open.pop();
                continue;
            }
            if !std::mem::take(&mut open.is_empty) {
                self.scanner.expect(b',', if is_array { "`,` or `]`" } else { "`,` or `}`" })?;
            }
            match (part, is_array) {
                (Part::Item, _) => return self.item(),
                (_, true) => self.enter(part, false)?,
                (_, false) if self.member(part)? => return self.item(),
                _ => {}
            }
        }
    }

    fn item(&mut self) -> Result<Option<(u64, Vec<u8>)>> {
        self.scanner.value().map(Some)
    }

    fn enter(&mut self, part: Part, is_array: bool) -> Result<()> {
        if (part, is_array) == (Part::Table, false) {
            if self.wanted.is_none() && !self.tables.is_empty() {
                return Err(self.scanner.refuse("the model has a second table; name the one to import from"));
            }
            self.tables.push(None);
        }
        self.open.push(Open { part, is_array, is_empty: true });
        if is_array { self.scanner.expect(b'[', "an array") } else { self.scanner.expect(b'{', "a JSON object") }
    }

    /// Reads a member's name. True if its value is an item; any other value is entered or passed over.
    fn member(&mut self, of: Part) -> Result<bool> {
        let name: String = self.scanner.plain("a name in double quotes")?;
        self.scanner.expect(b':', "`:`")?;
        let elements = match (of, &*name) {
            (Part::Document, "Item") => {
                self.barren = None;
                return Ok(true);
            }
            (Part::Table, "TableName") => {
                self.tables.pop();
                self.tables.push(Some(self.scanner.plain("the table's name")?));
                return Ok(false);
            }
            (Part::Document, "Items") | (Part::Table | Part::Facet, "TableData") => Part::Item,
            (Part::Document, "DataModel") => Part::Table,
            (Part::Table, "TableFacets") => Part::Facet,
            _ => return self.skip().map(|()| false),
        };
        self.barren = None;
        match (of, &self.wanted, self.tables.last()) {
            _ if self.scanner.peek()? == Some(b'n') => self.skip(),
            (Part::Table, Some(_), Some(None)) => {
                Err(self.scanner.refuse(r#"to pick a table, its "TableName" must come before its items"#))
            }
            (Part::Table, Some(_), Some(name)) if *name != self.wanted => self.skip(),
            _ => self.enter(elements, true),
        }
        .map(|()| false)
    }

    fn skip(&mut self) -> Result<()> {
        self.scanner.plain::<IgnoredAny>("a JSON value").map(drop)
    }

    fn finish(&self) -> Result<()> {
        match &self.wanted {
            Some(wanted) if !self.tables.contains(&self.wanted) => {
                let names: Vec<_> = self.tables.iter().flatten().collect();
                Err(Error::request(format!("the input has no Workbench table {wanted:?}, but {names:?}")))
            }
            _ => Ok(()),
        }
    }
}
