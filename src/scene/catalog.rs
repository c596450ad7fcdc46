//! Converts every model to meshes, and the map to the renderer's static scene.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use fnv::FnvHashMap;
use glam::{Affine3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::bodies::CreatureMeshes;
use super::bodies::SkinnedModels;
use super::indoor::BuildingLighting;
use super::meshes::MeshFaceFilter;
use super::power::{self, SwitchedPart};
use super::safezone;
use super::wind::VANE_JOINT;
use super::{meshes, terrain, water};
use crate::base::{AlphaMode, Guid, Material, yaw_rotation};
use crate::content::map::{MapLayout, PropInstance};
use crate::content::model::{ItemDispenserDef, Model, ModelFace, SurfaceFinish};
use crate::content::{Content, ItemDef, SightDef};
use crate::profile::GeometryCategory;
use crate::render::MeshMaterial;
use crate::render::{MeshId, MeshInstance, StaticScene};
use crate::sim::GunAttachments;

/// A prop's colours are multiplied by `1 + WARM_TINT * tint`.
const WARM_TINT: Vec3 = Vec3::new(0.28, 0.16, 0.02);
/// The joint of a gun's iron sights, which fold away under a fitted sight.
const IRON_SIGHTS_JOINT: &str = "irons";
/// On a gun with no point `side`, a lamp is this far from the line between its `fore` and its `muzzle`.
const LAMP_OFFSET: Vec3 = Vec3::new(0.012, 0.0, 0.0);

pub struct Joint {
    pub name: String,
    pivot: Vec3A,
}

impl Joint {
    fn about_pivot(&self, mut motion: Affine3A) -> Affine3A {
        motion.translation += self.pivot - motion.matrix3 * self.pivot;
        motion
    }
}

/// The faces of a model that share a joint and a material.
struct JointMesh {
    joint: Option<Joint>,
    mesh: MeshId,
    /// A mirrored copy for left-handed players. Only characters and their gear have one.
    mirrored: Option<MeshId>,
    /// The faces are those that glow, of a model that may be without power. This copy does not glow.
    unlit: Option<MeshId>,
}

/// This transform swaps left and right.
pub const MIRROR: Affine3A = Affine3A::from_cols(Vec3A::NEG_X, Vec3A::Y, Vec3A::Z, Vec3A::ZERO);

impl JointMesh {
    fn instance(&self, transform: Affine3A) -> MeshInstance {
        if transform.matrix3.determinant() < 0.0 {
            MeshInstance::new(self.mirrored.unwrap_or(self.mesh), transform * MIRROR)
        } else {
            MeshInstance::new(self.mesh, transform)
        }
    }
}

/// Lists an item's `model` and its attachments' models, each with its local transform and any joint
/// to hide.
pub fn item_models<'a>(
    content: &'a Content,
    model: &'a str,
    attachments: GunAttachments,
) -> impl Iterator<Item = (&'a str, Affine3A, Option<&'static str>)> {
    let point =
        |name: &str| content.models.get(model).map_or(Vec3::ZERO, |model| model.point(name));
    let model_of = |guid: Option<Guid>| Some(content.item(guid?)?.model.as_str());
    // A blade is modelled upright, as the hand holds it.
    let bayonet_transform =
        Affine3A::from_rotation_translation(Quat::from_rotation_x(-FRAC_PI_2), point("lug"));
    let has_side = content.models.get(model).is_some_and(|model| model.has_point("side"));
    let lamp_mount = if has_side {
        point("side")
    } else {
        point("fore").lerp(point("muzzle"), 0.45) + LAMP_OFFSET
    };
    let scope =
        attachments.sight.filter(|guid| content.sight(*guid).is_some_and(SightDef::is_scope));
    let objective = model_of(scope).and_then(|id| content.models.get(id)).map(|scope| {
        let front = scope.point("eyepiece").with_z(scope.bounds.min.z);
        if scope.has_point("objective") { scope.point("objective") } else { front }
    });
    let sunshade = objective.and(model_of(attachments.sunshade));
    let parts = [
        (Some(model), Affine3A::IDENTITY, attachments.sight.map(|_| IRON_SIGHTS_JOINT)),
        (model_of(attachments.sight), Affine3A::from_translation(point("rail")), None),
        (model_of(attachments.bayonet), bayonet_transform, None),
        (model_of(attachments.suppressor), Affine3A::from_translation(point("muzzle")), None),
        (model_of(attachments.lamp), Affine3A::from_translation(lamp_mount), None),
        (sunshade, Affine3A::from_translation(point("rail") + objective.unwrap_or_default()), None),
    ];
    parts.into_iter().filter_map(|(model, local, hidden_joint)| Some((model?, local, hidden_joint)))
}

