//! The inspector: the profiler's large panel, which takes the mouse.
//!
//! It picks frames itself. For all that needs the renderer, it queues the console's commands.

mod frames;
mod grid;
mod texture;
mod widgets;

use egui::{Align2, Rect, Vec2, vec2};
use strum::{Display, VariantArray};
use texture::TextureViewer;
use widgets::{BUTTON_HEIGHT, InspectorPen};

use super::format_count;
use crate::console::{FreezeMode, FrontendCommand, ToggleablePanel};
use crate::profile::{FlightRecorder, GraphLayout, PickedModel, RecorderState, TextureSnapshot};
use crate::ui::theme::{ACCENT, MARGIN, MENU_PANEL, MUTED, PADDING, UiPen};

/// The grid takes at most this share of the width, and the texture the rest.
const MAX_GRID_SHARE: f32 = 0.55;

#[derive(Clone, Copy, Default, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum InspectorTab {
    #[default]
    Frames,
    Graph,
    Models,
}

#[derive(Default)]
pub struct Inspector {
    tab: InspectorTab,
    /// The graph is that of one frame, so that its cells hold still under the pointer.
    layout: Option<GraphLayout>,
    viewer: Option<TextureViewer>,
    pointed_pixel: Option<[u32; 2]>,
    pub pointed_model: Option<PickedModel>,
    commands: Vec<FrontendCommand>,
}

impl Inspector {
    pub fn take_commands(&mut self) -> Vec<FrontendCommand> {
        std::mem::take(&mut self.commands)
    }

    pub fn show_graph(&mut self, layout: GraphLayout) {
        self.tab = InspectorTab::Graph;
        self.layout = Some(layout);
    }

    /// `layout` is taken only if no graph is being shown.
    pub fn show_texture(&mut self, layout: GraphLayout, pass: &str, snapshot: TextureSnapshot) {
        self.tab = InspectorTab::Graph;
        self.layout.get_or_insert(layout);
        self.viewer = Some(TextureViewer::new(pass, snapshot));
    }

    pub fn point_at(&mut self, pixel: [u32; 2]) {
        self.tab = InspectorTab::Models;
        self.pointed_pixel = Some(pixel);
    }

    pub fn pointed_pixel(&self) -> Option<[u32; 2]> {
        self.pointed_pixel.filter(|_| self.tab == InspectorTab::Models)
    }

    pub(super) fn draw(&mut self, pen: &UiPen, recorder: &mut FlightRecorder, has_mouse: bool) {
        let pen = &InspectorPen::new(pen, has_mouse);
        let room = pen.pen.screen.shrink(MARGIN);
        let bar = room.with_max_y(room.top() + BUTTON_HEIGHT + 2.0 * PADDING);
        let panel = if self.tab == InspectorTab::Models { bar } else { room };
        pen.pen.painter.rect_filled(panel, 8, MENU_PANEL);
        let body = room.shrink(PADDING).with_min_y(bar.bottom());
        self.draw_bar(pen, bar.shrink(PADDING), recorder.state());
        match self.tab {
            InspectorTab::Frames => frames::draw(pen, body, recorder),
            InspectorTab::Graph => self.draw_graph(pen, body),
            InspectorTab::Models => self.draw_pointed_model(pen, bar),
        }
    }

    fn draw_bar(&mut self, pen: &InspectorPen, rect: Rect, state: RecorderState) {
        let mut cursor = rect.min;
        for &tab in InspectorTab::VARIANTS {
            if pen.button(&mut cursor, &tab.to_string(), tab == self.tab) {
                self.tab = tab;
                self.commands
                    .extend((tab == InspectorTab::Graph).then_some(FrontendCommand::FrameGraph));
            }
        }
        cursor.x += MARGIN;
        let freezing = [
            ("live", RecorderState::Running, FreezeMode::Off),
            ("frozen", RecorderState::Frozen, FreezeMode::On),
            ("freeze on a spike", RecorderState::Armed, FreezeMode::Spike),
        ];
        for (label, its_state, mode) in freezing {
            if pen.button(&mut cursor, label, state == its_state) {
                self.commands.push(FrontendCommand::Freeze(mode));
            }
        }
        cursor.x += MARGIN;
        let actions = [
            ("keep the recording", FrontendCommand::KeepRecording),
            ("save the view as a script", FrontendCommand::SaveView(None)),
            ("close", FrontendCommand::Show(ToggleablePanel::Inspector, false)),
        ];
        for (label, command) in actions {
            if pen.button(&mut cursor, label, false) {
                self.commands.push(command);
            }
        }
    }

    fn draw_graph(&mut self, pen: &InspectorPen, body: Rect) {
        let Some(layout) = &self.layout else { return };
        let divider = body.left() + grid::full_width(layout).min(body.width() * MAX_GRID_SHARE);
        let beside = body.with_min_x(divider + PADDING);
        match &mut self.viewer {
            Some(viewer) => viewer.draw(pen, beside),
            None => pen.text(
                beside.center(),
                Align2::CENTER_CENTER,
                "click a cell to see its texture",
                MUTED,
            ),
        }
        let shown = self.viewer.as_ref().map(TextureViewer::cell);
        if let Some([pass, resource]) = grid::draw(pen, body.with_max_x(divider), layout, shown) {
            let (pass, resource) = (pass.to_owned(), resource.to_owned());
            self.commands.push(FrontendCommand::PickTexture { pass, resource, texel: None });
        }
    }

    fn draw_pointed_model(&mut self, pen: &InspectorPen, bar: Rect) {
        let scale = pen.pen.painter.pixels_per_point();
        if let Some(at) = pen.pointer {
            self.pointed_pixel =
                (!bar.contains(at)).then(|| [at.x, at.y].map(|it| (it * scale) as u32));
        }
        let Some(pixel) = self.pointed_pixel else {
            pen.pen.label(
                bar.center_bottom() + vec2(0.0, MARGIN),
                Align2::CENTER_TOP,
                "point at the world",
            );
            return;
        };
        let at = (Vec2::from(pixel.map(|side| side as f32)) / scale).to_pos2();
        pen.pen.painter.circle_stroke(at, 5.0, (1.5, ACCENT));
        if let Some(model) = &self.pointed_model {
            pen.tooltip(at, &describe_model(model));
        }
    }
}

fn describe_model(model: &PickedModel) -> String {
    let PickedModel { name, kind, distance, level, frame_percent, .. } = model;
    let count = |count: usize| format_count(count as u64);
    let marked = |(index, triangles): (usize, &usize)| {
        if index == *level { format!("[{}]", count(*triangles)) } else { count(*triangles) }
    };
    let levels: Vec<String> = model.level_triangles.iter().enumerate().map(marked).collect();
    format!(
        "{name} ({kind}), {distance:.1} m away\nLOD {level}; triangles by LOD: {}\n\
         all its copies, in all passes: {} instances,\n{} triangles, {frame_percent:.1}% of the frame's",
        levels.join(" "),
        count(model.frame_instances),
        count(model.frame_triangles),
    )
}
