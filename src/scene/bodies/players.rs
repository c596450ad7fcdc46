//! Adds players to the frame, with what they wear and hold. In first person, that includes the player's own body.

use fnv::FnvHashMap;
use glam::{Affine3A, FloatExt, Vec3};

use super::corpses::{Corpses, DyingBody};
use super::pose_culling::PoseCuller;
use super::{BODY_HEAT, DressedBody, blob_shadow, contains_camera};
use crate::base::{PlayerId, ViewAngles};
use crate::content::Bone;
use crate::net::PLAYER_SLOTS;
use crate::render::{EntityId, MeshInstance, ViewportFrame};
use crate::scene::costume::PlayerCostume;
use crate::scene::{FrameContext, ModelCatalog, vehicles};
use crate::sim::{
    BodyPose, DamageTarget, GameEvent, MovementMedium, PlayerAnimator, PlayerFigure, PoseContext,
    Ray, SkeletonPose, Stance,
};

/// Within this many metres a player is posed even out of view, since a lamp may cast their shadow into it.
const ALWAYS_POSED_DISTANCE: f32 = 60.0;
/// A body and what it holds are within this many metres of its feet.
const POSE_REACH: f32 = BodyPose::MAX_REACH + 1.5;
const SHIELD_TINT: Vec3 = Vec3::new(1.5, 1.8, 2.0);
/// A shielded player shimmers at this many radians a second.
const SHIMMER_RATE: f64 = 9.0;
/// In first person the body stands this many metres behind the eyes, and leans back by this many radians,
/// so that the chest does not hide the feet.
const OWN_BODY_SETBACK: f32 = 0.05;
const OWN_BODY_LEAN: f32 = 0.19;
/// The player's own body bows by only this share of a look down, for the same reason.
const OWN_BODY_BOW: f32 = 0.25;

/// A player's skeleton, and its place.
pub struct PosedPlayer {
    pub figure: PlayerFigure,
    pub skeleton: SkeletonPose,
    pub transform: Affine3A,
    /// The held gun's magazine is this far from its place.
    magazine: Vec3,
}

impl PosedPlayer {
    pub fn new(figure: PlayerFigure, animator: &PlayerAnimator, context: PoseContext) -> Self {
        Self {
            figure,
            skeleton: animator.pose(&figure, context).skeleton(),
            transform: figure.transform(),
            magazine: animator.reload_motion(&figure, context.content).magazine,
        }
    }

    pub fn dressed<'a>(
        &self,
        costume: &PlayerCostume<'a>,
        catalog: &'a ModelCatalog,
    ) -> DressedBody<'a> {
        DressedBody::new(catalog, &costume.layers(), &self.skeleton, self.transform)
    }

    pub fn add_held_item(
        &self,
        costume: &PlayerCostume,
        catalog: &ModelCatalog,
        tint: Vec3,
        out: &mut Vec<MeshInstance>,
    ) {
        let Some((item, transform)) = costume.held_item(self) else { return };
        let motion = |joint: &str| {
            Affine3A::from_translation(if joint == "magazine" { self.magazine } else { Vec3::ZERO })
        };
        let instances = catalog.item_instances(
            costume.model_of(item),
            self.figure.attachments,
            transform,
            motion,
        );
        out.extend(instances.map(|instance| MeshInstance { tint, ..instance }));
    }
}

struct AnimatedPlayer {
    animator: PlayerAnimator,
    /// The figure as it last was while alive.
    living: Option<PlayerFigure>,
    is_present: bool,
}

pub struct PlayerVisuals(FnvHashMap<PlayerId, AnimatedPlayer>);

impl Default for PlayerVisuals {
    fn default() -> Self {
        Self(FnvHashMap::with_capacity_and_hasher(PLAYER_SLOTS, Default::default()))
    }
}

fn figures(context: &FrameContext) -> impl Iterator<Item = (PlayerId, PlayerFigure)> {
    // A shadow that followed a scope's sway would dirty every shadow map on every frame.
    let local = if context.camera.is_first_person {
        context.client.interpolated_pawn(context.blend).figure
    } else {
        context.local_figure()
    };
    context.client.remote_players(context.blend).chain([(context.client.id(), local)])
}

