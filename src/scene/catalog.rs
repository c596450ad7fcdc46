//! Models as meshes, and the map as scenery.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::meshes::FaceSelection;
use super::{meshes, terrain, water};
use crate::base::{AlphaMode, Guid, Material, yaw_rotation};
use crate::content::map::{MapLayout, PropInstance};
use crate::content::model::{Model, PickupDef, SurfaceFinish};
use crate::content::{Content, ItemDef};
use crate::profile::GeometryCategory;
use crate::render::{MeshId, MeshInstance, MeshMaterial, StaticScene};
use crate::sim::GunAttachments;

/// What a prop's colours are multiplied by at a tint of 1, less 1.
const WARM_TINT: Vec3 = Vec3::new(0.28, 0.16, 0.02);
/// The joint of a gun's iron sights, which fold away under a fitted sight.
const IRON_SIGHTS_JOINT: &str = "irons";

/// The parts of a model that move together.
struct JointMesh {
    joint: Option<String>,
    mesh: MeshId,
    /// For the left-handed. Only people and their gear have one.
    mirrored: Option<MeshId>,
}

/// Swaps left and right.
pub const MIRROR: Affine3A = Affine3A::from_cols(Vec3A::NEG_X, Vec3A::Y, Vec3A::Z, Vec3A::ZERO);

impl JointMesh {
    fn instance(&self, transform: Affine3A) -> MeshInstance {
        match transform.matrix3.determinant() < 0.0 {
            true => MeshInstance::new(self.mirrored.unwrap_or(self.mesh), transform * MIRROR),
            false => MeshInstance::new(self.mesh, transform),
        }
    }
}

/// An item's `model` and those of its attachments: each with its place, and its joint that is folded away.
pub fn item_models<'a>(
    content: &'a Content,
    model: &'a str,
    attachments: GunAttachments,
) -> impl Iterator<Item = (&'a str, Affine3A, Option<&'static str>)> {
    let point = |name: &str| content.models.get(model).map_or(Vec3::ZERO, |it| it.point(name));
    let model_of = |guid: Option<Guid>| Some(content.item(guid?)?.model.as_str());
    // A blade is modelled upright, as the hand holds it.
    let fixed =
        Affine3A::from_rotation_translation(Quat::from_rotation_x(-FRAC_PI_2), point("lug"));
    let parts = [
        (Some(model), Affine3A::IDENTITY, attachments.sight.map(|_| IRON_SIGHTS_JOINT)),
        (model_of(attachments.sight), Affine3A::from_translation(point("rail")), None),
        (model_of(attachments.bayonet), fixed, None),
    ];
    parts.into_iter().filter_map(|(model, at, folded)| Some((model?, at, folded)))
}

pub struct ModelCatalog {
    /// Whose models these are. In development it may be newer than the game's.
    content: Arc<Content>,
    meshes: HashMap<String, Vec<JointMesh>>,
    ghosts: HashMap<Guid, MeshId>,
    /// The sea bed that is too deep to be seen from above.
    pub deep_seabed: Vec<MeshInstance>,
}

