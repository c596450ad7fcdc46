//! Which sound each event makes.

use glam::Vec3;

use super::sound_cue::SoundCue;
use super::steps;
use super::voice::SPEED_OF_SOUND;
use crate::base::TICKS_PER_SECOND;
use crate::base::{Guid, PlayerId, TICK_SECONDS, yaw_rotation};
use crate::client::Client;
use crate::content::{Content, FireMode, ItemUsage, PieceDef, SurfaceKind, VisionEffectKind};
use crate::sim::{
    CourseRun, DamageCause, GameEvent, GestureKind, HitSurface, MatchState, OverheardSound,
    PieceEventKind, PlaceMark, VehicleSound, Weather,
};

/// A bounce and a plunge are at their loudest at these speeds, in metres a second.
const LOUDEST_BOUNCE_SPEED: f32 = 12.0;
const LOUDEST_PLUNGE_SPEED: f32 = 18.0;

/// The sound that `event` makes in the world, if any.
pub fn for_event<'a>(event: &GameEvent, client: &'a Client) -> Option<SoundCue<'a>> {
    let content = &*client.content;
    let by = event.by();
    let source_position =
        || client.remote_players(1.0).find(|(id, _)| *id == by).map(|(_, other)| other.eye());
    // Changes of clothes and deaths are sent to everyone, but are heard only from players in view.
    if event.position().is_none() && by != client.id() && source_position().is_none() {
        return None;
    }
    let body = |sound: &'a str| SoundCue::new(sound, source_position());
    let hands = |sound: &'a str| SoundCue { choke_group: Some(by), ..body(sound) };
    Some(match *event {
        GameEvent::Fired { gun, suppressor, from, .. } => {
            let turret = turret_sound(by, client);
            let sound = turret.or(shot_sound(suppressor.unwrap_or(gun), content))?;
            let gun = content.gun(gun);
            let is_automatic =
                turret.is_some() || gun.is_some_and(|gun| gun.fire_modes != [FireMode::Semi]);
            SoundCue {
                is_tick_aligned: is_automatic,
                ..SoundCue::new(sound, (by != client.id()).then_some(from))
            }
        }
        GameEvent::Hit { hit, .. } => for_impact(hit.struck, hit.point),
        GameEvent::BulletPassed { at, is_supersonic, .. } => {
            SoundCue::new(if is_supersonic { "bullet_crack" } else { "bullet_whiz" }, Some(at))
        }
        GameEvent::AdjustedGun { .. } => body("turret_click"),
        GameEvent::PulledLever { at, .. } => SoundCue::new("lever", Some(at)),
        GameEvent::BatteryRanOut { .. } => body("battery_flat"),
        GameEvent::Exploded { at, .. } => SoundCue::new("explosion", Some(at)),
        GameEvent::Bounced { at, speed, .. } => {
            SoundCue::new("bounce", Some(at)).with_gain(speed / LOUDEST_BOUNCE_SPEED)
        }
        GameEvent::Splashed { at, speed, .. } => {
            SoundCue::new("plunge", Some(at)).with_gain(0.2 + speed / LOUDEST_PLUNGE_SPEED)
        }
        GameEvent::PieceChanged { at, kind, action, .. } => {
            for_piece_action(content.piece(kind)?, action, at)?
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
                VisionEffectKind::Military
                | VisionEffectKind::Civilian
                | VisionEffectKind::Thermal => body("beep").with_pitch(if on { 1.0 } else { 0.7 }),
            }
        }
        GameEvent::Hurt { damage, .. } => body(match damage.cause {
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
        GameEvent::Sounded { at, ref sound, .. } => {
            SoundCue::new(content.sounds.get_key_value(sound)?.0, Some(at))
        }
        GameEvent::Fitted { .. } => body("fit_part"),
        GameEvent::Crafted { item, .. } => {
            let is_cooked = content.recipe(item).is_some_and(|recipe| recipe.is_cooked());
            body(if is_cooked { "sizzle" } else { "craft" })
        }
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
        | GameEvent::BulletLaunched { .. }
        | GameEvent::Killed { .. }
        | GameEvent::Gathered { .. }
        | GameEvent::EarnedXp { .. }
        | GameEvent::LearnedSkill { .. }
        | GameEvent::LostSkill { .. }
        | GameEvent::ReachedGoal { .. }
        | GameEvent::Searched { .. }
        | GameEvent::Spat { .. }
        | GameEvent::ChangedPerspective { .. } => {
            return None;
        }
    })
}

