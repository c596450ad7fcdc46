//! Error recovery: edits a tree so that serde gets past one error, and can find the next.

use super::deserializer::{DeserializeError, DeserializeErrorKind};
use super::node::{TomlNode, TomlNodeKind};
use crate::base::text;

/// Describes one error, and the edit that got past it.
pub struct TomlErrorRepair {
    /// The error's byte offset in the file.
    pub offset: usize,
    /// The error's dotted path, such as `gun.recoil.yaw`.
    pub field: String,
    pub message: String,
    /// The error was in a node that an earlier repair made up, so the file is not at fault.
    pub is_synthetic: bool,
    /// The key whose value is no longer what the file says.
    pub key: String,
}

/// Repairs the `error` that was found in `tree`, which must be a table.
pub fn repair(tree: &mut TomlNode, error: DeserializeError) -> TomlErrorRepair {
    // Walk down to the node at fault. It is `parent.children[child]`, or the root if there is no child.
    let mut parent = tree;
    let mut child: Option<usize> = None;
    let mut field = String::new();
    let mut key = String::new();
    for index in error.path.into_iter().rev() {
        let node = child.map_or(&*parent, |child| &parent.children[child]);
        // A placeholder pretends to have children, so the path may go on past the real tree.
        if index >= node.children.len() {
            break;
        }
        if let Some(child) = child {
            parent = &mut parent.children[child];
        }
        child = Some(index);
        field = parent.child_path(&field, index);
        // An entry of a list has no key, and goes by its list's.
        if !parent.children[index].key.is_empty() {
            key.clone_from(&parent.children[index].key);
        }
    }
    let node = child.map_or(&*parent, |child| &parent.children[child]);
    let offset = node.offset;
    let is_synthetic = node.is_synthetic;

    let message = match (error.kind, child) {
        (DeserializeErrorKind::MissingKey(missing), _) => {
            let table = if let Some(child) = child { &mut parent.children[child] } else { parent };
            table.kind = TomlNodeKind::Table;
            table.children.push(TomlNode::placeholder(missing, offset));
            field = table.child_path(&field, table.children.len() - 1);
            key = missing.to_owned();
            "this key is missing".to_owned()
        }
        (DeserializeErrorKind::UnknownKey(known), Some(child)) => {
            rename_key(parent, child, "key", known)
        }
        (DeserializeErrorKind::UnknownChoice(word, known), Some(child)) if key == word => {
            rename_key(parent, child, "choice", known)
        }
        (DeserializeErrorKind::UnknownChoice(word, known), Some(child)) => {
            replace_with_placeholder(parent, child);
            text::unknown("choice", &word, known).to_string()
        }
        (DeserializeErrorKind::Other(message), _) => {
            if let Some(child) = child {
                replace_with_placeholder(parent, child);
            }
            message
        }
        (DeserializeErrorKind::UnknownKey(_) | DeserializeErrorKind::UnknownChoice(..), None) => {
            "it cannot be read".to_owned()
        }
    };
    TomlErrorRepair { offset, field, message, is_synthetic, key }
}

/// Removes an unknown key, and returns the message for it. If it looks like a typo for a known key,
/// it comes back under that name, so that its value is checked too.
fn rename_key(table: &mut TomlNode, index: usize, noun: &str, known: &[&str]) -> String {
    let unknown = table.children.remove(index);
    let message = text::unknown(noun, &unknown.key, known).to_string();
    if let Some(meant) = text::closest_match(&unknown.key, known.iter().copied())
        && table.child(meant).is_none()
    {
        table.children.push(TomlNode { key: meant.to_owned(), ..unknown });
    }
    message
}

/// If the child is a placeholder already, it is only removed.
fn replace_with_placeholder(parent: &mut TomlNode, index: usize) {
    let invalid = parent.children.remove(index);
    if !invalid.is_synthetic {
        parent.children.insert(index, TomlNode::placeholder(&invalid.key, invalid.offset));
    }
}
