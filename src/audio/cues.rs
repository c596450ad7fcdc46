//! Which sound each event makes.

use glam::Vec3;

use super::steps;
use super::voice::AudioBus;
use crate::base::{Guid, PlayerId, yaw_rotation};
use crate::client::Client;
use crate::content::{Content, FireMode, ItemUsage, PieceDef, SurfaceKind, VisionEffectKind};
use crate::sim::{
    CourseRun, DamageCause, GameEvent, GestureKind, HitSurface, MatchState, OverheardSound,
    PieceAction, VehicleSound,
};

/// Metres a second at which a bounce or a plunge is at its loudest.
const LOUDEST_BOUNCE_SPEED: f32 = 12.0;
const LOUDEST_PLUNGE_SPEED: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundCue<'a> {
    pub sound: &'a str,
    pub bus: AudioBus,
    /// `None` is on the listener's own body.
    pub position: Option<Vec3>,
    pub gain: f32,
    pub pitch: f32,
    /// The player whose hands make it.
    pub choke_group: Option<PlayerId>,
    /// It is one of a quick series, which must be even more than it must be prompt.
    pub is_tick_aligned: bool,
}

impl<'a> SoundCue<'a> {
    pub fn new(sound: &'a str, position: Option<Vec3>) -> Self {
        Self {
            sound,
            bus: AudioBus::Effects,
            position,
            gain: 1.0,
            pitch: 1.0,
            choke_group: None,
            is_tick_aligned: false,
        }
    }

    /// Of the interface, which is nowhere in the world.
    pub fn ui(sound: &'a str) -> Self {
        Self { bus: AudioBus::Interface, ..Self::new(sound, None) }
    }

    #[must_use]
    pub fn with_pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    #[must_use]
    pub fn with_gain(self, gain: f32) -> Self {
        Self { gain: gain.min(1.0), ..self }
    }
}

