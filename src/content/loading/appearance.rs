//! Loads `looks.toml`, and builds a recoloured model for each item skin.

use anyhow::Result;

use super::references::{check_worn_model, look_up_item};
use crate::content::data::DataFilesById;
use crate::content::model::ModelLoader;
use crate::content::{AppearanceCatalog, Content, SpannedTomlFile};

pub fn load(
    content: &mut Content,
    file: &SpannedTomlFile,
    model_files: &DataFilesById,
    model_loader: &ModelLoader,
) -> Result<()> {
    let mut catalog: AppearanceCatalog = file.parse()?;
    check_catalog(content, file, &catalog);
    for skin in &mut catalog.skins {
        let Some(item) = look_up_item(content, file, &skin.item) else { continue };
        skin.model = format!("{}/{}", item.model, skin.id);
        let Some(model_file) = model_files.get(&item.model) else { continue };
        let swap = (file, &skin.recolor);
        let model = model_loader.build_recolored(model_files, &content.palette, model_file, swap);
        if let Some(model) = model_file.ok_or_report(model) {
            content.models.insert(skin.model.clone(), model);
        }
    }
    content.appearance = catalog;
    Ok(())
}

fn check_catalog(content: &Content, file: &SpannedTomlFile, catalog: &AppearanceCatalog) {
    for (key, length) in [
        ("faces", catalog.faces.len()),
        ("hair", catalog.hair.len()),
        ("beards", catalog.beards.len()),
        ("skin_colors", catalog.skin_colors.len()),
        ("hair_colors", catalog.hair_colors.len()),
    ] {
        file.check_range(key, length as f32, 1.0..=f32::from(u8::MAX));
    }
    for style in catalog.faces.iter().chain(&catalog.hair).chain(&catalog.beards) {
        if let Some(model) = &style.model {
            file.look_up("model", model, &content.models);
        }
    }
    for cosmetic in &catalog.cosmetics {
        check_worn_model(content, file, cosmetic.attire());
    }
    for uniform in &catalog.uniforms {
        check_worn_model(content, file, uniform.attire());
    }
}
