use toml_edit::{Item, Key, TableLike, Value};

use super::digest::digest;
use crate::base::fold_name;

/// The values of these keys are prose or paths, and are kept as written. Any other text is an id,
/// and is case-folded.
const VERBATIM_KEYS: [&str; 13] = [
    "reason", "name", "about", "text", "file", "password", "world", "greeting", "lesson", "hint",
    "premise", "outcome", "title",
];

/// A TOML value that remembers where it was written.
#[derive(Clone, Debug, Default)]
pub struct TomlNode {
    /// The case-folded key. It is empty for an entry of a list.
    pub key: String,
    /// The byte offset in the file.
    pub offset: usize,
    pub kind: TomlNodeKind,
    /// The node was made up by error recovery, and is not in the file.
    pub is_synthetic: bool,
    pub children: Vec<TomlNode>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum TomlNodeKind {
    Text(String),
    Integer(i64),
    Float(f64),
    Bool(bool),
    List,
    #[default]
    Table,
    /// A placeholder deserializes as a harmless value of whatever type is asked for.
    Placeholder,
}

impl TomlNode {
    pub fn from_table(table: &dyn TableLike, offset: usize) -> Self {
        let mut children = Vec::new();
        for (name, item) in table.iter() {
            let span = table.key(name).and_then(Key::span);
            let mut child = Self::from_item(item, span.map_or(offset, |span| span.start));
            child.key = fold_name(name);
            if !VERBATIM_KEYS.contains(&child.key.as_str()) {
                child.fold_text();
            }
            children.push(child);
        }
        Self { offset, children, ..Self::default() }
    }

    fn from_item(item: &Item, offset: usize) -> Self {
        match item {
            Item::Value(value) => Self::from_value(value, offset),
            Item::Table(table) => Self::from_table(table, offset),
            Item::ArrayOfTables(tables) => {
                let children = tables.iter().map(|table| {
                    Self::from_table(table, table.span().map_or(offset, |span| span.start))
                });
                Self::list(children.collect(), offset)
            }
            Item::None => Self::default(),
        }
    }

    fn from_value(value: &Value, offset: usize) -> Self {
        let kind = match value {
            Value::String(text) => TomlNodeKind::Text(text.value().clone()),
            Value::Integer(number) => TomlNodeKind::Integer(*number.value()),
            Value::Float(number) => TomlNodeKind::Float(*number.value()),
            Value::Boolean(flag) => TomlNodeKind::Bool(*flag.value()),
            Value::Datetime(time) => TomlNodeKind::Text(time.value().to_string()),
            Value::Array(entries) => {
                let children = entries.iter().map(|entry| {
                    Self::from_value(entry, entry.span().map_or(offset, |span| span.start))
                });
                return Self::list(children.collect(), offset);
            }
            Value::InlineTable(table) => return Self::from_table(table, offset),
        };
        Self { offset, kind, ..Self::default() }
    }

    fn list(children: Vec<Self>, offset: usize) -> Self {
        Self { offset, kind: TomlNodeKind::List, children, ..Self::default() }
    }

    /// Case-folds a text, or the texts of a list. A table decides for each of its own keys.
    fn fold_text(&mut self) {
        if let TomlNodeKind::Text(text) = &mut self.kind {
            *text = fold_name(text.trim());
        } else if self.kind == TomlNodeKind::List {
            for child in &mut self.children {
                child.fold_text();
            }
        }
    }

    /// Continues the digest `before` over the keys and values. `1` and `1.0` digest alike.
    pub fn digest(&self, before: u64) -> u64 {
        let mut state = digest(before, self.key.as_bytes());
        state = digest(state, &[self.children.len() as u8]);
        state = match &self.kind {
            TomlNodeKind::Text(text) => digest(state, text.as_bytes()),
            TomlNodeKind::Integer(number) => digest(state, &(*number as f64).to_le_bytes()),
            TomlNodeKind::Float(number) => digest(state, &number.to_le_bytes()),
            TomlNodeKind::Bool(flag) => digest(state, &[u8::from(*flag)]),
            TomlNodeKind::List | TomlNodeKind::Table | TomlNodeKind::Placeholder => state,
        };
        for child in &self.children {
            state = child.digest(state);
        }
        state
    }

    pub fn placeholder(key: &str, offset: usize) -> Self {
        Self {
            key: key.to_owned(),
            offset,
            kind: TomlNodeKind::Placeholder,
            is_synthetic: true,
            children: Vec::new(),
        }
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let TomlNodeKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// Returns whether this node, or any node below it, is `number`.
    pub fn contains_number(&self, number: f32) -> bool {
        match self.kind {
            TomlNodeKind::Integer(value) => value as f32 == number,
            TomlNodeKind::Float(value) => value as f32 == number,
            TomlNodeKind::List | TomlNodeKind::Table => {
                self.children.iter().any(|child| child.contains_number(number))
            }
            TomlNodeKind::Text(_) | TomlNodeKind::Bool(_) | TomlNodeKind::Placeholder => false,
        }
    }

    /// Returns the dotted path of the child at `index`, given this node's own `path`. In a list,
    /// only tables are numbered.
    pub fn child_path(&self, path: &str, index: usize) -> String {
        let child = &self.children[index];
        if child.key.is_empty() && child.kind == TomlNodeKind::Table {
            format!("{path}[{index}]")
        } else if child.key.is_empty() {
            path.to_owned()
        } else if path.is_empty() {
            child.key.clone()
        } else {
            format!("{path}.{}", child.key)
        }
    }

    /// Returns every node below this one with its dotted path, in the order written.
    pub fn descendants(&self, path: &str) -> Vec<(String, &Self)> {
        let mut nodes = Vec::new();
        for (index, child) in self.children.iter().enumerate() {
            let child_path = self.child_path(path, index);
            nodes.push((child_path.clone(), child));
            nodes.extend(child.descendants(&child_path));
        }
        nodes
    }

    /// Copies from `parent` every key that this table lacks, as if it were written at `offset`.
    /// Tables that both have are merged in the same way.
    pub fn inherit(&mut self, parent: &Self, offset: usize) {
        for theirs in &parent.children {
            match self.children.iter_mut().find(|own| own.key == theirs.key) {
                Some(own) => {
                    if own.kind == TomlNodeKind::Table && theirs.kind == TomlNodeKind::Table {
                        own.inherit(theirs, offset);
                    }
                }
                None => self.children.push(theirs.moved_to(offset)),
            }
        }
    }

    fn moved_to(&self, offset: usize) -> Self {
        let children = self.children.iter().map(|child| child.moved_to(offset)).collect();
        Self { offset, children, ..self.clone() }
    }
}