/// What is heard in the world.
pub fn for_event<'a>(event: &GameEvent, client: &'a Client) -> Option<SoundCue<'a>> {
    let content = &*client.content;
    let by = event.by();
    let doer =
        || client.remote_players(1.0).find(|(id, _)| *id == by).map(|(_, other)| other.eye());
    // Wardrobes and deaths are told to everyone, however far off.
    if event.position().is_none() && by != client.id() && doer().is_none() {
        return None;
    }
    let body = |sound: &'a str| SoundCue::new(sound, doer());
    let hands = |sound: &'a str| SoundCue { choke_group: Some(by), ..body(sound) };
    Some(match *event {
        GameEvent::Fired { gun, from, .. } => {
            let turret = turret_sound(by, client);
            let gun = content.gun(gun);
            let sound = turret.or(gun.map(|it| it.sound.as_str()))?;
            let is_automatic =
                turret.is_some() || gun.is_some_and(|it| it.fire_modes != [FireMode::Semi]);
            SoundCue {
                is_tick_aligned: is_automatic,
                ..SoundCue::new(sound, (by != client.id()).then_some(from))
            }
        }
        GameEvent::Hit { hit, .. } => for_impact(hit.struck, hit.point),
        GameEvent::Exploded { at, .. } => SoundCue::new("explosion", Some(at)),
        GameEvent::Bounced { at, speed, .. } => {
            SoundCue::new("bounce", Some(at)).with_gain(speed / LOUDEST_BOUNCE_SPEED)
        }
        GameEvent::Splashed { at, speed, .. } => {
            SoundCue::new("plunge", Some(at)).with_gain(0.2 + speed / LOUDEST_PLUNGE_SPEED)
        }
        GameEvent::PieceChanged { at, kind, work, .. } => {
            for_piece_work(content.piece(kind)?, work, at)?
        }
        GameEvent::BeganReload { gun, .. } => hands(&content.gun(gun)?.reload_sound),
        // One stroke of a saw rings on into the next.
        GameEvent::Gestured { kind: GestureKind::Saw, with, .. } => {
            body(gesture_sound(GestureKind::Saw, with, content))
        }
        GameEvent::Gestured { kind, with, .. } => hands(gesture_sound(kind, with, content)),
        GameEvent::DryFired { .. } | GameEvent::Refused { .. } => body("click"),
        GameEvent::ChangedFireMode { .. } => body("click").with_pitch(1.3),
        GameEvent::ChangedHeldItem { .. } => hands("handle"),
        GameEvent::PickedUp { .. }
        | GameEvent::Dropped { .. }
        | GameEvent::Spilled { .. }
        | GameEvent::Respawned { .. } => body("wear"),
        GameEvent::ChangedGarment { garment, is_heard: true, .. } => {
            body(&content.garment(garment)?.sound)
        }
        GameEvent::SwitchedVision { glasses, on, .. } => {
            match content.item(glasses)?.vision()?.kind {
                VisionEffectKind::Headlamp => body("click"),
                _ => body("beep").with_pitch(if on { 1.0 } else { 0.7 }),
            }
        }
        GameEvent::Hurt { harm, .. } => body(match harm.cause {
            DamageCause::Fall => "bone",
            DamageCause::Starvation => "stomach",
            _ => "hurt",
        }),
        GameEvent::Harvested { prop, at, is_felled, .. } => {
            let resource = content.resources.find_by_model(client.space.layout.prop(prop)?.0)?;
            SoundCue::new(if is_felled { &resource.end_sound } else { &resource.sound }, Some(at))
        }
        GameEvent::VehicleSounded { at, what, .. } => match what {
            VehicleSound::Door => SoundCue::new("vehicle_door", Some(at)),
            VehicleSound::Horn => SoundCue::new("klaxon", Some(at)),
            VehicleSound::Refuelled => SoundCue::new("refuel", Some(at)),
            VehicleSound::Crash(speed) => {
                SoundCue::new("crash", Some(at)).with_gain(speed / LOUDEST_BOUNCE_SPEED)
            }
        },
        GameEvent::Heard { at, sound } => for_unseen_sound(sound, at, client)?,
        GameEvent::Crafted { .. } => body("craft"),
        GameEvent::Drank { .. } => hands("drink"),
        GameEvent::HordeSent { bearing, .. } => SoundCue::new(
            "horn",
            Some(client.pawn().motion.eye() + yaw_rotation(bearing) * Vec3::new(0.0, 8.0, -20.0)),
        ),
        GameEvent::Died { .. } => hands("death"),
        GameEvent::ChangedGarment { .. }
        | GameEvent::GarmentDamaged { .. }
        | GameEvent::Toggled { .. }
        | GameEvent::BulletTrace { .. }
        | GameEvent::Killed { .. }
        | GameEvent::Gathered { .. }
        | GameEvent::EarnedXp { .. }
        | GameEvent::LearnedSkill { .. }
        | GameEvent::LostSkill { .. }
        | GameEvent::ReachedGoal { .. }
        | GameEvent::ChangedPerspective { .. } => {
            return None;
        }
    })
}

fn for_unseen_sound(sound: OverheardSound, at: Vec3, client: &Client) -> Option<SoundCue<'_>> {
    let content = &*client.content;
    let cue = |sound| SoundCue::new(sound, Some(at));
    Some(match sound {
        OverheardSound::Shot(gun) => cue(&content.gun(gun)?.sound),
        OverheardSound::Reload(gun) => cue(&content.gun(gun)?.reload_sound),
        OverheardSound::Gesture(kind, with) => cue(gesture_sound(kind, with, content)),
        OverheardSound::Work(kind, work) => for_piece_work(content.piece(kind)?, work, at)?,
        OverheardSound::Step { speed } => steps::unseen_step_cue(at, speed.into(), client),
        OverheardSound::Blast => cue("explosion"),
        OverheardSound::Cry => cue("hurt"),
        OverheardSound::Splash => cue("plunge"),
        OverheardSound::Bounce => cue("bounce").with_gain(0.5),
        OverheardSound::Rustle => cue("handle"),
    })
}

/// A checkpoint, the boss's roars and a quake's rumble. `before` is the run a tick ago.
pub fn for_course(
    client: &Client,
    quake: f32,
    before: &mut CourseRun,
) -> Option<SoundCue<'static>> {
    let run = client.pawn().course_run?;
    let before = std::mem::replace(before, run);
    let every = |ticks: u32| client.tick.0.is_multiple_of(ticks);
    Some(match run.scroll {
        _ if run.checkpoint > before.checkpoint => {
            SoundCue::ui(if run.is_finished { "whistle" } else { "goal" })
        }
        Some(_) if before.scroll.is_none() || every(240) => {
            SoundCue::new("bellow", None).with_pitch(0.55)
        }
        Some(_) if every(48) => SoundCue::new("timber", None).with_pitch(0.7).with_gain(0.3),
        _ if quake > 0.0 && every(25) => {
            SoundCue::new("crumble", None).with_pitch(0.5).with_gain(quake)
        }
        _ => return None,
    })
}

