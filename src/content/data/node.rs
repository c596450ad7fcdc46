use toml_edit::{Item, TableLike, Value};

use crate::base::folded;
use crate::content::manifest::digest;

/// These keys hold words or paths. Any other text is a name, and is read in any letter case.
const VERBATIM: [&str; 8] =
    ["reason", "name", "about", "text", "file", "password", "world", "greeting"];

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Empty in a list.
    pub key: String,
    /// Where it is in the file, in bytes.
    pub at: usize,
    pub kind: Kind,
    /// The file does not have it.
    pub is_made_up: bool,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    Text(String),
    Whole(i64),
    Number(f64),
    Switch(bool),
    List,
    #[default]
    Table,
    /// Passes for whatever is asked of it.
    StandIn,
}

impl Node {
    pub fn of_table(table: &dyn TableLike, at: usize) -> Self {
        let child = |(name, item): (&str, &Item)| {
            let at = table.key(name).and_then(|it| it.span()).map_or(at, |it| it.start);
            let key = folded(name);
            let mut node = Self::of_item(item, at);
            if !VERBATIM.contains(&key.as_str()) {
                node.fold_text();
            }
            Self { key, ..node }
        };
        Self { at, children: table.iter().map(child).collect(), ..Self::default() }
    }

    fn of_item(item: &Item, at: usize) -> Self {
        match item {
            Item::Value(value) => Self::of_value(value, at),
            Item::Table(table) => Self::of_table(table, at),
            Item::ArrayOfTables(tables) => {
                let each =
                    tables.iter().map(|it| Self::of_table(it, it.span().map_or(at, |it| it.start)));
                Self { at, kind: Kind::List, children: each.collect(), ..Self::default() }
            }
            Item::None => Self::default(),
        }
    }

    fn of_value(value: &Value, at: usize) -> Self {
        let each = value.as_array().into_iter().flatten();
        let children = each.map(|it| Self::of_value(it, it.span().map_or(at, |it| it.start)));
        let kind = match value {
            Value::String(text) => Kind::Text(text.value().clone()),
            Value::Integer(number) => Kind::Whole(*number.value()),
            Value::Float(number) => Kind::Number(*number.value()),
            Value::Boolean(switch) => Kind::Switch(*switch.value()),
            Value::Datetime(time) => Kind::Text(time.value().to_string()),
            Value::Array(_) => Kind::List,
            Value::InlineTable(table) => return Self::of_table(table, at),
        };
        Self { at, kind, children: children.collect(), ..Self::default() }
    }

    fn fold_text(&mut self) {
        match &mut self.kind {
            Kind::Text(text) => *text = folded(text.trim()),
            Kind::List => self.children.iter_mut().for_each(Self::fold_text),
            _ => {}
        }
    }

    /// Of what it says, whatever the comments and the spaces.
    pub fn digest(&self, before: u64) -> u64 {
        let own = [self.key.as_bytes(), &[self.children.len() as u8]]
            .iter()
            .fold(before, |all, it| digest(all, it));
        let own = match &self.kind {
            Kind::Text(text) => digest(own, text.as_bytes()),
            Kind::Whole(number) => digest(own, &(*number as f64).to_le_bytes()),
            Kind::Number(number) => digest(own, &number.to_le_bytes()),
            Kind::Switch(is_on) => digest(own, &[u8::from(*is_on)]),
            Kind::List | Kind::Table | Kind::StandIn => own,
        };
        self.children.iter().fold(own, |all, it| it.digest(all))
    }

    pub fn stand_in(key: &str, at: usize) -> Self {
        Self {
            key: key.to_owned(),
            at,
            kind: Kind::StandIn,
            is_made_up: true,
            children: Vec::new(),
        }
    }

    pub fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|it| it.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// Whether it, or something in its list, is that number.
    pub fn holds(&self, number: f32) -> bool {
        match self.kind {
            Kind::Whole(it) => it as f32 == number,
            Kind::Number(it) => it as f32 == number,
            _ => self.children.iter().any(|it| it.holds(number)),
        }
    }

    /// The name of its child at `index`, if its own is `field`.
    pub fn field_of(&self, field: &str, index: usize) -> String {
        match (&self.children[index], field) {
            (Self { kind: Kind::Table, key, .. }, _) if key.is_empty() => {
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
            let field = self.field_of(field, index);
            [(field.clone(), child)].into_iter().chain(child.descendants(&field))
        });
        below.collect()
    }

    /// Takes from `other` whatever it lacks, as if that were written at `at`.
    pub fn inherit(&mut self, other: &Self, at: usize) {
        for theirs in &other.children {
            match self.children.iter_mut().find(|it| it.key == theirs.key) {
                Some(own) if own.kind == Kind::Table && theirs.kind == Kind::Table => {
                    own.inherit(theirs, at)
                }
                Some(_) => {}
                None => self.children.push(theirs.moved_to(at)),
            }
        }
    }

    fn moved_to(&self, at: usize) -> Self {
        Self {
            at,
            children: self.children.iter().map(|it| it.moved_to(at)).collect(),
            ..self.clone()
        }
    }
}
