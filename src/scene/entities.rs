//! Adds players, zombies and targets to the frame, with their headlamps and blob shadows.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::costume::{CostumeLayer, PlayerCostume};
use super::effects::VisualEffects;
use super::pose_culling::PoseCuller;
use super::{FrameContext, ModelCatalog, lamps, vehicles};
use crate::base::{PlayerId, Srgb, ViewAngles};
use crate::content::VisionEffectKind;
use crate::render::{
    EffectSprite, EntityId, LightMobility, MeshInstance, PunctualLight, SpriteShape, ViewportFrame,
};
use crate::settings::ShadowQuality;
use crate::sim::{
    Actor, ActorId, ActorKind, BodyPose, MovementMedium, PlayerFigure, Ray, SkeletonPose, Stance,
    ZombieKind,
};

const ZOMBIE_MODELS: [&str; 4] = ["zombie", "zombie_villager", "zombie_farmer", "zombie_soldier"];
/// A zombie's model may be bulkier than its skeleton.
const ZOMBIE_RADIUS: f32 = BodyPose::MAX_REACH + 1.0;
const BODY_HEAT: f32 = 1.0;
const ZOMBIE_HEAT: f32 = 0.6;
/// Steel holds the day's warmth.
const PLATE_HEAT: f32 = 0.12;
const SHIELD_TINT: Vec3 = Vec3::new(1.5, 1.8, 2.0);
/// A shielded player shimmers at this many radians a second.
const SHIMMER_RATE: f64 = 9.0;
/// The camera would see a body's inside within X metres of its axis, and Y metres above its head.
const CAMERA_CLEARANCE: Vec2 = Vec2::new(0.6, 0.1);
const BLOB_RADIUS: f32 = 0.6;
const BLOB_SHADE: f32 = 0.5;
const BLOB_LIFT: f32 = 0.03;

const HEADLAMP_RANGE: f32 = 64.0;
const HEADLAMP_DEGREES: f32 = 90.0;
const HEADLAMP_BRIGHTNESS: f32 = 380.0;
/// The lamp is well forward of the eyes, so that it does not bleach its wearer's gun. It is also above and
/// beside them, so that its shadows show.
const HEADLAMP_OFFSET: Vec3 = Vec3::new(0.14, 0.16, -0.35);

pub fn add_to_frame(
    context: &FrameContext,
    effects: &VisualEffects,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let culler = PoseCuller::new(&frame.view, frame.size);
    for (id, actor) in context.client.actors(context.blend) {
        if actor.zombie_kind().is_none() || culler.may_show(actor.position, ZOMBIE_RADIUS) {
            add_actor(id, &actor, context, catalog, frame);
        }
    }
    for (id, other) in context.client.remote_players(context.blend) {
        let is_visible = other.fallen > 0.0
            || other.seat.is_some()
            || !contains_camera(other.position, other.stance, context);
        add_player(id, &other, is_visible, effects, context, catalog, frame);
        add_headlamp(id, &other, context, frame);
    }
    let view = &context.camera;
    // A shadow that followed a scope's sway would dirty every shadow map on every frame.
    let local = if view.is_first_person {
        context.client.interpolated_pawn(context.blend).figure
    } else {
        context.local_figure()
    };
    add_player(context.client.id(), &local, view.shows_body, effects, context, catalog, frame);
    if let Some(color) = view.optics.headlamp {
        let eye = context.client.interpolated_pawn(context.blend).boom.eye;
        frame.lights.push(headlamp_light(eye, view.look, color, context));
    }
}

fn add_actor(
    id: ActorId,
    actor: &Actor,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let (model, scale, heat) = match actor.kind {
        ActorKind::Plate { diameter } => ("plate", diameter, PLATE_HEAT),
        ActorKind::Dummy { .. } => ("dummy", 1.0, BODY_HEAT),
        ActorKind::Zombie { zombie_kind: ZombieKind::Runner, .. } => {
            ("zombie_runner", 1.0, ZOMBIE_HEAT)
        }
        ActorKind::Zombie { zombie_kind: ZombieKind::Brute, .. } => {
            ("zombie_brute", 1.0, ZOMBIE_HEAT)
        }
        ActorKind::Zombie { zombie_kind: ZombieKind::Walker, .. } => {
            (ZOMBIE_MODELS[id.number() as usize % ZOMBIE_MODELS.len()], 1.0, ZOMBIE_HEAT)
        }
        ActorKind::Marker => {
            frame
                .entities
                .add(EntityId::new("actor", id))
                .extend(catalog.instances("marker", actor.transform()));
            return;
        }
    };
    let transform = actor.transform() * Affine3A::from_scale(Vec3::splat(scale));
    let tint = context.baked_shade(actor.position);
    let skeleton = actor.pose().skeleton();
    let is_in_the_way = actor.zombie_kind().is_some()
        && !actor.is_down()
        && contains_camera(actor.position, Stance::Stand, context);
    frame.entities.add_caster(EntityId::new("actor", id), !is_in_the_way).extend(
        catalog.skeleton_instances(model, transform, &skeleton).map(|instance| MeshInstance {
            heat,
            tint,
            ..instance
        }),
    );
    frame.sprites.extend(blob_shadow(actor.position, scale, context));
}

/// Bodies keep apart, but a lean or a boom can still put the camera inside one, which then only
/// casts a shadow.
fn contains_camera(feet: Vec3, stance: Stance, context: &FrameContext) -> bool {
    let camera = context.camera.viewpoint.position - feet;
    (0.0..stance.capsule_height() + CAMERA_CLEARANCE.y).contains(&camera.y)
        && camera.with_y(0.0).length() < CAMERA_CLEARANCE.x
}