/// The meshes of every model, and the means to instance them.
pub struct ModelCatalog {
    /// The content that these models came from. After a live reload it is newer than the game's.
    content: Arc<Content>,
    meshes: FnvHashMap<String, Vec<JointMesh>>,
    pub(super) skins: SkinnedModels,
    /// This runs parallel to `Content::creatures`.
    pub(super) creatures: Vec<CreatureMeshes>,
    ghosts: HashMap<Guid, MeshId>,
    /// The sea bed that is too deep to be seen from above.
    pub deep_seabed: Vec<MeshInstance>,
    /// The props that have a part which turns with the wind, each with its model.
    pub vanes: Vec<(String, PropInstance)>,
    pub buildings: BuildingLighting,
    /// The glowing parts of the props that a story may leave without power.
    pub(super) switched_parts: Vec<SwitchedPart>,
}

impl ModelCatalog {
    /// Also returns the static scene that the renderer must load for the catalog's meshes to exist.
    pub fn new(content: Arc<Content>, layout: &MapLayout) -> (Self, StaticScene) {
        let (mut catalog, mut scenery) = std::thread::scope(|scope| {
            let solving = scope.spawn(|| BuildingLighting::new(&content, layout));
            let (catalog, scenery) = Self::unlit(content.clone(), layout);
            (Self { buildings: solving.join().unwrap_or_default(), ..catalog }, scenery)
        });
        let switched =
            catalog.switched_parts.iter_mut().flat_map(|part| [&mut part.lit, &mut part.unlit]);
        for prop in scenery.props.iter_mut().chain(switched) {
            prop.light_volume = catalog.buildings.volume_at(prop.position).unwrap_or_default();
        }
        let colors = terrain::TerrainColors::new(&layout.terrain, &catalog.content.palette);
        for (model, prop) in layout.undergrowth() {
            scenery.props.extend(catalog.plant_instances(model, &prop, layout, &colors));
        }
        catalog.deep_seabed =
            terrain::add_to_scenery(layout, &colors, &catalog.content.palette, &mut scenery);
        (catalog, scenery)
    }

    /// Builds the models' meshes and places the props, with no light volumes.
    fn unlit(content: Arc<Content>, layout: &MapLayout) -> (Self, StaticScene) {
        let mut scenery = StaticScene::default();
        // Water goes first, so that no other vertices need room for UVs.
        water::add_to_scenery(&layout.terrain, &mut scenery);
        // Skins go next, for the same reason and their joint weights.
        let skins = SkinnedModels::new(&content, &mut scenery);
        let creatures =
            content.creatures.iter().map(|def| CreatureMeshes::new(def, &mut scenery)).collect();
        let transparent = scenery
            .mesh_material(&Material { alpha_mode: AlphaMode::Blend, ..Material::default() });
        let mut ghosts = HashMap::new();
        for item in content.items() {
            if let Some(piece) = &item.piece
                && let Some(model) = content.models.get(&piece.model)
            {
                let mesh = meshes::build_ghost_mesh(&item.id, model, transparent);
                ghosts.insert(item.guid, scenery.add_mesh(mesh));
            }
        }
        let mut meshes = FnvHashMap::default();
        for (id, model) in &content.models {
            let is_switched = layout
                .props
                .get(id)
                .into_iter()
                .flatten()
                .any(|prop| power::is_on_grid(prop.position, layout));
            let category = mesh_category(id, model, &content);
            meshes.insert(id.clone(), joint_meshes(id, model, category, is_switched, &mut scenery));
        }
        let mut catalog = Self {
            meshes,
            skins,
            creatures,
            ghosts,
            content,
            deep_seabed: Vec::new(),
            vanes: Vec::new(),
            switched_parts: Vec::new(),
            buildings: BuildingLighting::default(),
        };
        for (model, props) in &layout.props {
            if catalog.model(model).is_some_and(|model| model.joints.contains_key(VANE_JOINT)) {
                catalog.vanes.extend(props.iter().map(|prop| (model.clone(), *prop)));
            }
            // `DoorVisuals` draws the doors.
            if !catalog.model(model).is_some_and(Model::is_door) {
                catalog.place_props(model, props, layout, &mut scenery);
            }
        }
        for foot in safezone::posts(layout) {
            scenery
                .props
                .extend(catalog.instances(safezone::POST_MODEL, Affine3A::from_translation(foot)));
        }
        for pickup in &layout.attachments.pickups {
            if let Some(instances) = catalog.pickup_instances(pickup) {
                scenery.props.extend(instances);
            }
        }
        (catalog, scenery)
    }

