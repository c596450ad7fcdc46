//! Looks inside a frame: its graph, its textures, its models, and what a shader's edit did to it.

use anyhow::{Result, ensure};
use glam::Vec2;
use serde_json::json;

use super::Frontend;
use crate::app::session::GameSession;
use crate::base::trace::{self, SpanKind};
use crate::profile::{GraphLayout, TextureSnapshot};
use crate::render::{FrameInspection, SnapshotRequest};

/// The pictures from before and after a shader's edit have about this many texels.
const SHADER_EDIT_TEXELS: usize = 100_000;

impl Frontend {
    /// Draws a frame off screen, and waits for what `request` asks of it.
    pub(super) fn inspect(
        &mut self,
        request: SnapshotRequest,
        session: &GameSession,
    ) -> Result<FrameInspection> {
        let _span = trace::span(SpanKind::Readback);
        self.prepare_renderer(session)?;
        self.renderer(session)?.request_inspection(request);
        self.draw_off_screen(session, 1.0)?;
        self.renderer(session)?.take_inspection()
    }

    /// Returns the graph as JSON, and shows it in the inspector.
    pub(super) fn frame_graph(&mut self, session: &GameSession) -> Result<String> {
        let layout = self.inspect(SnapshotRequest::Nothing, session)?.layout;
        let json = serde_json::to_string(&layout)?;
        self.ui.profiler.inspector.show_graph(layout);
        Ok(json)
    }

    /// Returns a texture's facts as JSON, and shows it in the inspector.
    pub(super) fn pick_texture(
        &mut self,
        [pass, resource]: [&str; 2],
        texel: Option<[u32; 2]>,
        session: &GameSession,
    ) -> Result<String> {
        ensure_allowed(session)?;
        let request = SnapshotRequest::Cell { pass: pass.into(), resource: resource.into() };
        let FrameInspection { layout, mut snapshots } = self.inspect(request, session)?;
        let snapshot = snapshots.remove(0);
        let TextureSnapshot { ref format, channels, stride, size, .. } = snapshot;
        let [width, height] = size.map(|side| side * stride);
        let value = texel.and_then(|texel| snapshot.value(texel.map(|side| side / stride)));
        ensure!(value.is_some() == texel.is_some(), "`{resource}` is only {width}x{height}");
        let ranges: Vec<_> = (0..channels).map(|it| snapshot.value_range(Some(it))).collect();
        let value = value.map(|value| value.to_array()[..channels].to_vec());
        let facts =
            json!({ "format": format, "size": [width, height], "ranges": ranges, "value": value });
        self.ui.profiler.inspector.show_texture(layout, pass, snapshot);
        Ok(facts.to_string())
    }

    /// Returns the model under a pixel as JSON, and shows it in the inspector.
    pub(super) fn pick_model(&mut self, pixel: [u32; 2], session: &GameSession) -> Result<String> {
        ensure_allowed(session)?;
        let _span = trace::span(SpanKind::Readback);
        self.draw_off_screen(session, 1.0)?;
        let [width, height] = self.frame.viewports[0].size;
        ensure!(pixel[0] < width && pixel[1] < height, "the view is only {width}x{height}");
        self.ui.profiler.inspector.point_at(pixel);
        self.update_pointed_model(session)?;
        Ok(serde_json::to_string(&self.ui.profiler.inspector.pointed_model)?)
    }

    /// Finds what the inspector's pointer is over, in the frame that was drawn last.
    pub(super) fn update_pointed_model(&mut self, session: &GameSession) -> Result<()> {
        let inspector = &mut self.ui.profiler.inspector;
        inspector.pointed_model = None;
        if let Some(pixel) = inspector.pointed_pixel().filter(|_| session.may_use_debug_views())
            && let Some((renderer, frame)) =
                self.renderer.as_mut().zip(self.frame.viewports.first())
        {
            let center = Vec2::from(pixel.map(|side| side as f32 + 0.5));
            inspector.pointed_model = renderer.pick_model(frame, center)?;
        }
        Ok(())
    }

    /// Reads the shaders again, and lists the passes that changed. With the overlay up, the same
    /// moment is drawn before and after, for it to show.
    pub fn reload_shaders(&mut self, session: &GameSession) -> Result<Vec<&'static str>> {
        let _span = trace::span(SpanKind::ShaderReload);
        let is_shown = self.ui.shows_profiling() && session.may_use_debug_views();
        let before = is_shown.then(|| self.inspect_afresh(session)).transpose()?;
        let shaders = self.shaders.clone();
        let changed = self.renderer(session)?.reload_shaders(shaders)?;
        if let Some(before) = before.filter(|_| !changed.is_empty()) {
            let pictures = changed_pictures(&changed, before, self.inspect_afresh(session)?);
            self.ui.profiler.on_shader_edit(&changed, pictures);
        }
        Ok(changed)
    }

    fn inspect_afresh(&mut self, session: &GameSession) -> Result<FrameInspection> {
        self.renderer(session)?.cut();
        self.inspect(SnapshotRequest::All { max_texels: SHADER_EDIT_TEXELS }, session)
    }
}

fn ensure_allowed(session: &GameSession) -> Result<()> {
    ensure!(session.may_use_debug_views(), "that needs the permission `spectator_stats`");
    Ok(())
}

/// Returns the output, before and after, of the first changed pass that now draws something else,
/// or else of the first that draws anything.
fn changed_pictures(
    changed: &[&str],
    before: FrameInspection,
    after: FrameInspection,
) -> Option<[TextureSnapshot; 2]> {
    fn output<'a>(inspection: &'a FrameInspection, pass: &str) -> Option<&'a TextureSnapshot> {
        let GraphLayout { passes, .. } = &inspection.layout;
        let uses = &passes.iter().find(|other| other.name == pass)?.uses;
        let image = uses.iter().filter(|used| used.writes).filter_map(|used| used.image).min()?;
        inspection.snapshots.get(image)
    }
    let pairs =
        || changed.iter().filter_map(|pass| output(&before, pass).zip(output(&after, pass)));
    let (old, new) = pairs().find(|(old, new)| old.texels != new.texels).or(pairs().next())?;
    Some([old.clone(), new.clone()])
}