/// A player who is not `is_visible` only casts a shadow.
fn add_player(
    id: PlayerId,
    player: &PlayerFigure,
    is_visible: bool,
    effects: &VisualEffects,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let vehicle = player.seat.and_then(|seat| context.client.vehicle(seat.vehicle, context.blend));
    let def = vehicle.and_then(|vehicle| context.client.content.vehicle(vehicle.kind));
    let hides_backpack =
        def.zip(player.seat).is_some_and(|(def, seat)| def.hides_backpack(seat.index));
    let costume = PlayerCostume { hides_backpack, ..context.costume(id) };
    let skeleton = player.pose().skeleton();
    // A player with spawn protection shimmers.
    let shimmer = f32::from(player.is_shielded)
        * (0.75 + 0.25 * (context.seconds * SHIMMER_RATE).sin() as f32);
    let light = context.baked_shade(player.position).lerp(SHIELD_TINT, shimmer);
    let kick = effects.gun_kick(id, context.seconds);
    let instances = figure_instances(&costume, player, &skeleton, kick, catalog);
    frame
        .entities
        .add_caster(EntityId::new("player", id), is_visible)
        .extend(instances.map(|instance| MeshInstance { tint: instance.tint * light, ..instance }));
    if is_visible {
        frame.sprites.extend(
            costume
                .emitters(player, &skeleton)
                .flat_map(|emitter| emitter.sprites(context.seconds, 1.0)),
        );
        frame.sprites.extend(
            ground_point(player, context).and_then(|ground| blob_shadow(ground, 1.0, context)),
        );
    }
}

/// Instances a player's body, their clothes and what they hold, which `kick` moves.
pub fn figure_instances<'a>(
    costume: &'a PlayerCostume,
    figure: &'a PlayerFigure,
    skeleton: &'a SkeletonPose,
    kick: Affine3A,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> {
    let layers = costume.layers().into_iter().flat_map(move |CostumeLayer { model, tint }| {
        catalog
            .skeleton_instances(model, figure.transform(), skeleton)
            .map(move |instance| MeshInstance { heat: BODY_HEAT, tint, ..instance })
    });
    let held =
        costume.held_item(figure, skeleton).into_iter().flat_map(move |(item, transform)| {
            catalog.item_instances(
                costume.model_of(item),
                figure.attachments,
                transform * kick,
                |_| Vec3::ZERO,
            )
        });
    layers.chain(held)
}

/// Returns the world position of the muzzle of a player's third-person gun.
pub fn muzzle_position(id: PlayerId, context: &FrameContext) -> Option<Vec3> {
    let player = match context.client.remote_players(context.blend).find(|(other, _)| *other == id)
    {
        Some((_, figure)) => figure,
        None if id == context.client.id() => context.local_figure(),
        None => return None,
    };
    if player.is_gunner() {
        return vehicles::turret_muzzle_position(&player, context);
    }
    let (item, transform) = context.costume(id).held_item(&player, &player.pose().skeleton())?;
    Some(
        transform.transform_point3(context.client.content.models.get(&item.model)?.point("muzzle")),
    )
}

fn add_headlamp(
    id: PlayerId,
    wearer: &PlayerFigure,
    context: &FrameContext,
    frame: &mut ViewportFrame,
) {
    let vision = context.client.appearance(id).wardrobe.vision(&context.client.content);
    if let Some(lamp) = vision.filter(|vision| vision.kind == VisionEffectKind::Headlamp) {
        let light = headlamp_light(
            wearer.eye(),
            ViewAngles::from_direction(wearer.facing() * Vec3::NEG_Z),
            lamp.color,
            context,
        );
        let brow = wearer.eye() + wearer.facing() * HEADLAMP_OFFSET.with_x(0.0) * 0.6;
        frame.sprites.extend(lamps::halo(context, brow, 0.3, lamp.color.to_linear() * 3.0));
        frame.lights.push(light);
    }
}

/// Returns the point that the player stands on, or is a short way above.
fn ground_point(player: &PlayerFigure, context: &FrameContext) -> Option<Vec3> {
    const MAX_HEIGHT: f32 = 4.0;
    if player.seat.is_some() {
        return None;
    }
    if player.gait.medium != MovementMedium::Air {
        return Some(player.position);
    }
    let down = Ray { origin: player.position, direction: Vec3::NEG_Y };
    context.client.space.cast_ray(down, MAX_HEIGHT).map(|hit| hit.point)
}

/// A blob stands in for a cast shadow on the tier that has no shadow maps.
fn blob_shadow(feet: Vec3, scale: f32, context: &FrameContext) -> Option<EffectSprite> {
    (context.settings.graphics.shadows == ShadowQuality::Blobs).then(|| EffectSprite {
        shape: SpriteShape::Decal { normal: context.client.space.terrain_under(feet).1 },
        position: feet + Vec3::Y * BLOB_LIFT,
        radius: BLOB_RADIUS * scale,
        color: Vec4::W * BLOB_SHADE,
        heat: 0.0,
    })
}

fn headlamp_light(
    eye: Vec3,
    look: ViewAngles,
    color: Srgb,
    context: &FrameContext,
) -> PunctualLight {
    let wanted = eye + look.rotation() * HEADLAMP_OFFSET;
    PunctualLight {
        position: lamps::kept_off_walls(&context.client.space, eye, wanted),
        mobility: LightMobility::Moving,
        color: color.to_linear() * HEADLAMP_BRIGHTNESS,
        range: HEADLAMP_RANGE,
        direction: look.forward(),
        cos_half_angle: (HEADLAMP_DEGREES / 2.0).to_radians().cos(),
    }
}