    pub fn model(&self, id: &str) -> Option<&Model> {
        self.content.models.get(id)
    }

    /// Instances the placement ghost for a kind of building piece.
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

    /// `motion` gives each joint's transform about its pivot, or `None` to hide that joint's
    /// meshes.
    pub fn posed_instances(
        &self,
        model: &str,
        transform: Affine3A,
        motion: impl Fn(&Joint) -> Option<Affine3A>,
    ) -> impl Iterator<Item = MeshInstance> {
        self.meshes.get(model).into_iter().flatten().filter_map(move |part| {
            let Some(joint) = &part.joint else { return Some(part.instance(transform)) };
            Some(part.instance(transform * joint.about_pivot(motion(joint)?)))
        })
    }

    /// Instances only the parts of one joint, which `motion` moves about its pivot.
    pub fn joint_instances(
        &self,
        model: &str,
        name: &str,
        transform: Affine3A,
        motion: Affine3A,
    ) -> impl Iterator<Item = MeshInstance> {
        self.meshes.get(model).into_iter().flatten().filter_map(move |part| {
            let joint = part.joint.as_ref().filter(|joint| joint.name == name)?;
            Some(part.instance(transform * joint.about_pivot(motion)))
        })
    }

    /// Instances an item's `model` with its attachments. `motion` gives each joint's transform about its pivot.
    pub fn item_instances<'a>(
        &'a self,
        model: &'a str,
        attachments: GunAttachments,
        transform: Affine3A,
        motion: impl Fn(&str) -> Affine3A + Copy,
    ) -> impl Iterator<Item = MeshInstance> {
        item_models(&self.content, model, attachments).flat_map(
            move |(model, local, hidden_joint)| {
                let moved = move |Joint { name, .. }: &Joint| {
                    (Some(name.as_str()) != hidden_joint).then(|| motion(name))
                };
                self.posed_instances(model, transform * local, moved)
            },
        )
    }

    /// Instances an item at rest, with the centre of its model at `transform`.
    pub fn resting_item_instances<'a>(
        &'a self,
        item: &'a ItemDef,
        attachments: GunAttachments,
        transform: Affine3A,
    ) -> impl Iterator<Item = MeshInstance> {
        let center = self.model(&item.model).map_or(Vec3::ZERO, |model| model.bounds.center());
        let transform = transform
            * Affine3A::from_scale(item.resting_scale())
            * Affine3A::from_translation(-center);
        self.item_instances(&item.model, attachments, transform, |_| Affine3A::IDENTITY)
    }

    fn place_props(
        &mut self,
        model: &str,
        props: &[PropInstance],
        layout: &MapLayout,
        scenery: &mut StaticScene,
    ) {
        let parts = self.meshes.get(model).map_or(&[][..], Vec::as_slice);
        let mut switched = Vec::new();
        for prop in props {
            for lit in self.prop_instances(model, prop, layout) {
                let unlit =
                    parts.iter().find(|part| part.mesh == lit.mesh).and_then(|part| part.unlit);
                match unlit.filter(|_| power::is_on_grid(prop.position, layout)) {
                    Some(mesh) => {
                        switched.push(SwitchedPart { lit, unlit: MeshInstance { mesh, ..lit } })
                    }
                    None => scenery.props.push(lit),
                }
            }
        }
        self.switched_parts.extend(switched);
    }

    fn prop_instances(
        &self,
        model: &str,
        prop: &PropInstance,
        layout: &MapLayout,
    ) -> impl Iterator<Item = MeshInstance> {
        let is_tree = self.model(model).is_some_and(|model| model.canopy_radius.is_some());
        let shade = if is_tree { 1.0 } else { layout.outdoor_sky_exposure(prop.position) };
        let tint = (1.0 + WARM_TINT * prop.tint) * shade;
        let unless_vane = |joint: &Joint| (joint.name != VANE_JOINT).then_some(Affine3A::IDENTITY);
        self.posed_instances(model, prop.transform(), unless_vane)
            .map(move |instance| MeshInstance { tint, ..instance })
    }

    /// Undergrowth tilts with the ground, and takes its colour.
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
        self.instances(model, prop.transform()).map(move |instance| MeshInstance {
            tint,
            rotation: tilt * instance.rotation,
            ..instance
        })
    }

    fn pickup_instances(
        &self,
        pickup: &ItemDispenserDef,
    ) -> Option<impl Iterator<Item = MeshInstance>> {
        let named = |id: &str| self.content.item_named(id).ok();
        let sight = pickup.sight.as_deref().and_then(named).map(|sight| sight.guid);
        let transform = Affine3A::from_rotation_translation(yaw_rotation(pickup.yaw), pickup.at);
        Some(self.resting_item_instances(
            named(&pickup.item)?,
            GunAttachments { sight, ..GunAttachments::default() },
            transform,
        ))
    }
}