impl ModelCatalog {
    /// Also returns the scenery that the renderer must load for the catalog's meshes to exist.
    pub fn new(content: Arc<Content>, layout: &MapLayout) -> (Self, StaticScene) {
        let mut scenery = StaticScene::default();
        // First, so that no other vertices need room for texture coordinates.
        water::add_to_scenery(&layout.terrain, &mut scenery);
        let clear = scenery
            .mesh_material(&Material { alpha_mode: AlphaMode::Blend, ..Material::default() });
        let ghosts = content.items().filter_map(|item| {
            Some((
                item.guid,
                scenery.add_mesh(meshes::build_ghost_mesh(
                    &item.id,
                    content.models.get(&item.piece.as_ref()?.model)?,
                    clear,
                )),
            ))
        });
        let ghosts = ghosts.collect();
        let pieces = content.models.iter().map(|(id, model)| {
            (id.clone(), joint_meshes(id, model, mesh_category(id, model, &content), &mut scenery))
        });
        let mut catalog =
            Self { meshes: pieces.collect(), ghosts, content, deep_seabed: Vec::new() };
        let colors = terrain::TerrainColors::new(&layout.terrain, &catalog.content.palette);
        for (model, props) in &layout.props {
            scenery
                .props
                .extend(props.iter().flat_map(|prop| catalog.prop_instances(model, prop, layout)));
        }
        for (model, prop) in layout.undergrowth() {
            scenery.props.extend(catalog.plant_instances(model, &prop, layout, &colors));
        }
        scenery.props.extend(
            layout
                .attachments
                .pickups
                .iter()
                .filter_map(|it| catalog.pickup_instances(it))
                .flatten(),
        );
        catalog.deep_seabed =
            terrain::add_to_scenery(layout, &colors, &catalog.content.palette, &mut scenery);
        (catalog, scenery)
    }

    pub fn model(&self, id: &str) -> Option<&Model> {
        self.content.models.get(id)
    }

    /// Of a kind of piece.
    pub fn ghost_instance(&self, kind: Guid, transform: Affine3A) -> Option<MeshInstance> {
        Some(MeshInstance::new(*self.ghosts.get(&kind)?, transform))
    }

    pub fn instances(
        &self,
        model: &str,
        transform: Affine3A,
    ) -> impl Iterator<Item = MeshInstance> {
        self.posed_instances(model, transform, |_| Some(Affine3A::IDENTITY))
    }

    /// `motion` gives each joint's movement about its pivot, or `None` to leave its parts out.
    pub fn posed_instances(
        &self,
        model: &str,
        transform: Affine3A,
        motion: impl Fn(&str) -> Option<Affine3A>,
    ) -> impl Iterator<Item = MeshInstance> {
        let joints = self.model(model).map(|model| &model.joints);
        self.meshes.get(model).into_iter().flatten().filter_map(move |piece| {
            let Some(joint) = &piece.joint else { return Some(piece.instance(transform)) };
            let pivot = Affine3A::from_translation(*joints?.get(joint)?);
            Some(piece.instance(transform * pivot * motion(joint)? * pivot.inverse()))
        })
    }

    /// An item's `model` with its attachments. `motion` gives how far each of its joints has slid.
    pub fn item_instances<'a>(
        &'a self,
        model: &'a str,
        attachments: GunAttachments,
        transform: Affine3A,
        motion: impl Fn(&str) -> Vec3 + Copy,
    ) -> impl Iterator<Item = MeshInstance> {
        item_models(&self.content, model, attachments).flat_map(move |(model, at, folded)| {
            let moved = move |joint: &str| {
                (Some(joint) != folded).then(|| Affine3A::from_translation(motion(joint)))
            };
            self.posed_instances(model, transform * at, moved)
        })
    }

    /// An item at rest, with the middle of its model at `place`.
    pub fn resting_item_instances<'a>(
        &'a self,
        item: &'a ItemDef,
        attachments: GunAttachments,
        place: Affine3A,
    ) -> impl Iterator<Item = MeshInstance> {
        let center = self.model(&item.model).map_or(Vec3::ZERO, |model| model.bounds.center());
        let place = place
            * Affine3A::from_scale(item.resting_scale())
            * Affine3A::from_translation(-center);
        self.item_instances(&item.model, attachments, place, |_| Vec3::ZERO)
    }

    fn prop_instances(
        &self,
        model: &str,
        prop: &PropInstance,
        layout: &MapLayout,
    ) -> impl Iterator<Item = MeshInstance> {
        let is_tree = self.model(model).is_some_and(|it| it.canopy_radius.is_some());
        let shade = if is_tree { 1.0 } else { layout.outdoor_sky_exposure(prop.position) };
        let tint = (1.0 + WARM_TINT * prop.tint) * shade;
        self.instances(model, prop.transform()).map(move |placed| MeshInstance { tint, ..placed })
    }

    /// It lies along the ground, and takes its colour.
    fn plant_instances(
        &self,
        model: &str,
        prop: &PropInstance,
        layout: &MapLayout,
        colors: &terrain::TerrainColors,
    ) -> impl Iterator<Item = MeshInstance> {
        let tilt = Quat::from_rotation_arc(
            Vec3::Y,
            layout.terrain.height_and_normal(prop.position.xz()).1,
        );
        let shade = layout.outdoor_sky_exposure(prop.position);
        let tint = colors.grass_tint(prop.position)
            * (1.0 + WARM_TINT * prop.tint / 2.0)
            * shade
            * shade.sqrt();
        self.instances(model, prop.transform()).map(move |it| MeshInstance {
            tint,
            rotation: tilt * it.rotation,
            ..it
        })
    }

    fn pickup_instances(&self, pickup: &PickupDef) -> Option<impl Iterator<Item = MeshInstance>> {
        let named = |id: &str| self.content.item_named(id).ok();
        let sight = pickup.sight.as_deref().and_then(named).map(|sight| sight.guid);
        let place = Affine3A::from_rotation_translation(yaw_rotation(pickup.yaw), pickup.at);
        Some(self.resting_item_instances(
            named(&pickup.item)?,
            GunAttachments { sight, bayonet: None },
            place,
        ))
    }
}

