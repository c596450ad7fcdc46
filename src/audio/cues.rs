//! Which sound each event makes.

use glam::Vec3;

use super::steps;
use super::voice::Bus;
use crate::base::{Guid, PlayerId, heading};
use crate::client::Client;
use crate::content::{Buildable, Content, FireMode, Surface, Usage, VisionKind};
use crate::sim::{Cause, Event, Motoring, Move, Overheard, Run, Standing, Struck, Work};

/// Metres a second at which a bounce or a plunge is at its loudest.
const HARD_BOUNCE: f32 = 12.0;
const HARD_PLUNGE: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue<'a> {
    pub sound: &'a str,
    pub bus: Bus,
    /// `None` is on the listener's own body.
    pub position: Option<Vec3>,
    pub gain: f32,
    pub pitch: f32,
    /// The player whose hands make it.
    pub hands: Option<PlayerId>,
    /// It is one of a quick series, which must be even more than it must be prompt.
    pub keeps_time: bool,
}

impl<'a> Cue<'a> {
    pub fn new(sound: &'a str, position: Option<Vec3>) -> Self {
        Self {
            sound,
            bus: Bus::Effects,
            position,
            gain: 1.0,
            pitch: 1.0,
            hands: None,
            keeps_time: false,
        }
    }

    /// Of the interface, which is nowhere in the world.
    pub fn chime(sound: &'a str) -> Self {
        Self { bus: Bus::Interface, ..Self::new(sound, None) }
    }

    #[must_use]
    pub fn pitched(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    #[must_use]
    pub fn at_gain(self, gain: f32) -> Self {
        Self { gain: gain.min(1.0), ..self }
    }
}

/// What is heard in the world.
pub fn of<'a>(event: &Event, client: &'a Client) -> Option<Cue<'a>> {
    let content = &*client.content;
    let by = event.by();
    let doer = || client.bystanders(1.0).find(|(id, _)| *id == by).map(|(_, other)| other.eye());
    // Wardrobes and deaths are told to everyone, however far off.
    if event.place().is_none() && by != client.id() && doer().is_none() {
        return None;
    }
    let body = |sound: &'a str| Cue::new(sound, doer());
    let hands = |sound: &'a str| Cue { hands: Some(by), ..body(sound) };
    Some(match *event {
        Event::Fired { gun, from, .. } => {
            let turret = turret_sound(by, client);
            let gun = content.gun(gun);
            let sound = turret.or(gun.map(|it| it.sound.as_str()))?;
            let is_automatic =
                turret.is_some() || gun.is_some_and(|it| it.fire_modes != [FireMode::Semi]);
            Cue { keeps_time: is_automatic, ..Cue::new(sound, (by != client.id()).then_some(from)) }
        }
        Event::Hit { hit, .. } => impact(hit.struck, hit.point),
        Event::Exploded { at, .. } => Cue::new("explosion", Some(at)),
        Event::Bounced { at, speed, .. } => {
            Cue::new("bounce", Some(at)).at_gain(speed / HARD_BOUNCE)
        }
        Event::Plunged { at, speed, .. } => {
            Cue::new("plunge", Some(at)).at_gain(0.2 + speed / HARD_PLUNGE)
        }
        Event::Worked { at, kind, work, .. } => worked(content.buildable(kind)?, work, at)?,
        Event::BeganReload { gun, .. } => hands(&content.gun(gun)?.reload_sound),
        // One stroke of a saw rings on into the next.
        Event::Gestured { kind: Move::Saw, with, .. } => body(gesture(Move::Saw, with, content)),
        Event::Gestured { kind, with, .. } => hands(gesture(kind, with, content)),
        Event::Clicked { .. } | Event::Refused { .. } => body("click"),
        Event::ChangedMode { .. } => body("click").pitched(1.3),
        Event::Handled { .. } => hands("handle"),
        Event::Took { .. }
        | Event::Dropped { .. }
        | Event::Spilled { .. }
        | Event::Respawned { .. } => body("wear"),
        Event::Dressed { garment, is_heard: true, .. } => body(&content.garment(garment)?.sound),
        Event::Switched { glasses, on, .. } => match content.item(glasses)?.vision()?.kind {
            VisionKind::Headlamp => body("click"),
            _ => body("beep").pitched(if on { 1.0 } else { 0.7 }),
        },
        Event::Hurt { harm, .. } => body(match harm.cause {
            Cause::Fall => "bone",
            Cause::Want => "stomach",
            _ => "hurt",
        }),
        Event::Harvested { prop, at, is_felled, .. } => {
            let resource = content.resources.of(client.space.layout.prop(prop)?.0)?;
            Cue::new(if is_felled { &resource.end_sound } else { &resource.sound }, Some(at))
        }
        Event::Motored { at, what, .. } => match what {
            Motoring::Door => Cue::new("vehicle_door", Some(at)),
            Motoring::Horn => Cue::new("klaxon", Some(at)),
            Motoring::Refuelled => Cue::new("refuel", Some(at)),
            Motoring::Crash(speed) => Cue::new("crash", Some(at)).at_gain(speed / HARD_BOUNCE),
        },
        Event::Heard { at, sound } => overheard(sound, at, client)?,
        Event::Crafted { .. } => body("craft"),
        Event::Sipped { .. } => hands("drink"),
        Event::Hunted { bearing, .. } => Cue::new(
            "horn",
            Some(client.pawn().motion.eye() + heading(bearing) * Vec3::new(0.0, 8.0, -20.0)),
        ),
        Event::Died { .. } => hands("death"),
        Event::Dressed { .. }
        | Event::Frayed { .. }
        | Event::Toggled { .. }
        | Event::Flew { .. }
        | Event::Felled { .. }
        | Event::Gathered { .. }
        | Event::Earned { .. }
        | Event::Learned { .. }
        | Event::Forgot { .. }
        | Event::Reached { .. }
        | Event::ChangedPerspective { .. } => {
            return None;
        }
    })
}

