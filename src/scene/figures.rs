//! Plates, markers and people, and the lamps on people's heads.

use glam::{Affine3A, Vec3, Vec4};

use super::{Catalog, Moment};
use crate::base::{Look, Srgb, heading};
use crate::content::VisionKind;
use crate::net::Bystander;
use crate::render::{Frame, Light, Placed, Sprite, SpriteShape};
use crate::settings::Shadows;
use crate::sim::{Actor, ActorId, ActorKind, Skeleton};

const ZOMBIES: [&str; 3] = ["zombie", "zombie_farmer", "zombie_soldier"];
const BODY_HEAT: f32 = 1.0;
const ZOMBIE_HEAT: f32 = 0.6;
/// Steel holds the day's warmth.
const PLATE_HEAT: f32 = 0.12;
const BLOB_RADIUS: f32 = 0.6;
const BLOB_SHADE: f32 = 0.5;
const BLOB_LIFT: f32 = 0.03;

const HEADLAMP_RANGE: f32 = 64.0;
const HEADLAMP_DEGREES: f32 = 90.0;
const HEADLAMP_BRIGHTNESS: f32 = 380.0;
/// From the eyes. It is well forward, so that it does not bleach its wearer's gun.
const HEADLAMP_OFFSET: Vec3 = Vec3::new(0.0, 0.1, -0.35);

pub fn add(moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
    for (id, actor) in moment.client.actors(moment.blend) {
        add_actor(id, &actor, moment, catalog, frame);
    }
    for (_, other) in moment.client.bystanders(moment.blend) {
        add_player(&other, moment, catalog, &mut frame.bodies);
        frame.sprites.extend(blob(other.position, 1.0, moment));
        add_headlamp(&other, moment, frame);
    }
    let (view, client) = (&moment.perspective, moment.client);
    let mut me = Bystander::of(client.pawn(), &client.space, None);
    me.position = client.stride(moment.blend).eye - Vec3::Y * me.eye_height;
    add_player(
        &me,
        moment,
        catalog,
        if view.is_own_eyes { &mut frame.casters } else { &mut frame.bodies },
    );
    frame
        .lights
        .extend(view.optics.lamp.map(|color| headlamp(view.viewpoint.position, view.look, color)));
}

fn add_actor(id: ActorId, actor: &Actor, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
    let (model, scale, heat) = match actor.kind {
        ActorKind::Plate { diameter } => ("plate", diameter, PLATE_HEAT),
        ActorKind::Dummy { .. } => ("dummy", 1.0, BODY_HEAT),
        ActorKind::Zombie { .. } => {
            (ZOMBIES[id.number() as usize % ZOMBIES.len()], 1.0, ZOMBIE_HEAT)
        }
        ActorKind::Marker => return frame.bodies.extend(catalog.place("marker", actor.place())),
    };
    let (transform, tint) =
        (actor.place() * Affine3A::from_scale(Vec3::splat(scale)), shade(actor.position, moment));
    let skeleton = actor.pose().skeleton();
    frame.bodies.extend(posed(model, transform, &skeleton, catalog).map(|it| Placed {
        heat,
        tint,
        ..it
    }));
    frame.sprites.extend(blob(actor.position, scale, moment));
}

fn add_player(
    player: &Bystander,
    moment: &Moment,
    catalog: &Catalog,
    out: &mut Vec<Placed>,
) -> Option<()> {
    let place = Affine3A::from_rotation_translation(heading(player.look.yaw), player.position);
    let (skeleton, tint) = (player.pose().skeleton(), shade(player.position, moment));
    out.extend(posed("survivor", place, &skeleton, catalog).map(|it| Placed {
        heat: BODY_HEAT,
        tint,
        ..it
    }));

    let content = &moment.client.content;
    let gun = &content.item(player.gun?)?.model;
    let hand = Affine3A::from_rotation_translation(
        player.look.rotation(),
        place.transform_point3(skeleton.right_hand()),
    );
    let held = hand * Affine3A::from_translation(-catalog.model(gun)?.point("grip"));
    let sight = player.sight.and_then(|guid| content.item(guid));
    out.extend(
        catalog.gun(gun, sight.map(|it| it.model.as_str()), held).map(|it| Placed { tint, ..it }),
    );
    Some(())
}

fn posed<'a>(
    model: &'a str,
    place: Affine3A,
    skeleton: &'a Skeleton,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Placed> {
    catalog.pose(model, place, |joint| {
        Some(joint.parse().map_or(Affine3A::IDENTITY, |bone| skeleton.of(bone)))
    })
}

/// Baked shade darkens people as it does the ground, and alike on every tier.
fn shade(feet: Vec3, moment: &Moment) -> Vec3 {
    Vec3::splat(moment.client.space.layout.exposure(feet + Vec3::Y))
}

fn add_headlamp(wearer: &Bystander, moment: &Moment, frame: &mut Frame) {
    let vision = wearer.lit_glasses.and_then(|guid| moment.client.content.item(guid)?.vision());
    if let Some(lamp) = vision.filter(|vision| vision.kind == VisionKind::Headlamp) {
        let light =
            headlamp(wearer.position + Vec3::Y * wearer.eye_height, wearer.look, lamp.color);
        let color = (lamp.color.linear() * 3.0).extend(0.0);
        frame.sprites.push(Sprite {
            shape: SpriteShape::Glow,
            position: light.position,
            radius: 0.3,
            color,
            heat: 0.0,
        });
        frame.lights.push(light);
    }
}

/// Stands in for a cast shadow where there are none.
fn blob(feet: Vec3, scale: f32, moment: &Moment) -> Option<Sprite> {
    (moment.settings.graphics.shadows == Shadows::Blobs).then(|| Sprite {
        shape: SpriteShape::Stain { normal: moment.client.space.terrain_under(feet).1 },
        position: feet + Vec3::Y * BLOB_LIFT,
        radius: BLOB_RADIUS * scale,
        color: Vec4::W * BLOB_SHADE,
        heat: 0.0,
    })
}

fn headlamp(eye: Vec3, look: Look, color: Srgb) -> Light {
    Light {
        position: eye + look.rotation() * HEADLAMP_OFFSET,
        color: color.linear() * HEADLAMP_BRIGHTNESS,
        range: HEADLAMP_RANGE,
        direction: look.forward(),
        cone: (HEADLAMP_DEGREES / 2.0).to_radians().cos(),
    }
}
