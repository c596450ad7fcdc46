//! Plates, markers, people and dropped items, and the lamps on people's heads.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::costume::{CostumeLayer, PlayerCostume};
use super::{FrameContext, ModelCatalog, VisualEffects};
use crate::base::{PlayerId, Srgb, ViewAngles, smoothstep};
use crate::content::VisionEffectKind;
use crate::render::{EffectSprite, Frame, MeshInstance, PunctualLight, SpriteShape};
use crate::settings::ShadowQuality;
use crate::sim::{
    Actor, ActorId, ActorKind, DroppedItemState, MovementMedium, PlayerFigure, Ray, Skeleton,
    Stance, ZombieKind,
};

const ZOMBIE_MODELS: [&str; 4] = ["zombie", "zombie_villager", "zombie_farmer", "zombie_soldier"];
const BODY_HEAT: f32 = 1.0;
const ZOMBIE_HEAT: f32 = 0.6;
/// Steel holds the day's warmth.
const PLATE_HEAT: f32 = 0.12;
const SHIELD_TINT: Vec3 = Vec3::new(1.5, 1.8, 2.0);
/// Radians a second.
const SHIMMER_RATE: f64 = 9.0;
/// Metres from a body's middle, and above its head, within which the camera would see its inside.
const CAMERA_CLEARANCE: Vec2 = Vec2::new(0.6, 0.1);
const BLOB_RADIUS: f32 = 0.6;
const BLOB_SHADE: f32 = 0.5;
const BLOB_LIFT: f32 = 0.03;

/// A live grenade glows, so that it can be seen and fled.
const FUSE_RADIUS: f32 = 0.22;
const FUSE_COLOR: Vec4 = Vec4::new(1.6, 0.4, 0.08, 0.0);

const GLINT_SECONDS: f64 = 2.5;
const GLINT_RANGE: f32 = 14.0;
const GLINT_COLOR: Vec4 = Vec4::new(0.9, 0.55, 0.2, 0.0);

const HEADLAMP_RANGE: f32 = 64.0;
const HEADLAMP_DEGREES: f32 = 90.0;
const HEADLAMP_BRIGHTNESS: f32 = 380.0;
/// From the eyes. It is well forward, so that it does not bleach its wearer's gun.
const HEADLAMP_OFFSET: Vec3 = Vec3::new(0.0, 0.1, -0.35);

pub fn add_to_frame(
    context: &FrameContext,
    effects: &VisualEffects,
    catalog: &ModelCatalog,
    frame: &mut Frame,
) {
    for (id, actor) in context.client.actors(context.blend) {
        add_actor(id, &actor, context, catalog, frame);
    }
    for (id, other) in context.client.remote_players(context.blend) {
        let is_seen = other.fallen > 0.0
            || other.seat.is_some()
            || !contains_camera(other.position, other.stance, context);
        add_player((id, &other), is_seen, effects, context, catalog, frame);
        add_headlamp(id, &other, context, frame);
    }
    for (_, item) in context.client.dropped_items(context.blend) {
        add_dropped_item(&item, context, catalog, frame);
    }
    let view = &context.camera;
    // A shadow that followed a scope's sway would have every shadow map drawn into on every frame.
    let own = if view.is_first_person {
        context.client.interpolated_pawn(context.blend).figure
    } else {
        local_figure(context)
    };
    add_player((context.client.id(), &own), view.shows_body, effects, context, catalog, frame);
    frame.lights.extend(view.optics.headlamp.map(|color| {
        headlamp_light(context.client.interpolated_pawn(context.blend).boom.eye, view.look, color)
    }));
}