fn overheard(sound: Overheard, at: Vec3, client: &Client) -> Option<Cue<'_>> {
    let content = &*client.content;
    let cue = |sound| Cue::new(sound, Some(at));
    Some(match sound {
        Overheard::Shot(gun) => cue(&content.gun(gun)?.sound),
        Overheard::Reload(gun) => cue(&content.gun(gun)?.reload_sound),
        Overheard::Gesture(kind, with) => cue(gesture(kind, with, content)),
        Overheard::Work(kind, work) => worked(content.buildable(kind)?, work, at)?,
        Overheard::Step { speed } => steps::unseen(at, speed.into(), client),
        Overheard::Blast => cue("explosion"),
        Overheard::Cry => cue("hurt"),
        Overheard::Plunge => cue("plunge"),
        Overheard::Bounce => cue("bounce").at_gain(0.5),
        Overheard::Rustle => cue("handle"),
    })
}

/// A checkpoint, the boss's roars and a quake's rumble. `before` is the run a tick ago.
pub fn of_a_course(client: &Client, quake: f32, before: &mut Run) -> Option<Cue<'static>> {
    let run = client.pawn().run?;
    let before = std::mem::replace(before, run);
    let every = |ticks: u32| client.tick.0.is_multiple_of(ticks);
    Some(match run.scroll {
        _ if run.checkpoint > before.checkpoint => {
            Cue::chime(if run.is_finished { "whistle" } else { "goal" })
        }
        Some(_) if before.scroll.is_none() || every(240) => Cue::new("bellow", None).pitched(0.55),
        Some(_) if every(48) => Cue::new("timber", None).pitched(0.7).at_gain(0.3),
        _ if quake > 0.0 && every(25) => Cue::new("crumble", None).pitched(0.5).at_gain(quake),
        _ => return None,
    })
}

fn turret_sound(by: PlayerId, client: &Client) -> Option<&str> {
    let own = client.pawn().ride.filter(|_| by == client.id()).map(|it| it.seat);
    let seat = own.or_else(|| client.bystanders(1.0).find(|it| it.0 == by)?.1.seat)?;
    Some(&client.content.vehicle(client.vehicle(seat.vehicle, 1.0)?.kind)?.turret.as_ref()?.sound)
}

/// What tells the listener at once that they hit, however long the sound of it takes to come back.
pub fn confirmation(event: &Event, listener: PlayerId) -> Option<Cue<'static>> {
    let sound = match event {
        Event::Hit { hit, .. } if matches!(hit.struck, Struck::Body(_)) => "hit_mark",
        Event::Felled { .. } => "felled",
        Event::Learned { .. } => "learn",
        Event::Reached { .. } => "goal",
        Event::ChangedPerspective { .. } | Event::Toggled { .. } => "menu_move",
        _ => return None,
    };
    (event.by() == listener).then(|| Cue::chime(sound))
}

/// The whistle at each end of a match, and the chirp of a line of chat. Once a tick.
pub fn of_the_match(client: &Client, was_over: &mut bool) -> Option<&'static str> {
    let is_over = client.own.standing.is_some_and(Standing::is_over);
    let has_chat = client.chat.back().is_some_and(|(at, ..)| *at == client.tick);
    match std::mem::replace(was_over, is_over) != is_over {
        true => Some("whistle"),
        false => has_chat.then_some("chat"),
    }
}

fn gesture(kind: Move, with: Option<Guid>, content: &Content) -> &str {
    match (kind, with.and_then(|guid| content.usage(guid))) {
        (Move::Throw, _) => "throw",
        (Move::Eat | Move::Drink | Move::Apply | Move::Tend, Some(Usage::Consumable(it))) => {
            &it.sound
        }
        (_, Some(Usage::Melee(melee))) => &melee.sound,
        _ => "swish",
    }
}

fn worked(piece: &Buildable, work: Work, at: Vec3) -> Option<Cue<'_>> {
    let cue = |sound| Cue::new(sound, Some(at));
    Some(match work {
        Work::Built => return None,
        Work::Hammered => cue(&piece.sound),
        Work::Repaired => cue(&piece.sound).pitched(1.25),
        Work::Battered => cue(&piece.sound).pitched(0.65),
        Work::Salvaged => cue(&piece.break_sound).pitched(1.4).at_gain(0.4),
        Work::Broke => cue(&piece.break_sound),
        Work::Swung => cue("door"),
        Work::Opened => cue("lid"),
        Work::Claimed => cue("wear"),
    })
}

fn impact(struck: Struck, point: Vec3) -> Cue<'static> {
    let (sound, pitch) = match struck {
        // A larger plate rings lower.
        Struck::Plate { diameter } => ("plate", diameter.powf(-0.4)),
        Struck::World(Surface::Metal) => ("impact_hard", 1.5),
        Struck::World(Surface::Stone) => ("impact_hard", 1.0),
        Struck::World(Surface::Wood) => ("impact_hard", 0.55),
        Struck::World(Surface::Water) => ("splash", 1.3),
        Struck::World(Surface::Earth) => ("impact_soft", 1.0),
        Struck::World(Surface::Cloth) | Struck::Body(_) => ("impact_soft", 1.4),
    };
    Cue::new(sound, Some(point)).pitched(pitch)
}
