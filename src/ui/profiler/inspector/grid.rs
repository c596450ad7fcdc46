//! The frame graph as a grid, with a column for each pass and a row for each resource.

use std::f32::consts::FRAC_PI_3;

use egui::epaint::TextShape;
use egui::{Align2, Color32, Rect, Vec2, pos2, vec2};

use super::widgets::InspectorPen;
use crate::profile::{
    BYTES_PER_MEBIBYTE, GraphLayout, GraphPass, GraphResourceKind, LoadOperation, ResourceUse,
    StoreOperation,
};
use crate::ui::profiler::{FONT_SIZE, ROW_HEIGHT};
use crate::ui::theme::{ACCENT, COOL, GOOD, MUTED, SHADOW, TEXT, mono_font};

const NAME_WIDTH: f32 = 128.0;
const MEMORY_WIDTH: f32 = 28.0;
const HEADER_HEIGHT: f32 = 96.0;
/// The last passes' slanted names need this much room on the right.
const SLANT_WIDTH: f32 = 28.0;
const MAX_CELL: Vec2 = vec2(26.0, 18.0);
const LEGEND_WIDTH: f32 = 490.0;
const LEGEND: &str = "R read · C clear · L load · O overwrite · d discard after · W write a buffer\n\
    line: lifetime · same m number: shared memory · dim pass: dropped";

struct GridGeometry {
    room: Rect,
    cell: Vec2,
}

impl GridGeometry {
    fn cell(&self, pass: usize, resource: usize) -> Rect {
        let corner = self.room.min + vec2(NAME_WIDTH + MEMORY_WIDTH, HEADER_HEIGHT);
        Rect::from_min_size(corner + self.cell * vec2(pass as f32, resource as f32), self.cell)
    }

    fn row(&self, resource: usize) -> Rect {
        Rect::from_x_y_ranges(self.room.x_range(), self.cell(0, resource).y_range())
    }

    fn font(&self) -> egui::FontId {
        mono_font(FONT_SIZE.min(self.cell.min_elem() - 2.0).max(5.0))
    }
}

/// Returns the width at which nothing of the grid is squeezed.
pub fn full_width(layout: &GraphLayout) -> f32 {
    let cells = MAX_CELL.x * layout.passes.len() as f32;
    (NAME_WIDTH + MEMORY_WIDTH + cells + SLANT_WIDTH).max(LEGEND_WIDTH)
}

/// Returns the pass and the resource of a cell that was clicked. `shown` is the one whose texture is up.
pub fn draw<'a>(
    pen: &InspectorPen,
    room: Rect,
    layout: &'a GraphLayout,
    shown: Option<[&str; 2]>,
) -> Option<[&'a str; 2]> {
    let labels = vec2(NAME_WIDTH + MEMORY_WIDTH + SLANT_WIDTH, HEADER_HEIGHT + 2.0 * ROW_HEIGHT);
    let counts = vec2(layout.passes.len() as f32, layout.resources.len() as f32);
    let grid = GridGeometry { room, cell: ((room.size() - labels) / counts).min(MAX_CELL) };
    pen.pen.plain_text(room.left_bottom(), Align2::LEFT_BOTTOM, LEGEND, mono_font(9.0), MUTED);
    let hovered_row = (0..layout.resources.len()).find(|row| pen.hover(grid.row(*row)).is_some());
    draw_rows(pen, &grid, layout, hovered_row);
    let mut tooltip = hovered_row.map(|row| describe_resource(layout, row));
    let mut clicked = None;
    for (column, pass) in layout.passes.iter().enumerate() {
        draw_pass_name(pen, &grid, column, pass);
        for used in &pass.uses {
            let names = [pass.name, &layout.resources[used.resource].name];
            let rect = grid.cell(column, used.resource);
            draw_cell(pen, &grid, rect, used, pass.dropped);
            if shown == Some(names) || pen.hover(rect).is_some() {
                pen.pen.painter.rect_stroke(rect, 2, (1.5, TEXT), egui::StrokeKind::Middle);
            }
            if pen.hover(rect).is_some() {
                tooltip = tooltip.map(|facts| format!("{}\n{facts}", describe_use(pass, used)));
            }
            if pen.is_clicked(rect) && used.image.is_some() {
                clicked = Some(names);
            }
        }
    }
    if let Some((at, text)) = pen.pointer.zip(tooltip) {
        pen.tooltip(at, &text);
    }
    clicked
}

