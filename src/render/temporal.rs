//! What temporal anti-aliasing keeps of a viewport's last frame, and how it jitters the next.

use glam::{Mat4, Vec2, Vec3};

use super::view_uniform::ViewUniform;

/// The jitter moves on by this much of a pixel in each frame. It is the R2 sequence, in which any run of
/// frames covers the pixel evenly.
const JITTER_STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
/// The jitter starts again after this many frames, so that it stays precise as an `f32`.
const JITTER_PHASES: u32 = 1024;
/// An eye that moves further than this many metres in one frame has cut to another place.
const MAX_STEP: f32 = 8.0;

/// The cameras that have motion vectors.
#[derive(Clone, Copy)]
pub enum CameraSlot {
    Main,
    Lens,
    Viewmodel,
}

#[derive(Clone, Copy)]
struct PreviousCamera {
    clip_from_eye: Mat4,
    anchor: Vec3,
    gust: f32,
}

#[derive(Default)]
pub struct TemporalState {
    /// The number of frames since the last cut.
    frames: u32,
    /// This frame's image is shifted by this many pixels, to the right and down.
    pub jitter: Vec2,
    previous: [Option<PreviousCamera>; 3],
    current: [Option<PreviousCamera>; 3],
}

impl TemporalState {
    /// Makes the next frame start afresh.
    pub fn cut(&mut self) {
        *self = Self::default();
    }

    /// Nothing is jittered without temporal anti-aliasing.
    pub fn begin_frame(&mut self, eye: Vec3, has_taa: bool) {
        self.previous = std::mem::take(&mut self.current);
        let main = self.previous[CameraSlot::Main as usize];
        let is_continuous = main.is_some_and(|main| main.anchor.distance(eye) < MAX_STEP);
        self.frames = if is_continuous { self.frames.wrapping_add(1) } else { 0 };
        // The first frame after a cut has no history, so it samples the pixels' centres.
        let phase = if has_taa { self.frames % JITTER_PHASES } else { 0 };
        self.jitter = (JITTER_STEP * phase as f32 + 0.5).fract() - 0.5;
    }

    pub fn has_history(&self) -> bool {
        self.frames > 0
    }

    /// Gives `uniform` the camera's last pose, and shifts its image by `jitter` in clip space.
    pub fn track(&mut self, slot: CameraSlot, uniform: &mut ViewUniform, jitter: Vec2) {
        let ViewUniform { clip_from_eye, anchor, sway, .. } = *uniform;
        self.current[slot as usize] = Some(PreviousCamera { clip_from_eye, anchor, gust: sway.z });
        if let Some(previous) = self.previous[slot as usize] {
            uniform.previous_clip_from_eye =
                previous.clip_from_eye * Mat4::from_translation(anchor - previous.anchor);
            uniform.previous_gust = previous.gust;
        }
        uniform.is_viewmodel = f32::from(matches!(slot, CameraSlot::Viewmodel));
        uniform.jitter = jitter;
        uniform.clip_from_eye = Mat4::from_translation(jitter.extend(0.0)) * clip_from_eye;
    }
}
