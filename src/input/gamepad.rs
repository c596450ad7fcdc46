//! Polls the system's gamepads through gilrs, and drives their rumble.

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::gamepad_assignments::{GamepadAssignments, LocalPlayerPadEvent, LocalPlayerSlots};
use super::gamepad_state::GamepadEvent;

const RUMBLE_MS: u32 = 90;
/// A trigger is pressed and released at these shares of its travel.
const TRIGGER_PRESSED: f32 = 0.25;
const TRIGGER_RELEASED: f32 = 0.15;

pub struct Gamepads {
    /// This is `None` where the system offers no gamepad support.
    devices: Option<Gilrs>,
    pub assignments: GamepadAssignments<GamepadId>,
    /// An effect stops when it is dropped, so each pad's latest is kept here.
    rumbling: Vec<(GamepadId, Effect)>,
}

impl Gamepads {
    /// Also returns a line that tells the player what was found.
    pub fn open() -> (Self, String) {
        // gilrs's default filters add a dead zone to the player's own. `next_event` does the rest
        // of their work.
        let builder = GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .set_axis_to_btn(TRIGGER_PRESSED, TRIGGER_RELEASED);
        let (devices, report) = match builder.build() {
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
        (Self { devices, assignments: GamepadAssignments::default(), rumbling: Vec::new() }, report)
    }

    /// Describes each connected pad by its USB vendor and product, since its name may contain its
    /// owner's.
    pub fn describe_connected(&mut self) -> Option<Vec<String>> {
        while self.next_event().is_some() {}
        let describe = |(_, pad): (GamepadId, gilrs::Gamepad)| {
            let vendor = pad.vendor_id().unwrap_or_default();
            let product = pad.product_id().unwrap_or_default();
            let rumble = if pad.is_ff_supported() { "rumble" } else { "no rumble" };
            format!("{vendor:04x}:{product:04x}, mapped by {:?}, {rumble}", pad.mapping_source())
        };
        Some(self.devices.as_ref()?.gamepads().map(describe).collect())
    }

    /// Some pads report their D-pad as two axes, which become four buttons here.
    fn next_event(&mut self) -> Option<gilrs::Event> {
        let devices = self.devices.as_mut()?;
        let event = devices.next_event().filter_ev(&axis_dpad_to_button, devices)?;
        devices.update(&event);
        Some(event)
    }

    /// Returns the events since the last call.
    pub fn poll(&mut self, mut capacity: LocalPlayerSlots) -> Vec<LocalPlayerPadEvent> {
        let mut events = Vec::new();
        self.assignments.retain_players(capacity.players);
        while let Some(event) = self.next_event() {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => GamepadEvent::Button(button, true),
                EventType::ButtonReleased(button, _) => GamepadEvent::Button(button, false),
                EventType::AxisChanged(axis, value, _) => GamepadEvent::Axis(axis, value),
                EventType::Disconnected => GamepadEvent::Unplugged,
                _ => continue,
            };
            self.assignments.apply(event.id, change, capacity, &mut events);
            capacity.can_add_player &=
                !events.contains(&LocalPlayerPadEvent::Joined { player: capacity.players });
        }
        events
    }

    /// Plays one short rumble on the player's pad, if it has motors. `strength` is from 0 to 1.
    pub fn rumble(&mut self, player: usize, strength: f32) {
        let Some(devices) = &mut self.devices else { return };
        let Some(pad) = self.assignments.pad_of(player) else { return };
        if strength <= 0.0 {
            return;
        }
        let length = Ticks::from_ms(RUMBLE_MS);
        let pulse = BaseEffect {
            kind: BaseEffectType::Strong { magnitude: (strength * f32::from(u16::MAX)) as u16 },
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let mut effect = EffectBuilder::new();
        let effect = effect.add_effect(pulse).repeat(Repeat::For(length)).gamepads(&[pad]);
        let effect = effect.finish(devices).ok().filter(|effect| effect.play().is_ok());
        self.rumbling.retain(|(other, _)| *other != pad);
        if let Some(effect) = effect {
            self.rumbling.push((pad, effect));
        }
    }
}
