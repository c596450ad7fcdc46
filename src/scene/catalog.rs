//! Models as meshes, and the map as scenery.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::meshes::Selection;
use super::{ground, meshes, water};
use crate::base::{Alpha, Guid, Skin, heading};
use crate::content::map::{Layout, Prop};
use crate::content::model::{Finish, Model, Pickup};
use crate::content::{Content, ItemDef};
use crate::profile::Kind;
use crate::render::{MeshId, Placed, Scenery, Style};
use crate::sim::Attachments;

/// What a prop's colours are multiplied by at a tint of 1, less 1.
const WARM_TINT: Vec3 = Vec3::new(0.28, 0.16, 0.02);
/// The joint of a gun's iron sights, which fold away under a fitted sight.
const IRONS: &str = "irons";

/// The parts of a model that move together.
struct Piece {
    joint: Option<String>,
    mesh: MeshId,
    /// For the left-handed. Only people and their gear have one.
    mirrored: Option<MeshId>,
}

/// Swaps left and right.
pub const MIRROR: Affine3A = Affine3A::from_cols(Vec3A::NEG_X, Vec3A::Y, Vec3A::Z, Vec3A::ZERO);

impl Piece {
    fn placed(&self, transform: Affine3A) -> Placed {
        match transform.matrix3.determinant() < 0.0 {
            true => Placed::new(self.mirrored.unwrap_or(self.mesh), transform * MIRROR),
            false => Placed::new(self.mesh, transform),
        }
    }
}

/// An item's `model` and those of its attachments: each with its place, and its joint that is folded away.
pub fn assembly<'a>(
    content: &'a Content,
    model: &'a str,
    attachments: Attachments,
) -> impl Iterator<Item = (&'a str, Affine3A, Option<&'static str>)> {
    let point = |name: &str| content.models.get(model).map_or(Vec3::ZERO, |it| it.point(name));
    let model_of = |guid: Option<Guid>| Some(content.item(guid?)?.model.as_str());
    // A blade is modelled upright, as the hand holds it.
    let fixed =
        Affine3A::from_rotation_translation(Quat::from_rotation_x(-FRAC_PI_2), point("lug"));
    let parts = [
        (Some(model), Affine3A::IDENTITY, attachments.sight.map(|_| IRONS)),
        (model_of(attachments.sight), Affine3A::from_translation(point("rail")), None),
        (model_of(attachments.bayonet), fixed, None),
    ];
    parts.into_iter().filter_map(|(model, at, folded)| Some((model?, at, folded)))
}

pub struct Catalog {
    /// Whose models these are. In development it may be newer than the game's.
    content: Arc<Content>,
    pieces: HashMap<String, Vec<Piece>>,
    ghosts: HashMap<Guid, MeshId>,
    /// The sea bed that is too deep to be seen from above.
    pub deeps: Vec<Placed>,
}

impl Catalog {
    /// Also returns the scenery that the renderer must load for the catalog's meshes to exist.
    pub fn new(content: Arc<Content>, layout: &Layout) -> (Self, Scenery) {
        let mut scenery = Scenery::default();
        // First, so that no other vertices need room for texture coordinates.
        water::add(&layout.terrain, &mut scenery);
        let clear = scenery.style(&Skin { alpha: Alpha::Blend, ..Skin::default() });
        let ghosts = content.items().filter_map(|item| {
            Some((
                item.guid,
                scenery.add(meshes::ghost(
                    &item.id,
                    content.models.get(&item.piece.as_ref()?.model)?,
                    clear,
                )),
            ))
        });
        let ghosts = ghosts.collect();
        let pieces = content.models.iter().map(|(id, model)| {
            (id.clone(), pieces(id, model, kind(id, model, &content), &mut scenery))
        });
        let mut catalog = Self { pieces: pieces.collect(), ghosts, content, deeps: Vec::new() };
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
        catalog.deeps = ground::add(layout, &colors, &catalog.content.palette, &mut scenery);
        (catalog, scenery)
    }

    pub fn model(&self, id: &str) -> Option<&Model> {
        self.content.models.get(id)
    }

