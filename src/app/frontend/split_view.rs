//! Draws one view twice, with two values of a graphics option, for the settings to compare.

use anyhow::Result;

use crate::app::session::GameSession;
use crate::render::{ComparisonSide, Frame, ViewportFrame};
use crate::scene::{FrameBuilder, FrameContext, ModelCatalog};
use crate::settings::Settings;
use crate::ui::menu::OptionComparison;

/// The wind's clock wraps after this many seconds, so that it keeps its precision.
const WIND_PERIOD: f64 = 3600.0;

pub struct SplitView<'a> {
    pub comparison: &'a OptionComparison,
    pub session: &'a GameSession,
    pub blend: f32,
    /// Real time keeps the wind blowing in a paused game, so that the shadows cost what they do in play.
    pub real_seconds: f64,
}

impl SplitView<'_> {
    /// Replaces the viewports of `frame`, with the first player's view.
    pub fn build(
        &self,
        builder: &mut FrameBuilder,
        catalog: &ModelCatalog,
        frame: &mut Frame,
    ) -> Result<()> {
        let Self { comparison, session, blend, .. } = *self;
        let width = frame.size[0];
        let divider = (width as f32 * comparison.divider()) as u32;
        frame.viewports.resize_with(2, ViewportFrame::default);
        let sides = comparison.values.iter().zip([0..divider, divider..width]);
        for (viewport, (value, columns)) in frame.viewports.iter_mut().zip(sides) {
            let graphics = session.settings.graphics.with(comparison.key, value)?;
            let settings = &Settings { graphics, ..session.settings.clone() };
            let camera = session.players[0].camera_view(blend, settings);
            let context =
                FrameContext { settings, camera, ..super::frame_context(session, 0, blend) };
            builder.build_frame(&context, catalog, frame.size, viewport);
            viewport.seconds = (self.real_seconds % WIND_PERIOD) as f32;
            viewport.origin = [0, 0];
            viewport.resolution_cut = 0.0;
            viewport.inspected_pass = None;
            viewport.comparison = Some(ComparisonSide { graphics, columns });
        }
        Ok(())
    }
}
