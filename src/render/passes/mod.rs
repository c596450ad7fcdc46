//! The passes of a frame. Each file owns one step: its programs, its parameters, and an `add` function
//! that declares its passes. `add_viewport` lists the steps in order.

mod beams;
mod bloom;
mod clouds;
mod context;
mod fxaa;
mod glare;
mod hallucination;
mod indoor;
mod inspect;
mod lamp_shadows;
mod lens;
mod lighting;
mod mask;
mod nightvision;
mod overlay;
mod rain;
mod reflection;
mod rescale;
mod scope;
mod shadow;
mod shafts;
mod sky;
mod snapshot;
mod sprites;
mod ssao;
mod taa;
mod thumbnail_sheets;
mod tonemap;
mod viewmodel;
mod warmup;
mod world;
mod zoom;

pub use context::{FrameStreams, ViewportContext, ViewportState};
pub use lens::Lens;
pub use overlay::{UiGeometry, UiVertex};
pub use rescale::add_split_screen;
pub use snapshot::{FrameInspection, SNAPSHOT_TEXELS, SnapshotRequest, add as add_snapshots};
pub use thumbnail_sheets::ThumbnailSheets;
pub use warmup::{placeholder_scene, warmup_frames};

use super::graph::TextureHandle;

/// Declares what one player sees, and returns `target` with that drawn into it. The lens comes back
/// too, for the overlay.
pub fn add_viewport(context: &mut ViewportContext, target: TextureHandle) -> (TextureHandle, Lens) {
    let format = context.graph.desc(target).format;
    let lens = Lens::new(context);
    let lighting = lighting::add(context);
    let lens_image = scope::add_lens_view(context, &lens, lighting);
    let occlusion = ssao::add(context);
    let scene = world::add(context, &scope::main_view(context, &lens), lighting, occlusion);
    let zoom = zoom::add(context, &lens, scene.color, lighting);
    let scene = viewmodel::add(context, scene, lighting, &lens, lens_image, zoom);
    let color = taa::add(context, scene);
    // Night vision has a glow of its own, in place of the usual bloom.
    let glare = nightvision::add_glow(context, color).or_else(|| bloom::add(context, color));
    let image = tonemap::add(context, &lens, color, glare, format);
    let image = fxaa::add(context, &lens, image);
    let image = hallucination::add(context, image);
    let target = rescale::add(context.graph, image, target);
    (inspect::add(context, target), lens)
}

#[cfg(test)]
mod tests;