/// `source` is a suppressor or a gun.
fn shot_sound(source: Guid, content: &Content) -> Option<&str> {
    let suppressed = content.suppressor(source).map(|suppressor| &suppressor.sound);
    Some(suppressed.or(content.gun(source).map(|gun| &gun.sound))?)
}

/// The sound of the bolt that is worked after a shot.
pub fn for_bolt<'a>(event: &GameEvent, client: &'a Client) -> Option<SoundCue<'a>> {
    let GameEvent::Fired { by, gun, from, .. } = *event else { return None };
    let sound = client.content.gun(gun)?.bolt_sound.as_ref()?;
    Some(SoundCue {
        choke_group: Some(by),
        ..SoundCue::new(sound, (by != client.id()).then_some(from))
    })
}

/// What the listener has already been told of, by a blip or a chime.
#[derive(Default)]
pub struct AnnouncedProgress {
    newest_mark: Option<PlaceMark>,
    is_stage_finished: bool,
    /// This many of the story's steps are done, once the client has been told of them.
    steps_done: Option<usize>,
}

/// The blip of a new mark, and the chime of a stage of the trials or a step of a story. It is called once a tick.
pub fn for_progress(
    client: &Client,
    announced: &mut AnnouncedProgress,
) -> Option<SoundCue<'static>> {
    let newest_mark = client.place_marks.last().copied();
    let is_stage_finished =
        client.trial().and_then(|it| it.final_score(&client.space.layout)).is_some();
    let steps = &client.story.steps;
    let steps_done = (!steps.is_empty()).then(|| steps.iter().filter(|step| step.is_done).count());
    let before = std::mem::replace(
        announced,
        AnnouncedProgress { newest_mark, is_stage_finished, steps_done },
    );
    if before.steps_done.is_some() && steps_done > before.steps_done {
        Some(SoundCue::ui(if client.story.ending.is_some() { "victory" } else { "goal" }))
    } else if is_stage_finished && !before.is_stage_finished {
        Some(SoundCue::ui("goal"))
    } else {
        (newest_mark.is_some() && newest_mark != before.newest_mark)
            .then(|| SoundCue::ui("place_marked"))
    }
}

/// A running station's sound is a second long, and is started again in each.
pub fn for_stations(client: &Client, listener: Vec3) -> Option<SoundCue<'_>> {
    const MAX_DISTANCE: f32 = 60.0;
    let story = client.story_def().filter(|_| client.tick.0.is_multiple_of(TICKS_PER_SECOND))?;
    let mut running =
        story.steps.iter().enumerate().filter(|(index, _)| client.story.is_running(*index));
    running.find_map(|(_, step)| {
        let sound = step.running_sound.as_ref()?;
        let at = client.space.layout.step_fixture(step)?.1.center();
        (at.distance(listener) < MAX_DISTANCE)
            .then(|| SoundCue { is_tick_aligned: true, ..SoundCue::new(sound, Some(at)) })
    })
}

fn for_unseen_sound(sound: OverheardSound, at: Vec3, client: &Client) -> Option<SoundCue<'_>> {
    let content = &*client.content;
    let cue = |sound| SoundCue::new(sound, Some(at));
    Some(match sound {
        OverheardSound::Shot(source) => cue(shot_sound(source, content)?),
        OverheardSound::Reload(gun) => cue(&content.gun(gun)?.reload_sound),
        OverheardSound::Gesture(kind, with) => cue(gesture_sound(kind, with, content)),
        OverheardSound::Work(kind, action) => for_piece_action(content.piece(kind)?, action, at)?,
        OverheardSound::Step { speed } => steps::unseen_step_cue(at, speed.into(), client),
        OverheardSound::Blast => cue("explosion"),
        OverheardSound::Cry => cue("hurt"),
        OverheardSound::Splash => cue("plunge"),
        OverheardSound::Bounce => cue("bounce").with_gain(0.5),
        OverheardSound::Rustle => cue("handle"),
    })
}

/// The course's sounds: a checkpoint, the boss's roars and a quake's rumble. `before` is the run a tick ago.
pub fn for_course(
    client: &Client,
    quake: f32,
    before: &mut CourseRun,
) -> Option<SoundCue<'static>> {
    let run = client.pawn().course_run?;
    let before = std::mem::replace(before, run);
    let every = |ticks: u32| client.tick.0.is_multiple_of(ticks);
    let is_chased = run.scroll.is_some();
    if run.checkpoint > before.checkpoint {
        Some(SoundCue::ui(if run.is_finished { "whistle" } else { "goal" }))
    } else if is_chased && (before.scroll.is_none() || every(240)) {
        Some(SoundCue::new("bellow", None).with_pitch(0.55))
    } else if is_chased && every(48) {
        Some(SoundCue::new("timber", None).with_pitch(0.7).with_gain(0.3))
    } else if quake > 0.0 && every(25) {
        Some(SoundCue::new("crumble", None).with_pitch(0.5).with_gain(quake))
    } else {
        None
    }
}

