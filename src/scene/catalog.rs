//! Models as meshes, and the map as scenery.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{ground, meshes, water};
use crate::base::heading;
use crate::content::Content;
use crate::content::map::{Layout, Prop};
use crate::content::model::{Finish, Model, Pickup};
use crate::profile::Kind;
use crate::render::{MeshId, Placed, Scenery};

/// What a prop's colours are multiplied by at a tint of 1, less 1.
const WARM_TINT: Vec3 = Vec3::new(0.28, 0.16, 0.02);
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
}

impl Catalog {
    /// Also returns the scenery that the renderer must load for the catalog's meshes to exist.
    pub fn new(content: Arc<Content>, layout: &Layout) -> (Self, Scenery) {
        let mut scenery = Scenery::default();
        // First, so that no other vertices need room for texture coordinates.
        water::add(&layout.terrain, &mut scenery);
        let pieces = content.models.iter().map(|(id, model)| {
            (id.clone(), pieces(id, model, kind(id, model, &content), &mut scenery))
        });
        let catalog = Self { pieces: pieces.collect(), content };
        let colors = ground::Colors::new(&layout.terrain, &catalog.content.palette);
        for (model, props) in &layout.props {
            scenery.props.extend(props.iter().flat_map(|prop| catalog.prop(model, prop, layout)));
        }
        for (model, prop) in layout.undergrowth() {
            scenery.props.extend(catalog.plant(model, &prop, layout, &colors));
        }
        scenery
            .props
            .extend(layout.fittings.pickups.iter().filter_map(|it| catalog.pickup(it)).flatten());
        ground::add(layout, &colors, &catalog.content.palette, &mut scenery);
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

    /// A gun at rest, with a sight on its rail.
    pub fn gun<'a>(
        &'a self,
        model: &'a str,
        sight: Option<&'a str>,
        transform: Affine3A,
    ) -> impl Iterator<Item = Placed> {
        let at_rest =
            move |joint: &str| (joint != IRONS || sight.is_none()).then_some(Affine3A::IDENTITY);
        let rail =
            Affine3A::from_translation(self.model(model).map_or(Vec3::ZERO, |it| it.point("rail")));
        let sight = sight.into_iter().flat_map(move |sight| self.place(sight, transform * rail));
        self.pose(model, transform, at_rest).chain(sight)
    }

    fn prop(&self, model: &str, prop: &Prop, layout: &Layout) -> impl Iterator<Item = Placed> {
        let is_tree = self.model(model).is_some_and(|it| it.canopy.is_some());
        let shade = if is_tree { 1.0 } else { layout.outdoor_exposure(prop.position) };
        let tint = (1.0 + WARM_TINT * prop.tint) * shade;
        self.place(model, prop.transform()).map(move |placed| Placed { tint, ..placed })
    }

    /// It lies along the ground, and takes its colour.
    fn plant(
        &self,
        model: &str,
        prop: &Prop,
        layout: &Layout,
        colors: &ground::Colors,
    ) -> impl Iterator<Item = Placed> {
        let tilt = Quat::from_rotation_arc(Vec3::Y, layout.terrain.surface(prop.position.xz()).1);
        let shade = layout.outdoor_exposure(prop.position);
        let tint = colors.grass_tint(prop.position)
            * (1.0 + WARM_TINT * prop.tint / 2.0)
            * shade
            * shade.sqrt();
        self.place(model, prop.transform()).map(move |it| Placed {
            tint,
            rotation: tilt * it.rotation,
            ..it
        })
    }

    fn pickup(&self, pickup: &Pickup) -> Option<impl Iterator<Item = Placed>> {
        let model_of = |id: &str| Some(self.content.item_named(id).ok()?.model.as_str());
        let model = model_of(&pickup.item)?;
        let transform = Affine3A::from_rotation_translation(heading(pickup.yaw), pickup.at)
            * Affine3A::from_translation(-self.model(model)?.center());
        Some(self.gun(model, pickup.sight.as_deref().and_then(model_of), transform))
    }
}

/// For the profiler's count of triangles.
fn kind(id: &str, model: &Model, content: &Content) -> Kind {
    match model {
        _ if content.items().any(|item| item.model == id) || id.starts_with("arm_") => Kind::Gear,
        _ if model.joints.contains_key("head") => Kind::People,
        _ if model.faces.iter().any(|face| face.finish == Finish::Cloud) => Kind::Clouds,
        Model { canopy: Some(_), .. } => Kind::Trees,
        Model { hidden_from: Some(_), .. } => Kind::Undergrowth,
        _ => Kind::Props,
    }
}

fn pieces(id: &str, model: &Model, kind: Kind, scenery: &mut Scenery) -> Vec<Piece> {
    let joints = [None].into_iter().chain(model.joints.keys().map(Some));
    let piece = |joint: Option<&String>| {
        Some(Piece {
            mesh: scenery.add(meshes::of(id, model, joint, kind)?),
            joint: joint.cloned(),
        })
    };
    joints.filter_map(piece).collect()
}
