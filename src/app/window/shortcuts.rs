//! What each shortcut does. Most stand for a console line, so a key can do nothing that a script cannot.

use std::time::{SystemTime, UNIX_EPOCH};

use strum::VariantArray;
use winit::window::Fullscreen;

use super::Playing;
use crate::base::{Guid, TimeOfDay};
use crate::client::Client;
use crate::console::Panel;
use crate::content::{ItemDef, Slot};
use crate::input::bindings::Shortcut;
use crate::settings::{ScopeMode, Tier};
use crate::sim::Mode;

const TIMES: [(TimeOfDay, &str); 4] = [
    (TimeOfDay::at(5, 50), "Dawn"),
    (TimeOfDay::NOON, "Noon"),
    (TimeOfDay::at(18, 0), "Dusk"),
    (TimeOfDay::at(23, 0), "Night"),
];

impl Playing {
    pub(super) fn run_line(&self, line: String) {
        // The receiver lives in `self`, so this cannot fail.
        self.console_lines.send(Ok(line)).ok();
    }

    pub(super) fn run_shortcut(&mut self, shortcut: Shortcut) {
        let (client, graphics) = (&self.game.session.client, self.game.session.settings.graphics);
        match shortcut {
            Shortcut::Gun(index) => {
                self.run_or_hint(equip(owned(client, is_gun).get(index).copied()), "gun")
            }
            Shortcut::NextGun => {
                let held = client.kit.held().map(|item| item.guid);
                self.run_or_hint(equip(next(&owned(client, is_gun), held)), "gun");
            }
            Shortcut::Holster => self.run_line("unequip".to_owned()),
            Shortcut::NextSight => self.run_or_hint(next_sight(client), "sight"),
            Shortcut::NextGlasses => self.run_or_hint(next_glasses(client), "glasses"),
            Shortcut::NextTime => {
                let (time, name) =
                    TIMES.into_iter().find(|(time, _)| *time > client.time()).unwrap_or(TIMES[0]);
                self.run_and_tell(format!("time {time}"), &format!("{name}, {time}"));
            }
            Shortcut::NextMode => self
                .run_line(format!("mode {}", after(&[Mode::Range, Mode::Survival], client.mode))),
            Shortcut::NextTier => {
                let tier = after(Tier::VARIANTS, graphics.tier);
                self.run_and_tell(format!("set graphics.tier {tier}"), &format!("Quality: {tier}"));
            }
            Shortcut::NextScopeMode => {
                let mode = after(ScopeMode::VARIANTS, graphics.scope_mode);
                self.run_and_tell(
                    format!("set graphics.scope_mode {mode}"),
                    &format!("Scope mode: {mode}"),
                );
            }
            Shortcut::Guide => self.toggle(Panel::Guide),
            Shortcut::Profiler => self.toggle(Panel::Profiler),
            Shortcut::Console => {
                self.game.session.controls.release_devices();
                self.game.stage.ui.console.set_open(true);
            }
            Shortcut::FreeCursor => self.pointer.free(),
            Shortcut::Fullscreen => {
                self.window.set_fullscreen(
                    self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                );
            }
            Shortcut::Screenshot => self.screenshot(),
        }
    }

    fn toggle(&mut self, panel: Panel) {
        let ui = &mut self.game.stage.ui;
        ui.show(panel, !ui.shows(panel));
    }

    fn tell(&mut self, text: &str) {
        self.game.stage.ui.announce(text, self.game.session.seconds(0.0));
    }

    fn run_and_tell(&mut self, line: String, text: &str) {
        self.run_line(line);
        self.tell(text);
    }

    fn run_or_hint(&mut self, line: Option<String>, what: &str) {
        match line {
            Some(line) => self.run_line(line),
            None => self.tell(&format!("No {what} to change to: look on the rack")),
        }
    }

    fn screenshot(&mut self) {
        let milliseconds =
            SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let path = self
            .launch
            .data_dir
            .clone()
            .unwrap_or_default()
            .join(format!("screenshots/{milliseconds}.png"));
        match self.game.stage.screenshot(&path, &self.game.session) {
            Ok(()) => self.tell(&format!("Saved {}", path.display())),
            Err(error) => self.tell(&format!("{error:#}")),
        }
    }
}

fn after<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    all.iter().cycle().skip_while(|it| **it != current).nth(1).copied().unwrap_or(current)
}

fn is_gun(item: &ItemDef) -> bool {
    item.gun.is_some()
}

fn equip(gun: Option<&ItemDef>) -> Option<String> {
    gun.map(|gun| format!("equip {}", gun.id))
}

/// The kinds of item in the inventory that `fit`, in the order that they were got.
fn owned(client: &Client, fit: impl Fn(&ItemDef) -> bool) -> Vec<&ItemDef> {
    client
        .kit
        .inventory
        .items()
        .iter()
        .filter_map(|item| client.content.item(item.guid))
        .filter(|item| fit(item))
        .collect()
}

/// The one after `current` in a fixed order, going round.
fn next<'a>(items: &[&'a ItemDef], current: Option<Guid>) -> Option<&'a ItemDef> {
    let others = items.iter().copied().filter(|item| Some(item.guid) != current);
    others.min_by_key(|item| (Some(item.guid) < current, item.guid))
}

/// Goes through the sights that fit, and then the bare gun.
fn next_sight(client: &Client) -> Option<String> {
    let (gun, current) = (client.pawn().gun(&client.content)?, client.pawn().weapon?.sight);
    match next(&owned(client, |item| gun.sights.contains(&item.id)), current) {
        Some(sight) if Some(sight.guid) > current => Some(format!("attach {}", sight.id)),
        _ => current.map(|_| "detach".to_owned()),
    }
}

/// Goes through the glasses, and then bare eyes.
fn next_glasses(client: &Client) -> Option<String> {
    let current = client.kit.wardrobe.worn(Slot::Glasses).map(|item| item.guid);
    let are_glasses =
        |item: &ItemDef| item.garment.as_ref().is_some_and(|garment| garment.slot == Slot::Glasses);
    match next(&owned(client, are_glasses), current) {
        Some(glasses) if Some(glasses.guid) > current => Some(format!("wear {}", glasses.id)),
        _ => current.map(|_| "unwear glasses".to_owned()),
    }
}