/// The sound of the turret on the vehicle that `by` rides in, if it has one.
fn turret_sound(by: PlayerId, client: &Client) -> Option<&str> {
    let own = client.pawn().ride.filter(|_| by == client.id()).map(|ride| ride.seat);
    let seat = own.or_else(|| client.remote_players(1.0).find(|(id, _)| *id == by)?.1.seat)?;
    Some(&client.content.vehicle(client.vehicle(seat.vehicle, 1.0)?.kind)?.turret.as_ref()?.sound)
}

/// Feedback on the listener's own actions, such as a hit marker. It is not delayed by distance.
pub fn own_action_feedback(event: &GameEvent, listener: PlayerId) -> Option<SoundCue<'static>> {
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

/// The whistle at each end of a match, and the chirp of a line of chat. It is called once a tick.
pub fn for_match(client: &Client, was_over: &mut bool) -> Option<&'static str> {
    let is_over = client.match_state().is_some_and(MatchState::is_over);
    let has_chat = client.chat.back().is_some_and(|(at, ..)| *at == client.tick);
    let has_changed = *was_over != is_over;
    *was_over = is_over;
    if has_changed { Some("whistle") } else { has_chat.then_some("chat") }
}

fn gesture_sound(kind: GestureKind, with: Option<Guid>, content: &Content) -> &str {
    match (kind, with.and_then(|guid| content.usage(guid))) {
        (GestureKind::Throw, _) => "throw",
        (
            GestureKind::Eat | GestureKind::Drink | GestureKind::Apply | GestureKind::Tend,
            Some(ItemUsage::Consumable(consumable)),
        ) => &consumable.sound,
        (_, Some(ItemUsage::Melee(melee))) => &melee.sound,
        _ => "swish",
    }
}

fn for_piece_action(piece: &PieceDef, action: PieceEventKind, at: Vec3) -> Option<SoundCue<'_>> {
    let cue = |sound| SoundCue::new(sound, Some(at));
    Some(match action {
        PieceEventKind::Built => return None,
        PieceEventKind::Hammered => cue(&piece.sound),
        PieceEventKind::Repaired => cue(&piece.sound).with_pitch(1.25),
        PieceEventKind::Battered => cue(&piece.sound).with_pitch(0.65),
        PieceEventKind::Salvaged => cue(&piece.break_sound).with_pitch(1.4).with_gain(0.4),
        PieceEventKind::Broke => cue(&piece.break_sound),
        PieceEventKind::Swung => cue("door"),
        PieceEventKind::Opened => cue("lid"),
        PieceEventKind::Claimed => cue("wear"),
    })
}

fn for_impact(struck: HitSurface, point: Vec3) -> SoundCue<'static> {
    let (sound, pitch) = match struck {
        // A larger plate rings lower.
        HitSurface::Plate { diameter } => ("plate", diameter.powf(-0.4)),
        HitSurface::World(SurfaceKind::Metal) => ("impact_hard", 1.5),
        HitSurface::World(SurfaceKind::Glass) => ("impact_hard", 2.2),
        HitSurface::World(SurfaceKind::Stone) => ("impact_hard", 1.0),
        HitSurface::World(SurfaceKind::Wood) => ("impact_hard", 0.55),
        HitSurface::World(SurfaceKind::Water) => ("splash", 1.3),
        HitSurface::World(SurfaceKind::Earth) => ("impact_soft", 1.0),
        HitSurface::World(SurfaceKind::Cloth) | HitSurface::Body(_) => ("impact_soft", 1.4),
    };
    SoundCue::new(sound, Some(point)).with_pitch(pitch)
}

/// Returns the thunder once its sound has come from the strike. Far thunder is fainter and deeper.
pub fn for_thunder(weather: &Weather, last_heard: &mut Option<u32>) -> Option<SoundCue<'static>> {
    /// Thunder is at full volume from this many metres.
    const REFERENCE_DISTANCE: f32 = 500.0;
    let strike = weather.lightning()?;
    let has_come = strike.age as f32 * TICK_SECONDS * SPEED_OF_SOUND >= strike.distance;
    let is_new = has_come && last_heard.replace(strike.number) != Some(strike.number);
    let nearness = REFERENCE_DISTANCE / strike.distance;
    is_new
        .then(|| SoundCue::new("thunder", None).with_gain(nearness).with_pitch(nearness.powf(0.3)))
}