impl PlayerVisuals {
    pub fn on_event(&mut self, event: &GameEvent) {
        let Some(player) = self.0.get_mut(&event.by()) else { return };
        match event {
            GameEvent::Fired { .. } => player.animator.fire(),
            GameEvent::Hurt { damage, .. } => {
                player.animator.flinch(damage.direction, damage.amount)
            }
            _ => {}
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext, corpses: &mut Corpses) {
        let space = &context.client.space;
        for (id, figure) in figures(context) {
            let new = || AnimatedPlayer {
                animator: PlayerAnimator::settled(&figure, space),
                living: None,
                is_present: true,
            };
            let player = self.0.entry(id).or_insert_with(new);
            player.is_present = true;
            if figure.fallen == 0.0 {
                player.animator.follow(&figure, seconds, space);
                player.living = Some(figure);
                continue;
            }
            corpses.keep(DamageTarget::Player(id), figure.position, context, || {
                let last = player.living.filter(|living| living.seat.is_none()).unwrap_or(figure);
                let posed = PosedPlayer::new(
                    last,
                    &player.animator,
                    context.client.pose_context(&last, context.blend),
                );
                DyingBody {
                    skeleton: posed.skeleton,
                    transform: posed.transform,
                    velocity: last.gait.velocity(),
                    is_fresh: player.living.is_some(),
                }
            });
        }
        self.0.retain(|_, player| std::mem::take(&mut player.is_present));
    }

    fn pose(&self, id: PlayerId, figure: PlayerFigure, context: &FrameContext) -> PosedPlayer {
        let settled = || PlayerAnimator::settled(&figure, &context.client.space);
        let animator = self.0.get(&id).map_or_else(settled, |player| player.animator);
        PosedPlayer::new(figure, &animator, context.client.pose_context(&figure, context.blend))
    }

    /// The seat and the rungs fix where a body is, so only one that is on foot is set back.
    fn pose_own_body(&self, figure: PlayerFigure, context: &FrameContext) -> PosedPlayer {
        if !matches!(figure.stance, Stance::Stand | Stance::Sprint | Stance::Crouch) {
            return self.pose(context.client.id(), figure, context);
        }
        let pitch = figure.look.pitch.min(90.0.lerp(figure.look.pitch, OWN_BODY_BOW));
        let mut posed = self.pose(
            context.client.id(),
            PlayerFigure { look: ViewAngles { pitch, ..figure.look }, ..figure },
            context,
        );
        let setback = OWN_BODY_SETBACK - posed.skeleton.pivot(Bone::Head).z;
        posed.transform *= Affine3A::from_translation(Vec3::Z * setback)
            * Affine3A::from_rotation_x(OWN_BODY_LEAN);
        posed
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        corpses: &Corpses,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let culler = PoseCuller::new(&frame.view, frame.size);
        for (id, figure) in figures(context) {
            let is_local = id == context.client.id();
            let is_far = figure.position.distance(frame.view.position) > ALWAYS_POSED_DISTANCE;
            // A ragdoll may have rolled away from its figure.
            if is_far && figure.fallen == 0.0 && !culler.may_show(figure.position, POSE_REACH) {
                continue;
            }
            let is_own_view = is_local && context.camera.is_first_person;
            let posed =
                match corpses.ragdoll(DamageTarget::Player(id)).map(|ragdoll| ragdoll.pose()) {
                    Some((pose, transform)) => PosedPlayer {
                        figure: PlayerFigure { held: None, ..figure },
                        skeleton: pose.skeleton(),
                        transform,
                        magazine: Vec3::ZERO,
                    },
                    None if is_own_view => self.pose_own_body(figure, context),
                    None => self.pose(id, figure, context),
                };
            let is_visible = if is_local {
                context.camera.shows_body
            } else {
                figure.fallen > 0.0
                    || figure.seat.is_some()
                    || !contains_camera(figure.position, figure.stance, context)
            };
            let heat = BODY_HEAT * corpses.warmth(DamageTarget::Player(id));
            add_player(id, &posed, is_visible, heat, context, catalog, frame);
            if is_own_view && !is_visible && figure.fallen == 0.0 {
                add_own_body(&posed, context, catalog, frame);
            }
        }
    }

    pub fn muzzle_position(&self, id: PlayerId, context: &FrameContext) -> Option<Vec3> {
        let (_, figure) = figures(context).find(|(other, _)| *other == id)?;
        if figure.is_gunner {
            return vehicles::turret_muzzle_position(&figure, context);
        }
        let (item, transform) = context.costume(id).held_item(&self.pose(id, figure, context))?;
        Some(
            transform
                .transform_point3(context.client.content.models.get(&item.model)?.point("muzzle")),
        )
    }
}

fn costume<'a>(
    id: PlayerId,
    figure: &PlayerFigure,
    context: &FrameContext<'a>,
) -> PlayerCostume<'a> {
    let vehicle = figure.seat.and_then(|seat| context.client.vehicle(seat.vehicle, context.blend));
    let def = vehicle.and_then(|vehicle| context.client.content.vehicle(vehicle.kind));
    let hides_backpack =
        def.zip(figure.seat).is_some_and(|(def, seat)| def.hides_backpack(seat.index));
    PlayerCostume { hides_backpack, ..context.costume(id) }
}