/// For the profiler's count of triangles.
fn mesh_category(id: &str, model: &Model, content: &Content) -> GeometryCategory {
    let is_gear = content
        .items()
        .any(|item| item.model == id || item.gun.as_ref().is_some_and(|it| it.casing == id))
        || content.appearance.skins.iter().any(|skin| skin.model == id)
        || ["arm_", "sleeve_"].iter().any(|start| id.starts_with(start));
    match model {
        _ if model.joints.contains_key("head") => GeometryCategory::People,
        _ if is_gear => GeometryCategory::Gear,
        _ if model.faces.iter().any(|face| face.finish == SurfaceFinish::Cloud) => {
            GeometryCategory::Clouds
        }
        Model { canopy_radius: Some(_), .. } => GeometryCategory::Trees,
        Model { cull_distance: Some(_), .. } => GeometryCategory::Undergrowth,
        _ => GeometryCategory::Props,
    }
}

fn joint_meshes(
    id: &str,
    model: &Model,
    kind: GeometryCategory,
    scenery: &mut StaticScene,
) -> Vec<JointMesh> {
    let joints = [None].into_iter().chain(model.joints.keys().map(Some));
    let twin =
        matches!(kind, GeometryCategory::People | GeometryCategory::Gear).then(|| model.mirrored());
    // Only the world's pass draws what is see-through, so glass in the hand is cut away instead.
    let mut style = |skin: &Material| match skin.alpha_mode {
        AlphaMode::Blend if kind == GeometryCategory::Gear => {
            scenery.mesh_material(&Material { alpha_mode: AlphaMode::Mask(0.5), ..skin.clone() })
        }
        _ => scenery.mesh_material(skin),
    };
    let skins = meshes::materials(model).into_iter().map(|skin| (Some(skin), style(skin)));
    let skins: Vec<_> = [(None, MeshMaterial::VertexColored)].into_iter().chain(skins).collect();
    let piece = |selection: FaceSelection| {
        let mut add = |model: &Model| {
            meshes::build_mesh(id, model, selection, kind).map(|mesh| scenery.add_mesh(mesh))
        };
        Some(JointMesh {
            mesh: add(model)?,
            mirrored: twin.as_ref().and_then(add),
            joint: selection.joint.cloned(),
        })
    };
    let selections = joints.flat_map(|joint| {
        skins.iter().map(move |&(skin, style)| FaceSelection { joint, material: skin, style })
    });
    selections.filter_map(piece).collect()
}