    /// Of a kind of piece.
    pub fn ghost(&self, kind: Guid, transform: Affine3A) -> Option<Placed> {
        Some(Placed::new(*self.ghosts.get(&kind)?, transform))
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
            let Some(joint) = &piece.joint else { return Some(piece.placed(transform)) };
            let pivot = Affine3A::from_translation(*joints?.get(joint)?);
            Some(piece.placed(transform * pivot * motion(joint)? * pivot.inverse()))
        })
    }

    /// An item's `model` with its attachments. `motion` gives how far each of its joints has slid.
    pub fn item<'a>(
        &'a self,
        model: &'a str,
        attachments: Attachments,
        transform: Affine3A,
        motion: impl Fn(&str) -> Vec3 + Copy,
    ) -> impl Iterator<Item = Placed> {
        assembly(&self.content, model, attachments).flat_map(move |(model, at, folded)| {
            let moved = move |joint: &str| {
                (Some(joint) != folded).then(|| Affine3A::from_translation(motion(joint)))
            };
            self.pose(model, transform * at, moved)
        })
    }

    /// An item at rest, with the middle of its model at `place`.
    pub fn lying<'a>(
        &'a self,
        item: &'a ItemDef,
        attachments: Attachments,
        place: Affine3A,
    ) -> impl Iterator<Item = Placed> {
        let center = self.model(&item.model).map_or(Vec3::ZERO, |model| model.bounds.center());
        let place = place
            * Affine3A::from_scale(item.resting_scale())
            * Affine3A::from_translation(-center);
        self.item(&item.model, attachments, place, |_| Vec3::ZERO)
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
        let named = |id: &str| self.content.item_named(id).ok();
        let sight = pickup.sight.as_deref().and_then(named).map(|sight| sight.guid);
        let place = Affine3A::from_rotation_translation(heading(pickup.yaw), pickup.at);
        Some(self.lying(named(&pickup.item)?, Attachments { sight, bayonet: None }, place))
    }
}

/// For the profiler's count of triangles.
fn kind(id: &str, model: &Model, content: &Content) -> Kind {
    let is_gear = content
        .items()
        .any(|item| item.model == id || item.gun.as_ref().is_some_and(|it| it.casing == id))
        || content.looks.skins.iter().any(|skin| skin.model == id)
        || ["arm_", "sleeve_"].iter().any(|start| id.starts_with(start));
    match model {
        _ if model.joints.contains_key("head") => Kind::People,
        _ if is_gear => Kind::Gear,
        _ if model.faces.iter().any(|face| face.finish == Finish::Cloud) => Kind::Clouds,
        Model { canopy: Some(_), .. } => Kind::Trees,
        Model { hidden_from: Some(_), .. } => Kind::Undergrowth,
        _ => Kind::Props,
    }
}

fn pieces(id: &str, model: &Model, kind: Kind, scenery: &mut Scenery) -> Vec<Piece> {
    let joints = [None].into_iter().chain(model.joints.keys().map(Some));
    let twin = matches!(kind, Kind::People | Kind::Gear).then(|| model.mirrored());
    // Only the world's pass draws what is see-through, so glass in the hand is cut away instead.
    let mut style = |skin: &Skin| match skin.alpha {
        Alpha::Blend if kind == Kind::Gear => {
            scenery.style(&Skin { alpha: Alpha::Mask(0.5), ..skin.clone() })
        }
        _ => scenery.style(skin),
    };
    let skins = meshes::skins(model).into_iter().map(|skin| (Some(skin), style(skin)));
    let skins: Vec<_> = [(None, Style::Painted)].into_iter().chain(skins).collect();
    let piece = |selection: Selection| {
        let mut add =
            |model: &Model| meshes::of(id, model, selection, kind).map(|mesh| scenery.add(mesh));
        Some(Piece {
            mesh: add(model)?,
            mirrored: twin.as_ref().and_then(add),
            joint: selection.joint.cloned(),
        })
    };
    let selections = joints
        .flat_map(|joint| skins.iter().map(move |&(skin, style)| Selection { joint, skin, style }));
    selections.filter_map(piece).collect()
}
