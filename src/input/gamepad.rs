//! The system's gamepads.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{EventType, GamepadId, Gilrs};

use super::couch::{Couch, PadNews, Seating};
use super::pad::PadEvent;

const RUMBLE_MS: u32 = 90;

pub struct Gamepads {
    /// `None` where the system offers no gamepad support.
    devices: Option<Gilrs>,
    pub couch: Couch<GamepadId>,
    /// Each stops when it is dropped.
    rumbling: Vec<(GamepadId, Effect)>,
}

impl Gamepads {
    /// Also returns a line for the player about what was found.
    pub fn open() -> (Self, String) {
        let (devices, report) = match Gilrs::new() {
            Ok(devices) => {
                let report = match devices.gamepads().next() {
                    Some((_, pad)) => format!("gamepad: {}", pad.name()),
                    None => "no gamepad found; plug one in at any time".to_owned(),
                };
                (Some(devices), report)
            }
            Err(error) => {
                (None, format!("no gamepad support ({error}); keyboard and mouse still work"))
            }
        };
        (Self { devices, couch: Couch::default(), rumbling: Vec::new() }, report)
    }

    /// What has happened since the last call.
    pub fn poll(&mut self, mut seating: Seating) -> Vec<PadNews> {
        let mut news = Vec::new();
        self.couch.keep_seats(seating.seats);
        while let Some(event) = self.devices.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => PadEvent::Button(button, true),
                EventType::ButtonReleased(button, _) => PadEvent::Button(button, false),
                EventType::AxisChanged(axis, value, _) => PadEvent::Axis(axis, value),
                EventType::Disconnected => PadEvent::Unplugged,
                _ => continue,
            };
            self.couch.apply(event.id, change, seating, &mut news);
            seating.can_grow &= !news.contains(&PadNews::Joins { seat: seating.seats });
        }
        news
    }

    /// One short jolt, from 0 to 1, if the player in `seat` is using a pad that has motors.
    pub fn rumble(&mut self, seat: usize, strength: f32) {
        let pad = self.couch.pad_of(seat).filter(|_| strength > 0.0);
        let Some((devices, pad)) = self.devices.as_mut().zip(pad) else { return };
        let length = Ticks::from_ms(RUMBLE_MS);
        let jolt = BaseEffect {
            kind: BaseEffectType::Strong { magnitude: (strength * f32::from(u16::MAX)) as u16 },
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let mut effect = EffectBuilder::new();
        let effect = effect.add_effect(jolt).repeat(Repeat::For(length)).gamepads(&[pad]);
        let effect = effect.finish(devices).ok().filter(|effect| effect.play().is_ok());
        self.rumbling.retain(|(other, _)| *other != pad);
        self.rumbling.extend(effect.map(|effect| (pad, effect)));
    }
}