fn add_actor(
    id: ActorId,
    actor: &Actor,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut Frame,
) {
    let (model, scale, heat) = match actor.kind {
        ActorKind::Plate { diameter } => ("plate", diameter, PLATE_HEAT),
        ActorKind::Dummy { .. } => ("dummy", 1.0, BODY_HEAT),
        ActorKind::Zombie { breed: ZombieKind::Runner, .. } => ("zombie_runner", 1.0, ZOMBIE_HEAT),
        ActorKind::Zombie { breed: ZombieKind::Brute, .. } => ("zombie_brute", 1.0, ZOMBIE_HEAT),
        ActorKind::Zombie { .. } => {
            (ZOMBIE_MODELS[id.number() as usize % ZOMBIE_MODELS.len()], 1.0, ZOMBIE_HEAT)
        }
        ActorKind::Marker => {
            return frame.dynamic_instances.extend(catalog.instances("marker", actor.transform()));
        }
    };
    let transform = actor.transform() * Affine3A::from_scale(Vec3::splat(scale));
    let tint = baked_shade(actor.position, context);
    let skeleton = actor.pose().skeleton();
    let is_in_the_way = actor.breed().is_some()
        && !actor.is_down()
        && contains_camera(actor.position, Stance::Stand, context);
    let out = if is_in_the_way { &mut frame.shadow_casters } else { &mut frame.dynamic_instances };
    out.extend(skeleton_instances(model, transform, &skeleton, catalog).map(|it| MeshInstance {
        heat,
        tint,
        ..it
    }));
    frame.sprites.extend(blob_shadow(actor.position, scale, context));
}

/// Bodies keep apart, but a lean or a boom can still take the camera into one. It then only casts a shadow.
fn contains_camera(feet: Vec3, stance: Stance, context: &FrameContext) -> bool {
    let camera = context.camera.viewpoint.position - feet;
    (0.0..stance.capsule_height() + CAMERA_CLEARANCE.y).contains(&camera.y)
        && camera.with_y(0.0).length() < CAMERA_CLEARANCE.x
}

/// It turns with the mouse, and not a tick behind.
pub fn local_figure(context: &FrameContext) -> PlayerFigure {
    PlayerFigure {
        look: context.camera.local_look,
        ..context.client.interpolated_pawn(context.blend).figure
    }
}

/// One that is not `is_seen` only casts a shadow.
fn add_player(
    (id, player): (PlayerId, &PlayerFigure),
    is_seen: bool,
    effects: &VisualEffects,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut Frame,
) {
    let vehicle = player.seat.and_then(|it| context.client.vehicle(it.vehicle, context.blend));
    let def = vehicle.and_then(|it| context.client.content.vehicle(it.kind));
    let hides_backpack = def.zip(player.seat).is_some_and(|(def, it)| def.hides_backpack(it.index));
    let costume = PlayerCostume { hides_backpack, ..context.costume(id) };
    let skeleton = player.pose().skeleton();
    // Whoever cannot yet be hurt shimmers.
    let shimmer = f32::from(player.is_shielded)
        * (0.75 + 0.25 * (context.seconds * SHIMMER_RATE).sin() as f32);
    let light = baked_shade(player.position, context).lerp(SHIELD_TINT, shimmer);
    let out = if is_seen { &mut frame.dynamic_instances } else { &mut frame.shadow_casters };
    for CostumeLayer { model, tint } in costume.layers() {
        let layer = skeleton_instances(model, player.transform(), &skeleton, catalog);
        out.extend(layer.map(|it| MeshInstance { heat: BODY_HEAT, tint: tint * light, ..it }));
    }
    if let Some((item, place)) = costume.held_item(player, &skeleton) {
        let place = place * effects.gun_kick(id, context.seconds);
        let held =
            catalog
                .item_instances(costume.model_of(item), player.attachments, place, |_| Vec3::ZERO);
        out.extend(held.map(|it| MeshInstance { tint: light, ..it }));
    }
    if is_seen {
        frame.sprites.extend(
            costume.emitters(player, &skeleton).flat_map(|it| it.sprites(context.seconds, 1.0)),
        );
        frame
            .sprites
            .extend(ground_point(player, context).and_then(|it| blob_shadow(it, 1.0, context)));
    }
}

/// Of the gun that a player's figure holds.
pub fn muzzle_position(id: PlayerId, context: &FrameContext) -> Option<Vec3> {
    let mut others = context.client.remote_players(context.blend);
    let own = || (id == context.client.id()).then(|| local_figure(context));
    let player = others.find(|(other, _)| *other == id).map(|(_, it)| it).or_else(own)?;
    if player.is_gunner() {
        return super::vehicles::turret_muzzle_position(&player, context);
    }
    let (item, place) = context.costume(id).held_item(&player, &player.pose().skeleton())?;
    Some(place.transform_point3(context.client.content.models.get(&item.model)?.point("muzzle")))
}

