//! Changes a tree so that serde gets past a mistake, and can find the next.

use super::node::{Kind, Node};
use super::reader::{Fault, Mistake};
use crate::base::text;

pub struct Mended {
    /// Where the mistake is, its field, and what is wrong. `None` if it is only in what was made up.
    pub problem: Option<(usize, String, String)>,
    /// The key whose value is no longer what the file says.
    pub key: String,
}

/// `tree` is a table, and `mistake` was found in it.
pub fn mend(tree: &mut Node, Mistake { fault, mut trail }: Mistake) -> Mended {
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
        field = parent.field_of(&field, index);
        place = Some(index);
        key = Some(parent.children[index].key.clone()).filter(|it| !it.is_empty()).unwrap_or(key);
    }
    let node = place.map_or(&*parent, |it| &parent.children[it]);
    let at = node.at;
    let is_real = !node.is_made_up;
    let message = match (fault, place) {
        (Fault::Missing(wanted), _) => {
            let table = if let Some(it) = place { &mut parent.children[it] } else { parent };
            table.kind = Kind::Table;
            table.children.push(Node::stand_in(wanted, at));
            field = table.field_of(&field, table.children.len() - 1);
            key = wanted.to_owned();
            "this key is missing".to_owned()
        }
        (Fault::UnknownKey(known), Some(place)) => rename(parent, place, "key", known),
        (Fault::UnknownChoice(word, known), Some(place)) if key == word => {
            rename(parent, place, "choice", known)
        }
        (Fault::UnknownChoice(word, known), Some(place)) => {
            replace(parent, place);
            text::unknown("choice", &word, known).to_string()
        }
        (Fault::Other(message), _) => {
            if let Some(place) = place {
                replace(parent, place);
            }
            message
        }
        (_, None) => "it cannot be read".to_owned(),
    };
    Mended { problem: is_real.then_some((at, field, message)), key }
}

/// A near miss is taken for the key that it is near to, so that its value is checked too.
fn rename(table: &mut Node, place: usize, noun: &str, known: &[&str]) -> String {
    let wrong = table.children.remove(place);
    let message = text::unknown(noun, &wrong.key, known).to_string();
    let meant = text::near_miss(&wrong.key, known.iter().copied());
    let meant = meant.filter(|it| table.child(it).is_none());
    table.children.extend(meant.map(|key| Node { key: key.to_owned(), ..wrong }));
    message
}

/// With a stand-in, or if even that will not do, with nothing.
fn replace(parent: &mut Node, place: usize) {
    let wrong = parent.children.remove(place);
    if !wrong.is_made_up {
        parent.children.insert(place, Node::stand_in(&wrong.key, wrong.at));
    }
}