/// Classifies a model for the profiler's triangle counts.
fn mesh_category(id: &str, model: &Model, content: &Content) -> GeometryCategory {
    let is_gear = content
        .items()
        .any(|item| item.model == id || item.gun.as_ref().is_some_and(|gun| gun.casing == id))
        || content.appearance.skins.iter().any(|skin| skin.model == id)
        || id.starts_with("view_");
    if model.is_person() {
        GeometryCategory::People
    } else if is_gear {
        GeometryCategory::Gear
    } else if model.faces.iter().any(|face| face.finish == SurfaceFinish::Cloud) {
        GeometryCategory::Clouds
    } else if model.canopy_radius.is_some() {
        GeometryCategory::Trees
    } else if model.cull_distance.is_some() {
        GeometryCategory::Undergrowth
    } else {
        GeometryCategory::Props
    }
}

/// Builds one mesh for each pair of joint and material that has any faces. If the model `is_switched`, its
/// glowing faces make one more.
fn joint_meshes(
    id: &str,
    model: &Model,
    kind: GeometryCategory,
    is_switched: bool,
    scenery: &mut StaticScene,
) -> Vec<JointMesh> {
    let glows = |face: &ModelFace| {
        is_switched && face.finish == SurfaceFinish::Lamp && face.joint.is_none()
    };
    let mirrored_model =
        matches!(kind, GeometryCategory::People | GeometryCategory::Gear).then(|| model.mirrored());
    let materials = meshes::mesh_materials(model, kind, scenery);
    let mut parts = Vec::new();
    // What is worn lies on the ground and shows in an icon as one piece.
    let is_rigid = model.is_person();
    for joint in std::iter::once(None).chain(model.joints.keys().filter(|_| !is_rigid).map(Some)) {
        let accepts =
            &|face: &ModelFace| (is_rigid || face.joint.as_ref() == joint) && !glows(face);
        for &(material, mesh_material) in &materials {
            let selection = MeshFaceFilter { accepts, material, mesh_material, weights: None };
            let mut add = |model: &Model| {
                meshes::build_mesh(id, model, selection, kind).map(|mesh| scenery.add_mesh(mesh))
            };
            if let Some(mesh) = add(model) {
                let mirrored = mirrored_model.as_ref().and_then(add);
                let joint = joint
                    .map(|name| Joint { name: name.clone(), pivot: model.joints[name].into() });
                parts.push(JointMesh { joint, mesh, mirrored, unlit: None });
            }
        }
    }

    let faces: Vec<ModelFace> = model.faces.iter().filter(|face| glows(face)).cloned().collect();
    if !faces.is_empty() {
        let mut lit = Model::default();
        lit.faces = faces;
        lit.bounds = model.bounds;
        lit.far_lod_distance = model.far_lod_distance;
        lit.shadowless = true;
        let mut unlit = lit.clone();
        for face in &mut unlit.faces {
            face.finish = SurfaceFinish::Matte;
        }
        let selection = MeshFaceFilter {
            accepts: &|_| true,
            material: None,
            mesh_material: MeshMaterial::VertexColored,
            weights: None,
        };
        let [lit, unlit] = [lit, unlit].map(|model| {
            meshes::build_mesh(id, &model, selection, kind).map(|mesh| scenery.add_mesh(mesh))
        });
        parts.extend(lit.map(|mesh| JointMesh { joint: None, mesh, mirrored: None, unlit }));
    }
    parts
}