fn add_dropped_item(
    loose: &DroppedItemState,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut Frame,
) {
    let Some(item) = context.client.content.item(loose.guid) else { return };
    let place = Affine3A::from_rotation_translation(loose.rotation, loose.position);
    let tint = baked_shade(loose.position, context);
    frame.dynamic_instances.extend(
        catalog
            .resting_item_instances(item, loose.attachments, place)
            .map(|it| MeshInstance { tint, ..it }),
    );
    let fuse = EffectSprite {
        shape: SpriteShape::Glow,
        position: loose.position,
        radius: FUSE_RADIUS,
        color: FUSE_COLOR,
        heat: 1.0,
    };
    frame.sprites.extend(loose.is_live.then_some(fuse));
    // Loot catches the eye now and then, or a tin in a dim room would be walked past.
    let phase =
        (context.seconds / GLINT_SECONDS + f64::from(loose.position.x)).rem_euclid(1.0) as f32;
    let nearness = smoothstep(
        GLINT_RANGE,
        GLINT_RANGE / 2.0,
        loose.position.distance(context.camera.viewpoint.position),
    );
    let glint = nearness * smoothstep(0.0, 0.08, phase) * smoothstep(0.3, 0.08, phase);
    let position = loose.position + Vec3::Y * 0.12;
    frame.sprites.extend((loose.is_loot && glint > 0.0).then_some(EffectSprite {
        position,
        color: GLINT_COLOR * glint,
        heat: 0.0,
        ..fuse
    }));
}

pub fn skeleton_instances<'a>(
    model: &'a str,
    place: Affine3A,
    skeleton: &'a Skeleton,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> {
    catalog.posed_instances(model, place, |joint| {
        Some(joint.parse().map_or(Affine3A::IDENTITY, |bone| skeleton.bone_transform(bone)))
    })
}

/// Baked shade darkens people as it does the ground, and alike on every tier.
pub fn baked_shade(feet: Vec3, context: &FrameContext) -> Vec3 {
    Vec3::splat(context.client.space.layout.sky_exposure(feet + Vec3::Y))
}

fn add_headlamp(id: PlayerId, wearer: &PlayerFigure, context: &FrameContext, frame: &mut Frame) {
    let vision = context.client.appearance(id).wardrobe.vision(&context.client.content);
    if let Some(lamp) = vision.filter(|vision| vision.kind == VisionEffectKind::Headlamp) {
        let light = headlamp_light(
            wearer.eye(),
            ViewAngles::from_direction(wearer.facing() * Vec3::NEG_Z),
            lamp.color,
        );
        let color = (lamp.color.to_linear() * 3.0).extend(0.0);
        frame.sprites.push(EffectSprite {
            shape: SpriteShape::Glow,
            position: light.position,
            radius: 0.3,
            color,
            heat: 0.0,
        });
        frame.lights.push(light);
    }
}

/// What they stand on, or are a short way over.
fn ground_point(player: &PlayerFigure, context: &FrameContext) -> Option<Vec3> {
    const FURTHEST: f32 = 4.0;
    let down = Ray { origin: player.position, direction: Vec3::NEG_Y };
    match player.gait.medium {
        _ if player.seat.is_some() => None,
        MovementMedium::Air => context.client.space.cast_ray(down, FURTHEST).map(|it| it.point),
        _ => Some(player.position),
    }
}

/// Stands in for a cast shadow where there are none.
fn blob_shadow(feet: Vec3, scale: f32, context: &FrameContext) -> Option<EffectSprite> {
    (context.settings.graphics.shadows == ShadowQuality::Blobs).then(|| EffectSprite {
        shape: SpriteShape::Decal { normal: context.client.space.terrain_under(feet).1 },
        position: feet + Vec3::Y * BLOB_LIFT,
        radius: BLOB_RADIUS * scale,
        color: Vec4::W * BLOB_SHADE,
        heat: 0.0,
    })
}

fn headlamp_light(eye: Vec3, look: ViewAngles, color: Srgb) -> PunctualLight {
    PunctualLight {
        position: eye + look.rotation() * HEADLAMP_OFFSET,
        color: color.to_linear() * HEADLAMP_BRIGHTNESS,
        range: HEADLAMP_RANGE,
        direction: look.forward(),
        cos_half_angle: (HEADLAMP_DEGREES / 2.0).to_radians().cos(),
    }
}
