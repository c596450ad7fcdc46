//! Models as meshes, and the map as scenery.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::ground;
use crate::base::heading;
use crate::content::Content;
use crate::content::map::{Layout, Pickup, Prop};
use crate::content::model::{Detail, Face, Finish, Lamp, Model};
use crate::render::{
    Frame, Geometry, Level, Light, Material, Mesh, MeshId, Placed, Scenery, Sprite, SpriteShape,
    Vertex,
};

/// What a prop's colours are multiplied by at a tint of 1, less 1.
const WARM_TINT: Vec3 = Vec3::new(0.28, 0.16, 0.02);
/// The cosine of half a lamp's cone.
const LAMP_CONE: f32 = -0.35;
const HALO_RADIUS: f32 = 0.9;
const HALO_BRIGHTNESS: f32 = 0.5;
/// The joint of a gun's iron sights, which fold away under a fitted sight.
pub const IRONS: &str = "irons";

/// The parts of a model that move together.
struct Piece {
    joint: Option<String>,
    mesh: MeshId,
}

pub struct Catalog {
    /// Whose models these are. In development it may be newer than the game's.
    content: Arc<Content>,
    pieces: HashMap<String, Vec<Piece>>,
    /// In the world's space.
    lamps: Vec<Lamp>,
}

impl Catalog {
    /// Also returns the scenery that the renderer must load for the catalog's meshes to exist.
    pub fn new(content: Arc<Content>, layout: &Layout) -> (Self, Scenery) {
        let mut scenery = Scenery::default();
        let pieces =
            content.models.iter().map(|(id, model)| (id.clone(), pieces(model, &mut scenery)));
        let mut catalog = Self { pieces: pieces.collect(), lamps: Vec::new(), content };
        for (model, props) in &layout.props {
            props.iter().for_each(|prop| catalog.add_prop(model, prop, &mut scenery));
        }
        for pickup in &layout.map.pickups {
            catalog.add_pickup(pickup, &mut scenery);
        }
        ground::add(&layout.terrain, &catalog.content.palette, &mut scenery);
        (catalog, scenery)
    }

    pub fn model(&self, id: &str) -> Option<&Model> {
        self.content.models.get(id)
    }

    pub fn place(&self, model: &str, transform: Affine3A) -> impl Iterator<Item = Placed> {
        self.pose(model, transform, |_| Some(Affine3A::IDENTITY))
    }

    /// `motion` gives each joint's movement about its pivot, or `None` to leave its parts out.
    pub fn pose(
        &self,
        model: &str,
        transform: Affine3A,
        motion: impl Fn(&str) -> Option<Affine3A>,
    ) -> impl Iterator<Item = Placed> {
        let joints = self.model(model).map(|model| &model.joints);
        self.pieces.get(model).into_iter().flatten().filter_map(move |piece| {
            let Some(joint) = &piece.joint else { return Some(Placed::new(piece.mesh, transform)) };
            let pivot = Affine3A::from_translation(*joints?.get(joint)?);
            Some(Placed::new(piece.mesh, transform * pivot * motion(joint)? * pivot.inverse()))
        })
    }

    /// The map's lamps, and a halo for each, as bright as the `night` is deep.
    pub fn add_lamps(&self, night: f32, frame: &mut Frame) {
        for lamp in self.lamps.iter().filter(|_| night > 0.0) {
            let (position, color) = (lamp.at, lamp.rgb.linear() * night);
            let (range, direction) = (lamp.range, lamp.toward);
            frame.lights.push(Light {
                position,
                color: color * lamp.brightness,
                range,
                direction,
                cone: LAMP_CONE,
            });
            let color = (color * HALO_BRIGHTNESS).extend(0.0);
            frame.sprites.push(Sprite {
                shape: SpriteShape::Glow,
                position,
                radius: HALO_RADIUS,
                color,
                heat: 0.0,
            });
        }
    }

    fn add_prop(&mut self, model: &str, prop: &Prop, scenery: &mut Scenery) {
        let (transform, tint) = (prop.transform(), 1.0 + WARM_TINT * prop.tint);
        scenery.props.extend(self.place(model, transform).map(|placed| Placed { tint, ..placed }));
        let lamps = self.content.models.get(model).into_iter().flat_map(|model| &model.lamps);
        self.lamps.extend(lamps.map(|lamp| Lamp {
            at: transform.transform_point3(lamp.at),
            toward: transform.transform_vector3(lamp.toward).normalize_or(Vec3::NEG_Y),
            ..*lamp
        }));
    }

    fn add_pickup(&self, pickup: &Pickup, scenery: &mut Scenery) -> Option<()> {
        let item = self.content.item_named(&pickup.item).ok()?;
        let model = self.model(&item.model)?;
        let transform = Affine3A::from_rotation_translation(heading(pickup.yaw), pickup.at)
            * Affine3A::from_translation(-model.center());
        let at_rest =
            |joint: &str| (joint != IRONS || pickup.sight.is_none()).then_some(Affine3A::IDENTITY);
        scenery.props.extend(self.pose(&item.model, transform, at_rest));
        let sight = self.content.item_named(pickup.sight.as_ref()?).ok()?;
        scenery.props.extend(
            self.place(&sight.model, transform * Affine3A::from_translation(model.point("rail"))),
        );
        Some(())
    }
}

fn pieces(model: &Model, scenery: &mut Scenery) -> Vec<Piece> {
    let joints = [None].into_iter().chain(model.joints.keys().cloned().map(Some));
    let is_used = |joint: &Option<String>| model.faces.iter().any(|face| face.joint == *joint);
    joints
        .filter(is_used)
        .map(|joint| Piece { mesh: scenery.add(mesh(model, &joint)), joint })
        .collect()
}

fn mesh(model: &Model, joint: &Option<String>) -> Mesh {
    let level = |until: f32, without: Detail| {
        let mut geometry = Geometry::default();
        for face in model.faces.iter().filter(|face| face.joint == *joint && face.detail != without)
        {
            let look = Vertex::painted(face.normal, face.color, material(face), face.gloss);
            geometry
                .polygon(face.corners.iter().map(|it| look.at(it.position, it.exposure, it.sway)));
        }
        Level { until, geometry }
    };
    let end = model.hidden_from.unwrap_or(f32::INFINITY);
    let levels = match model.far_from {
        Some(far_from) => vec![level(far_from, Detail::Far), level(end, Detail::Near)],
        None => vec![level(end, Detail::Far)],
    };
    Mesh { levels, casts_shadow: !model.shadowless }
}

fn material(face: &Face) -> Material {
    match face.finish {
        Finish::Matte => Material::Matte,
        Finish::Ground => Material::Ground,
        Finish::Soft => Material::Soft,
        Finish::Cloud => Material::Cloud,
        Finish::Lamp => Material::Lamp,
        Finish::Unlit => Material::Unlit,
    }
}
