//! Changes a tree so that serde gets past a mistake, and can find the next.

use super::deserializer::{DeserializeError, DeserializeErrorKind};
use super::node::{TomlNode, TomlNodeKind};
use crate::base::text;

pub struct TreeRepair {
    /// Where the mistake is, its field, and what is wrong. `None` if it is only in what was made up.
    pub problem: Option<(usize, String, String)>,
    /// The key whose value is no longer what the file says.
    pub key: String,
}

/// `tree` is a table, and `mistake` was found in it.
pub fn repair(
    tree: &mut TomlNode,
    DeserializeError { kind: fault, path: mut trail }: DeserializeError,
) -> TreeRepair {
    let mut parent = tree;
    let mut field = String::new();
    let mut key = String::new();
    let mut place = None;
    // The trail goes on into what a stand-in only pretends to hold.
    while let Some(index) = trail.pop() {
        let holder = place.map_or(&*parent, |it: usize| &parent.children[it]);
        if index >= holder.children.len() {
            break;
        }
        if let Some(last) = place {
            parent = &mut parent.children[last];
        }
        field = parent.child_path(&field, index);
        place = Some(index);
        key = Some(parent.children[index].key.clone()).filter(|it| !it.is_empty()).unwrap_or(key);
    }
    let node = place.map_or(&*parent, |it| &parent.children[it]);
    let at = node.offset;
    let is_real = !node.is_synthetic;
    let message = match (fault, place) {
        (DeserializeErrorKind::MissingKey(wanted), _) => {
            let table = if let Some(it) = place { &mut parent.children[it] } else { parent };
            table.kind = TomlNodeKind::Table;
            table.children.push(TomlNode::placeholder(wanted, at));
            field = table.child_path(&field, table.children.len() - 1);
            key = wanted.to_owned();
            "this key is missing".to_owned()
        }
        (DeserializeErrorKind::UnknownKey(known), Some(place)) => {
            rename_key(parent, place, "key", known)
        }
        (DeserializeErrorKind::UnknownChoice(word, known), Some(place)) if key == word => {
            rename_key(parent, place, "choice", known)
        }
        (DeserializeErrorKind::UnknownChoice(word, known), Some(place)) => {
            replace_with_placeholder(parent, place);
            text::unknown("choice", &word, known).to_string()
        }
        (DeserializeErrorKind::Other(message), _) => {
            if let Some(place) = place {
                replace_with_placeholder(parent, place);
            }
            message
        }
        (_, None) => "it cannot be read".to_owned(),
    };
    TreeRepair { problem: is_real.then_some((at, field, message)), key }
}

/// A near miss is taken for the key that it is near to, so that its value is checked too.
fn rename_key(table: &mut TomlNode, place: usize, noun: &str, known: &[&str]) -> String {
    let wrong = table.children.remove(place);
    let message = text::unknown(noun, &wrong.key, known).to_string();
    let meant = text::closest_match(&wrong.key, known.iter().copied());
    let meant = meant.filter(|it| table.child(it).is_none());
    table.children.extend(meant.map(|key| TomlNode { key: key.to_owned(), ..wrong }));
    message
}

/// With a stand-in, or if even that will not do, with nothing.
fn replace_with_placeholder(parent: &mut TomlNode, place: usize) {
    let wrong = parent.children.remove(place);
    if !wrong.is_synthetic {
        parent.children.insert(place, TomlNode::placeholder(&wrong.key, wrong.offset));
    }
}
