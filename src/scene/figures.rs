//! Plates, dummies, markers and other players, and the lamps on people's heads.

use glam::{Affine3A, Vec3, Vec4};

use super::{Catalog, Moment};
use crate::base::{Look, Srgb, heading};
use crate::content::VisionKind;
use crate::net::Bystander;
use crate::render::{Frame, Light, Placed, Sprite, SpriteShape};
use crate::settings::Shadows;
use crate::sim::{Actor, ActorKind};

const BODY_HEAT: f32 = 1.0;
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
    for (_, actor) in moment.client.actors(moment.blend) {
        add_actor(&actor, moment, catalog, frame);
    }
    for (_, bystander) in moment.client.bystanders(moment.blend) {
        add_bystander(&bystander, moment, catalog, frame);
    }
    let me = &moment.perspective;
    frame
        .lights
        .extend(me.optics.lamp.map(|color| headlamp(me.viewpoint.position, me.look, color)));
}

fn add_actor(actor: &Actor, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
    let (model, scale, heat) = match actor.kind {
        ActorKind::Plate { diameter } => ("plate", diameter, PLATE_HEAT),
        ActorKind::Dummy { .. } => ("dummy", 1.0, BODY_HEAT),
        ActorKind::Marker => ("marker", 1.0, 0.0),
    };
    let transform = actor.pose() * Affine3A::from_scale(Vec3::splat(scale));
    frame.bodies.extend(catalog.place(model, transform).map(|placed| Placed { heat, ..placed }));
    if actor.kind != ActorKind::Marker {
        frame.sprites.extend(blob(actor.position, scale, moment));
    }
}

fn add_bystander(bystander: &Bystander, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
    let transform =
        Affine3A::from_rotation_translation(heading(bystander.look.yaw), bystander.position);
    frame.bodies.extend(
        catalog.place("dummy", transform).map(|placed| Placed { heat: BODY_HEAT, ..placed }),
    );
    frame.sprites.extend(blob(bystander.position, 1.0, moment));

    let vision = bystander.lit_glasses.and_then(|guid| moment.client.content.item(guid)?.vision());
    if let Some(lamp) = vision.filter(|vision| vision.kind == VisionKind::Headlamp) {
        let light = headlamp(
            bystander.position + Vec3::Y * bystander.eye_height,
            bystander.look,
            lamp.color,
        );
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
    (moment.graphics.shadows == Shadows::Blobs).then(|| Sprite {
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
