//! Loads `resources.toml`.

use anyhow::Result;

use super::references::look_up_item;
use crate::content::{Content, ResourceNodeCatalog, SpannedTomlFile};

pub fn load(content: &mut Content, file: &SpannedTomlFile) -> Result<()> {
    let catalog: ResourceNodeCatalog = file.parse()?;
    for resource in &catalog.resources {
        let own_models = resource.models.iter().chain([&resource.remains]);
        for model in own_models.chain(&catalog.wells).chain(&catalog.pumps) {
            file.look_up("model", model, &content.models);
        }
        file.look_up("sound", &resource.sound, &content.sounds);
        file.look_up("sound", &resource.end_sound, &content.sounds);
        if let Some(table) = &resource.bonus {
            file.look_up("table", table, &content.loot);
        }
        look_up_item(content, file, &resource.item);
        file.check_range("health", resource.health, 1.0..=1e5);
    }
    content.resources = catalog;
    Ok(())
}
