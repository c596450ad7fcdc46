//! A software rasteriser with a depth buffer and an orthographic projection. X is right, Y up, and
//! Z toward the viewer.

use egui::{Color32, ColorImage};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::base::{Aabb, Srgb};
use crate::content::Content;
use crate::content::model::{Model, PartLod};
use crate::scene::item_models;
use crate::sim::GunAttachments;

/// A pixel has this many samples along each side.
const SUPERSAMPLING: usize = 2;
const KEY_LIGHT: Vec3 = Vec3::new(-0.38, 0.62, 0.69);
const KEY_STRENGTH: f32 = 1.05;
const AMBIENT: f32 = 0.42;
/// This is added to every colour, so that black steel still shows on a dark panel.
const SHEEN: f32 = 0.022;

#[derive(Default)]
pub struct IconRasterizer {
    triangles: Vec<([Vec3; 3], Srgb)>,
}

impl IconRasterizer {
    /// `joint_transform` gives the transform of each joint's faces, or `None` to hide them.
    pub fn add_model(
        &mut self,
        model: &Model,
        tint: Vec3,
        joint_transform: impl Fn(Option<&str>) -> Option<Affine3A>,
    ) {
        for face in model.faces.iter().filter(|face| face.lod != PartLod::Far) {
            let Some(transform) = joint_transform(face.joint.as_deref()) else { continue };
            let normal = transform.transform_vector3(face.normal).normalize_or_zero();
            let light = AMBIENT + KEY_STRENGTH * normal.dot(KEY_LIGHT).max(0.0);
            let exposure = face.vertices.iter().map(|vertex| vertex.exposure).sum::<f32>()
                / face.vertices.len() as f32;
            let color = Srgb::from_linear(
                ((face.color.to_linear() * tint + SHEEN) * light * exposure).min(Vec3::ONE),
            );
            let vertex = |index: usize| transform.transform_point3(face.vertices[index].position);
            for last in 2..face.vertices.len() {
                self.triangles.push(([0, last - 1, last].map(vertex), color));
            }
        }
    }

    pub fn add_item(
        &mut self,
        content: &Content,
        model: &str,
        attachments: GunAttachments,
        transform: Affine3A,
    ) {
        for (model, local, hidden_joint) in item_models(content, model, attachments) {
            let joint_transform = |joint: Option<&str>| {
                (joint.is_none() || joint != hidden_joint).then_some(transform * local)
            };
            if let Some(model) = content.models.get(model) {
                self.add_model(model, Vec3::ONE, joint_transform);
            }
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.triangles.iter().flat_map(|(vertices, _)| *vertices))
    }

    /// `center` maps to the middle of the image, and a metre is `scale` pixels.
    pub fn render(&self, size: [usize; 2], center: Vec2, scale: f32) -> ColorImage {
        let mut image = SupersampledImage::new(size.map(|side| side * SUPERSAMPLING));
        let middle = Vec2::from(image.size.map(|side| side as f32 / 2.0));
        let project = |point: Vec3| {
            (middle + (point.xy() - center) * Vec2::new(1.0, -1.0) * scale * SUPERSAMPLING as f32)
                .extend(point.z)
        };
        for (vertices, color) in self.triangles.iter() {
            image.fill_triangle(vertices.map(project), *color);
        }
        let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        ColorImage::new(size, pixels.map(|(x, y)| image.resolve(x, y)).collect())
    }
}

struct SupersampledImage {
    size: [usize; 2],
    /// Each sample's depth and colour.
    samples: Vec<(f32, Color32)>,
}

impl SupersampledImage {
    fn new(size: [usize; 2]) -> Self {
        Self { size, samples: vec![(f32::MIN, Color32::TRANSPARENT); size[0] * size[1]] }
    }

    /// Either winding is filled, so a mirrored model needs no special care.
    fn fill_triangle(&mut self, [a, b, c]: [Vec3; 3], Srgb([red, green, blue]): Srgb) {
        let ab = (b - a).xy();
        let ac = (c - a).xy();
        let low = a.min(b).min(c);
        let high = a.max(b).max(c).ceil();
        let area = ab.perp_dot(ac);
        for y in low.y as usize..(high.y as usize).min(self.size[1]) {
            for x in low.x as usize..(high.x as usize).min(self.size[0]) {
                let from_a = Vec2::new(x as f32, y as f32) + 0.5 - a.xy();
                let weight_b = from_a.perp_dot(ac) / area;
                let weight_c = ab.perp_dot(from_a) / area;
                let depth = a.z + (b.z - a.z) * weight_b + (c.z - a.z) * weight_c;
                let sample = &mut self.samples[y * self.size[0] + x];
                if weight_b >= 0.0
                    && weight_c >= 0.0
                    && weight_b + weight_c <= 1.0
                    && depth > sample.0
                {
                    *sample = (depth, Color32::from_rgb(red, green, blue));
                }
            }
        }
    }

    fn resolve(&self, x: usize, y: usize) -> Color32 {
        let mut sum = [0usize; 4];
        for row in y * SUPERSAMPLING..(y + 1) * SUPERSAMPLING {
            for (_, color) in
                &self.samples[row * self.size[0] + x * SUPERSAMPLING..][..SUPERSAMPLING]
            {
                for (sum, part) in sum.iter_mut().zip(color.to_array()) {
                    *sum += usize::from(part);
                }
            }
        }
        let [red, green, blue, alpha] =
            sum.map(|total| (total / (SUPERSAMPLING * SUPERSAMPLING)) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    }
}