/// A player who is not `is_visible` only casts a shadow.
fn add_player(
    id: PlayerId,
    posed: &PosedPlayer,
    is_visible: bool,
    heat: f32,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let figure = &posed.figure;
    let costume = costume(id, figure, context);
    // A player with spawn protection shimmers.
    let shimmer = f32::from(figure.is_shielded)
        * (0.75 + 0.25 * (context.seconds * SHIMMER_RATE).sin() as f32);
    let tint = context.baked_shade(figure.position).lerp(SHIELD_TINT, shimmer);
    let body = posed.dressed(&costume, catalog);
    let instances =
        frame.entities.add_skinned(EntityId::new("player", id), body.pose(), is_visible);
    body.add_instances(tint, heat, instances);
    posed.add_held_item(&costume, catalog, tint, instances);
    if is_visible {
        frame.sprites.extend(
            costume.emitters(posed).flat_map(|emitter| emitter.sprites(context.seconds, 1.0)),
        );
        frame.sprites.extend(
            ground_point(figure, context).and_then(|ground| blob_shadow(ground, 1.0, context)),
        );
    }
}

/// Adds what the player sees of themselves. The viewmodel has the arms, unless they are on a wheel or a rung.
fn add_own_body(
    posed: &PosedPlayer,
    context: &FrameContext,
    catalog: &ModelCatalog,
    frame: &mut ViewportFrame,
) {
    let figure = &posed.figure;
    let is_using_hands = !figure.is_gunner && (figure.held.is_some() || figure.gesture.is_some());
    let shows_arms =
        (figure.stance.is_seated() || figure.stance == Stance::Climb) && !is_using_hands;
    // The body is behind the eyes, so it comes into view only as the lower edge of the view nears straight down.
    let lowest_pitch = context.camera.look.pitch + frame.view.tan_half_fov.atan().to_degrees();
    let is_in_view = match figure.stance {
        Stance::Stand | Stance::Sprint | Stance::Crouch => lowest_pitch > 135.0,
        Stance::Prone | Stance::Swim => false,
        Stance::Climb | Stance::Drive | Stance::Sit => true,
    };
    if !is_in_view {
        return;
    }
    let mut body = posed.dressed(&costume(context.client.id(), figure, context), catalog);
    let waist = posed.transform.transform_point3(posed.skeleton.pivot(Bone::Chest));
    body.hide(&[Bone::Head], waist);
    if !shows_arms {
        body.hide(Bone::ARMS.as_flattened(), waist);
    }
    let instances = frame.entities.add_skinned(EntityId::new("own body", ()), body.pose(), true);
    body.add_instances(context.baked_shade(figure.position), BODY_HEAT, instances);
}

/// Returns the point that the player stands on, or is a short way above.
fn ground_point(player: &PlayerFigure, context: &FrameContext) -> Option<Vec3> {
    const MAX_HEIGHT: f32 = 4.0;
    if player.seat.is_some() || player.fallen > 0.0 {
        return None;
    }
    if player.gait.medium != MovementMedium::Air {
        return Some(player.position);
    }
    let down = Ray { origin: player.position, direction: Vec3::NEG_Y };
    context.client.space.cast_ray(down, MAX_HEIGHT).map(|hit| hit.point)
}