fn draw_rows(
    pen: &InspectorPen,
    grid: &GridGeometry,
    layout: &GraphLayout,
    hovered: Option<usize>,
) {
    let hovered_memory = hovered.and_then(|row| layout.resources[row].memory);
    for (index, resource) in layout.resources.iter().enumerate() {
        let row = grid.row(index);
        let shares_hovered = resource.memory.is_some() && resource.memory == hovered_memory;
        if hovered == Some(index) || shares_hovered {
            pen.pen.painter.rect_filled(row, 2, TEXT.gamma_multiply(0.1));
        }
        let color = if resource.kind == GraphResourceKind::Buffer { MUTED } else { TEXT };
        pen.pen.plain_text(
            row.left_center(),
            Align2::LEFT_CENTER,
            &resource.name,
            grid.font(),
            color,
        );
        if let Some(memory) = resource.memory.filter(|_| layout.aliases(index).next().is_some()) {
            let at = row.left_center() + vec2(NAME_WIDTH, 0.0);
            pen.pen.plain_text(at, Align2::LEFT_CENTER, &format!("m{memory}"), grid.font(), COOL);
        }
        let lifetime = match resource.kind {
            GraphResourceKind::Persistent => Some([0, layout.passes.len() - 1]),
            GraphResourceKind::Screen | GraphResourceKind::Transient => resource.lifetime,
            GraphResourceKind::Buffer => None,
        };
        if let Some([first, last]) = lifetime {
            let span = grid.cell(first, index).left()..=grid.cell(last, index).right();
            pen.pen.painter.hline(span, row.center().y, (2.0, COOL.gamma_multiply(0.45)));
        }
    }
}

fn draw_pass_name(pen: &InspectorPen, grid: &GridGeometry, column: usize, pass: &GraphPass) {
    let color = if pass.dropped { MUTED.gamma_multiply(0.5) } else { TEXT };
    let top = grid.cell(column, 0).center_top();
    let name = TextShape::new(
        pos2(top.x - 7.0, top.y - 8.0),
        pen.pen.layout(pass.name, grid.font(), color),
        color,
    );
    pen.pen.painter.add(name.with_angle(-FRAC_PI_3));
}

fn draw_cell(
    pen: &InspectorPen,
    grid: &GridGeometry,
    rect: Rect,
    used: &ResourceUse,
    is_dropped: bool,
) {
    let letter = match used.load {
        Some(LoadOperation::Clear) => "C",
        Some(LoadOperation::Load) => "L",
        Some(LoadOperation::Overwrite) => "O",
        None if used.writes => "W",
        None => "R",
    };
    let discard = if used.store == Some(StoreOperation::Discard) { "d" } else { "" };
    let color: Color32 = if used.writes { ACCENT } else { GOOD };
    let strength = if is_dropped {
        0.25
    } else if used.image.is_some() {
        1.0
    } else {
        0.55
    };
    pen.pen.painter.rect_filled(rect.shrink(1.0), 2, color.gamma_multiply(strength));
    let text = format!("{letter}{discard}");
    pen.pen.plain_text(
        rect.center(),
        Align2::CENTER_CENTER,
        &text,
        grid.font(),
        SHADOW.to_opaque(),
    );
}

fn describe_use(pass: &GraphPass, used: &ResourceUse) -> String {
    let verb = if used.writes { "writes" } else { "reads" };
    match used.load.zip(used.store) {
        _ if pass.dropped => {
            format!("{} is dropped, since nothing reads what it writes", pass.name)
        }
        Some((load, store)) => format!("{} {verb} it: {load}, then {store}", pass.name),
        None => format!("{} {verb} it", pass.name),
    }
}

fn describe_resource(layout: &GraphLayout, index: usize) -> String {
    let resource = &layout.resources[index];
    let mut text = format!("{}: {}", resource.name, resource.kind);
    if let (Some(format), Some([width, height]), Some(bytes)) =
        (&resource.format, resource.size, resource.bytes)
    {
        text +=
            &format!(", {width}x{height}, {format}, {:.1} MiB", bytes as f64 / BYTES_PER_MEBIBYTE);
    }
    let aliases: Vec<&str> = layout.aliases(index).map(|other| other.name.as_str()).collect();
    if !aliases.is_empty() {
        text += &format!("\nshares its memory with {}", aliases.join(", "));
    }
    text
}
