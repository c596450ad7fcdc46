//! Frames that are drawn unseen before play.
//!
//! A driver finishes a pipeline only when it is first drawn with, and finds memory for a texture
//! only when it is first drawn into. These frames do both for all that aiming, goggles, a shot,
//! berries or nightfall can bring, so that none of those ever stalls a real one.

use glam::{Vec2, Vec3, Vec4};

use super::{
    Frame, Geometry, Intensifier, Lens, Lighting, Material, Mesh, Scenery, Scope, ScopeDrawing,
    Size, Sprite, SpriteShape, Style, Vertex, View,
};
use crate::base::{Skin, Srgb};
use crate::profile::Kind;
use crate::settings::ScopeMode;

pub const TUBE: Intensifier =
    Intensifier { tint: Vec3::Y, gain: 1.0, grain: 0.0, grain_size: 1.0, glow: 0.0, has_rim: true };
const SPRITE: Sprite = Sprite {
    shape: SpriteShape::Glow,
    position: Vec3::ZERO,
    radius: 0.0,
    color: Vec4::ZERO,
    heat: 0.0,
};

/// Enough to rehearse most pipelines with, before there is a world.
pub fn stand_in(size: Size) -> (Scenery, Frame) {
    let mut scenery = Scenery::default();
    let skin = scenery.add_skin(Skin::default());
    // Only a mod's models need the other styles.
    for style in [Style::Painted, Style::Water(skin), Style::Blended(skin)] {
        let mut triangle = Geometry::default();
        triangle.polygon([Vertex::painted(Vec3::Y, Srgb([0; 3]), Material::Matte, 0.0); 3]);
        scenery.add(Mesh::single("stand-in", Kind::Props, triangle.untextured(), style));
    }
    let lighting = Lighting { key_direction: Vec3::Y, ..Lighting::default() };
    let view = View { half_tangent: 1.0, magnification: 1.0, lighting, ..View::default() };
    (scenery, Frame { size, view, ..Frame::default() })
}

/// A server may force the overlay scope on anybody.
pub fn frames(real: &Frame, mode: ScopeMode) -> impl Iterator<Item = Frame> {
    let aims = [None, Some((mode, 0.5)), Some((mode, 1.0)), Some((ScopeMode::Overlay, 1.0))];
    aims.into_iter().flat_map(|aim| [None, Some(TUBE)].map(|tube| frame(real, aim, tube)))
}

pub fn drawing(mode: ScopeMode, view: View) -> ScopeDrawing {
    match mode {
        ScopeMode::Dual => ScopeDrawing::Dual(view),
        ScopeMode::Single => ScopeDrawing::Single,
        ScopeMode::Overlay => ScopeDrawing::Overlay,
    }
}

/// `aim` comes with how far the scope is up.
fn frame(real: &Frame, aim: Option<(ScopeMode, f32)>, intensifier: Option<Intensifier>) -> Frame {
    let mut view = View { intensifier, focus: aim.map(|_| real.view.position), ..real.view };
    view.lighting.night = f32::from(intensifier.is_some());
    view.lighting.shows_heat = false;
    let scope = aim.map(|(mode, strength)| {
        let drawing = drawing(mode, view);
        // Large enough that a lens's middle takes its own pipeline.
        Scope { drawing, radius: f32::from(u16::MAX), strength, eye_box: Vec2::ZERO }
    });
    let mut frame = Frame {
        size: real.size,
        is_rehearsal: true,
        view,
        scope,
        hallucination: intensifier.filter(|_| aim.is_none()).map(|_| Default::default()),
        sprites: vec![SPRITE],
        ..Frame::default()
    };
    frame.viewmodel.half_tangent = 1.0;
    frame.viewmodel.lens = Some(Lens::default());
    frame.viewmodel.sprites = vec![SPRITE];
    frame.overlay.pixels_per_point = 1.0;
    frame
}
