use toml_edit::{Item, TableLike, Value};

use crate::base::fold_name;
use crate::content::manifest::digest;

/// These keys hold words or paths. Any other text is a name, and is read in any letter case.
const VERBATIM_KEYS: [&str; 8] =
    ["reason", "name", "about", "text", "file", "password", "world", "greeting"];

#[derive(Clone, Debug, Default)]
pub struct TomlNode {
    /// Empty in a list.
    pub key: String,
    /// Where it is in the file, in bytes.
    pub offset: usize,
    pub kind: TomlNodeKind,
    /// The file does not have it.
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
    /// Passes for whatever is asked of it.
    Placeholder,
}

impl TomlNode {
    pub fn from_table(table: &dyn TableLike, at: usize) -> Self {
        let child = |(name, item): (&str, &Item)| {
            let at = table.key(name).and_then(|it| it.span()).map_or(at, |it| it.start);
            let key = fold_name(name);
            let mut node = Self::from_item(item, at);
            if !VERBATIM_KEYS.contains(&key.as_str()) {
                node.fold_text();
            }
            Self { key, ..node }
        };
        Self { offset: at, children: table.iter().map(child).collect(), ..Self::default() }
    }

    fn from_item(item: &Item, at: usize) -> Self {
        match item {
            Item::Value(value) => Self::from_value(value, at),
            Item::Table(table) => Self::from_table(table, at),
            Item::ArrayOfTables(tables) => {
                let each = tables
                    .iter()
                    .map(|it| Self::from_table(it, it.span().map_or(at, |it| it.start)));
                Self {
                    offset: at,
                    kind: TomlNodeKind::List,
                    children: each.collect(),
                    ..Self::default()
                }
            }
            Item::None => Self::default(),
        }
    }

    fn from_value(value: &Value, at: usize) -> Self {
        let each = value.as_array().into_iter().flatten();
        let children = each.map(|it| Self::from_value(it, it.span().map_or(at, |it| it.start)));
        let kind = match value {
            Value::String(text) => TomlNodeKind::Text(text.value().clone()),
            Value::Integer(number) => TomlNodeKind::Integer(*number.value()),
            Value::Float(number) => TomlNodeKind::Float(*number.value()),
            Value::Boolean(switch) => TomlNodeKind::Bool(*switch.value()),
            Value::Datetime(time) => TomlNodeKind::Text(time.value().to_string()),
            Value::Array(_) => TomlNodeKind::List,
            Value::InlineTable(table) => return Self::from_table(table, at),
        };
        Self { offset: at, kind, children: children.collect(), ..Self::default() }
    }

    fn fold_text(&mut self) {
        match &mut self.kind {
            TomlNodeKind::Text(text) => *text = fold_name(text.trim()),
            TomlNodeKind::List => self.children.iter_mut().for_each(Self::fold_text),
            _ => {}
        }
    }

    /// Of what it says, whatever the comments and the spaces.
    pub fn digest(&self, before: u64) -> u64 {
        let own = [self.key.as_bytes(), &[self.children.len() as u8]]
            .iter()
            .fold(before, |all, it| digest(all, it));
        let own = match &self.kind {
            TomlNodeKind::Text(text) => digest(own, text.as_bytes()),
            TomlNodeKind::Integer(number) => digest(own, &(*number as f64).to_le_bytes()),
            TomlNodeKind::Float(number) => digest(own, &number.to_le_bytes()),
            TomlNodeKind::Bool(is_on) => digest(own, &[u8::from(*is_on)]),
            TomlNodeKind::List | TomlNodeKind::Table | TomlNodeKind::Placeholder => own,
        };
        self.children.iter().fold(own, |all, it| it.digest(all))
    }

    pub fn placeholder(key: &str, at: usize) -> Self {
        Self {
            key: key.to_owned(),
            offset: at,
            kind: TomlNodeKind::Placeholder,
            is_synthetic: true,
            children: Vec::new(),
        }
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|it| it.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let TomlNodeKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// Whether it, or something in its list, is that number.
    pub fn contains_number(&self, number: f32) -> bool {
        match self.kind {
            TomlNodeKind::Integer(it) => it as f32 == number,
            TomlNodeKind::Float(it) => it as f32 == number,
            _ => self.children.iter().any(|it| it.contains_number(number)),
        }
    }

    /// The name of its child at `index`, if its own is `field`.
    pub fn child_path(&self, field: &str, index: usize) -> String {
        match (&self.children[index], field) {
            (Self { kind: TomlNodeKind::Table, key, .. }, _) if key.is_empty() => {
                format!("{field}[{index}]")
            }
            (Self { key, .. }, _) if key.is_empty() => field.to_owned(),
            (Self { key, .. }, "") => key.clone(),
            (Self { key, .. }, _) => format!("{field}.{key}"),
        }
    }

    /// All below it, each with its field's name, in the order written.
    pub fn descendants(&self, field: &str) -> Vec<(String, &Self)> {
        let below = self.children.iter().enumerate().flat_map(|(index, child)| {
            let field = self.child_path(field, index);
            [(field.clone(), child)].into_iter().chain(child.descendants(&field))
        });
        below.collect()
    }

    /// Takes from `other` whatever it lacks, as if that were written at `at`.
    pub fn inherit(&mut self, other: &Self, at: usize) {
        for theirs in &other.children {
            match self.children.iter_mut().find(|it| it.key == theirs.key) {
                Some(own)
                    if own.kind == TomlNodeKind::Table && theirs.kind == TomlNodeKind::Table =>
                {
                    own.inherit(theirs, at)
                }
                Some(_) => {}
                None => self.children.push(theirs.moved_to(at)),
            }
        }
    }

    fn moved_to(&self, at: usize) -> Self {
        Self {
            offset: at,
            children: self.children.iter().map(|it| it.moved_to(at)).collect(),
            ..self.clone()
        }
    }
}