fn turret_sound(by: PlayerId, client: &Client) -> Option<&str> {
    let own = client.pawn().ride.filter(|_| by == client.id()).map(|it| it.seat);
    let seat = own.or_else(|| client.remote_players(1.0).find(|it| it.0 == by)?.1.seat)?;
    Some(&client.content.vehicle(client.vehicle(seat.vehicle, 1.0)?.kind)?.turret.as_ref()?.sound)
}

/// What tells the listener at once that they hit, however long the sound of it takes to come back.
pub fn confirmation(event: &GameEvent, listener: PlayerId) -> Option<SoundCue<'static>> {
    let sound = match event {
        GameEvent::Hit { hit, .. } if matches!(hit.struck, HitSurface::Body(_)) => "hit_mark",
        GameEvent::Killed { .. } => "felled",
        GameEvent::LearnedSkill { .. } => "learn",
        GameEvent::ReachedGoal { .. } => "goal",
        GameEvent::ChangedPerspective { .. } | GameEvent::Toggled { .. } => "menu_move",
        _ => return None,
    };
    (event.by() == listener).then(|| SoundCue::ui(sound))
}

/// The whistle at each end of a match, and the chirp of a line of chat. Once a tick.
pub fn for_match(client: &Client, was_over: &mut bool) -> Option<&'static str> {
    let is_over = client.player_state.standing.is_some_and(MatchState::is_over);
    let has_chat = client.chat.back().is_some_and(|(at, ..)| *at == client.tick);
    match std::mem::replace(was_over, is_over) != is_over {
        true => Some("whistle"),
        false => has_chat.then_some("chat"),
    }
}

fn gesture_sound(kind: GestureKind, with: Option<Guid>, content: &Content) -> &str {
    match (kind, with.and_then(|guid| content.usage(guid))) {
        (GestureKind::Throw, _) => "throw",
        (
            GestureKind::Eat | GestureKind::Drink | GestureKind::Apply | GestureKind::Tend,
            Some(ItemUsage::Consumable(it)),
        ) => &it.sound,
        (_, Some(ItemUsage::Melee(melee))) => &melee.sound,
        _ => "swish",
    }
}

fn for_piece_work(piece: &PieceDef, work: PieceAction, at: Vec3) -> Option<SoundCue<'_>> {
    let cue = |sound| SoundCue::new(sound, Some(at));
    Some(match work {
        PieceAction::Built => return None,
        PieceAction::Hammered => cue(&piece.sound),
        PieceAction::Repaired => cue(&piece.sound).with_pitch(1.25),
        PieceAction::Battered => cue(&piece.sound).with_pitch(0.65),
        PieceAction::Salvaged => cue(&piece.break_sound).with_pitch(1.4).with_gain(0.4),
        PieceAction::Broke => cue(&piece.break_sound),
        PieceAction::Swung => cue("door"),
        PieceAction::Opened => cue("lid"),
        PieceAction::Claimed => cue("wear"),
    })
}

fn for_impact(struck: HitSurface, point: Vec3) -> SoundCue<'static> {
    let (sound, pitch) = match struck {
        // A larger plate rings lower.
        HitSurface::Plate { diameter } => ("plate", diameter.powf(-0.4)),
        HitSurface::World(SurfaceKind::Metal) => ("impact_hard", 1.5),
        HitSurface::World(SurfaceKind::Stone) => ("impact_hard", 1.0),
        HitSurface::World(SurfaceKind::Wood) => ("impact_hard", 0.55),
        HitSurface::World(SurfaceKind::Water) => ("splash", 1.3),
        HitSurface::World(SurfaceKind::Earth) => ("impact_soft", 1.0),
        HitSurface::World(SurfaceKind::Cloth) | HitSurface::Body(_) => ("impact_soft", 1.4),
    };
    SoundCue::new(sound, Some(point)).with_pitch(pitch)
}
