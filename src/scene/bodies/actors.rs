//! Adds zombies, dummies, plates and markers to the frame.

use glam::{Affine3A, Vec3};
use slotmap::SecondaryMap;

use super::corpses::{Corpses, DyingBody};
use super::pose_culling::PoseCuller;
use super::{BODY_HEAT, DressedBody, ZOMBIE_HEAT, blob_shadow, contains_camera};
use crate::content::Content;
use crate::render::{EntityId, MeshInstance, ViewportFrame};
use crate::scene::costume::CostumeLayer;
use crate::scene::{FrameContext, ModelCatalog};
use crate::sim::{Actor, ActorId, ActorKind, BodyPose, DamageTarget, Footwork, Stance, ZombieKind};

/// Steel holds the day's warmth.
const PLATE_HEAT: f32 = 0.12;

/// What is remembered of a zombie that has been seen alive.
#[derive(Clone, Copy)]
struct LivingZombie {
    state: Actor,
    /// Only a zombie that is in view has its feet followed. This is their state, and its time in seconds.
    footwork: Option<(Footwork, f64)>,
}

#[derive(Default)]
pub struct ActorVisuals {
    living: SecondaryMap<ActorId, LivingZombie>,
}

impl LivingZombie {
    fn footwork_at(&self, zombie: &Actor, context: &FrameContext) -> Footwork {
        let space = &context.client.space;
        let is_recent = |(_, seconds): &(Footwork, f64)| {
            (0.0..Footwork::MAX_GAP_SECONDS).contains(&((context.seconds - seconds) as f32))
        };
        let Some((mut footwork, _)) = self.footwork.filter(is_recent) else {
            return Footwork::steady(&zombie.stride(), space);
        };
        footwork.follow(&zombie.stride(), space);
        footwork
    }
}

impl ActorVisuals {
    pub fn update(&mut self, context: &FrameContext, corpses: &mut Corpses) {
        for (id, actor) in
            context.client.actors(context.blend).filter(|(_, actor)| actor.is_plain_zombie())
        {
            if !actor.is_down() {
                let footwork = self.living.get(id).and_then(|living| living.footwork);
                self.living.insert(id, LivingZombie { state: actor, footwork });
                continue;
            }
            corpses.keep(DamageTarget::Actor(id), actor.position, context, || {
                let seen = self.living.remove(id);
                let last = seen.unwrap_or(LivingZombie { state: actor, footwork: None });
                let zombie = Actor { position: actor.position, ..last.state };
                DyingBody {
                    skeleton: zombie.pose(&last.footwork_at(&zombie, context)).skeleton(),
                    transform: zombie.transform(),
                    velocity: zombie.gait.velocity(),
                    is_fresh: seen.is_some(),
                }
            });
        }
    }

    pub fn add_to_frame(
        &mut self,
        context: &FrameContext,
        corpses: &Corpses,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let culler = PoseCuller::new(&frame.view, frame.size);
        for (id, actor) in context.client.actors(context.blend) {
            let entity = EntityId::new("actor", id);
            let ragdoll = corpses.ragdoll(DamageTarget::Actor(id));
            let position = ragdoll.map_or(actor.position, |ragdoll| ragdoll.position());
            let (model, heat) = match actor.kind {
                ActorKind::Plate { diameter } => {
                    add_plate(entity, &actor, diameter, context, catalog, frame);
                    continue;
                }
                ActorKind::Marker => {
                    frame
                        .entities
                        .add(entity)
                        .extend(catalog.instances("marker", actor.transform()));
                    continue;
                }
                // `CreatureVisuals` draws these.
                ActorKind::Animal { .. } => continue,
                ActorKind::Zombie { .. } if actor.creature.is_some() => continue,
                ActorKind::Zombie { .. } if !culler.may_show(position, BodyPose::MAX_REACH) => {
                    continue;
                }
                ActorKind::Zombie { zombie_kind, .. } => {
                    (zombie_model(zombie_kind, id, &context.client.content), ZOMBIE_HEAT)
                }
                ActorKind::Dummy { .. } => ("dummy", BODY_HEAT),
            };
            let (pose, transform) = match ragdoll {
                Some(ragdoll) => ragdoll.pose(),
                None => (actor.pose(&self.footwork(id, &actor, context)), actor.transform()),
            };
            let body = DressedBody::new(
                catalog,
                &[CostumeLayer::plain(model)],
                &pose.skeleton(),
                transform,
            );
            let is_in_the_way = actor.zombie_kind().is_some()
                && !actor.is_down()
                && contains_camera(actor.position, Stance::Stand, context);
            body.add_instances(
                context.baked_shade(position),
                heat * corpses.warmth(DamageTarget::Actor(id)),
                frame.entities.add_skinned(entity, body.pose(), !is_in_the_way),
            );
            if ragdoll.is_none() {
                frame.sprites.extend(blob_shadow(actor.position, 1.0, context));
            }
        }
    }

    fn footwork(&mut self, id: ActorId, actor: &Actor, context: &FrameContext) -> Footwork {
        let Some(living) = self.living.get_mut(id) else {
            return Footwork::steady(&actor.stride(), &context.client.space);
        };
        let footwork = living.footwork_at(actor, context);
        living.footwork = Some((footwork, context.seconds));
        footwork
    }
}

fn zombie_model(kind: ZombieKind, id: ActorId, content: &Content) -> &str {
    let models = &content.zombies.of(kind).models;
    &models[id.number() as usize % models.len()]
}

fn add_plate(
    entity: EntityId,
    plate: &Actor,
    diameter: f32,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let tint = context.baked_shade(plate.position);
    let instances =
        catalog.instances("plate", plate.transform() * Affine3A::from_scale(Vec3::splat(diameter)));
    let out = frame.entities.add(entity);
    out.extend(instances.map(|instance| MeshInstance { heat: PLATE_HEAT, tint, ..instance }));
    // A map's own plates hang in props, and those of the trials bring their frames with them.
    if context.client.mode_rules.stages {
        let stand = Affine3A::from_translation(plate.position)
            * Affine3A::from_scale(Vec3::splat(diameter));
        out.extend(catalog.instances("plate_frame", stand));
    }
    frame.sprites.extend(blob_shadow(plate.position, diameter, context));
}
