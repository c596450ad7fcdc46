//! Checks of ids that several kinds of file name.

use crate::content::{Content, ItemDef, SpannedTomlFile, WornModel};

/// Finds an item that `file` names, or reports that there is none.
pub fn look_up_item<'a>(
    content: &'a Content,
    file: &SpannedTomlFile,
    id: &str,
) -> Option<&'a ItemDef> {
    file.ok_or_report_at(id, content.item_named(id))
}

pub fn check_worn_model(content: &Content, file: &SpannedTomlFile, worn: WornModel) {
    file.look_up("model", worn.model, &content.models);
    if let Some(color) = worn.sleeves {
        file.look_up("color", color, &content.palette.0);
    }
}
