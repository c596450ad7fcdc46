//! What each shortcut does. Most stand for a console line, so a key can do nothing that a script cannot.

use strum::VariantArray;

use super::Playing;
use crate::app::seat::Seat;
use crate::base::{Guid, TimeOfDay};
use crate::camera::Tool;
use crate::client::Client;
use crate::console::Panel;
use crate::content::{ItemDef, Pouch, Slot};
use crate::settings::{Control, ScopeMode, TIER_KEY, Tier, WindowMode};
use crate::ui::Draft;
use crate::ui::menu::{Page, value_name};

/// Each with the key of its name.
const TIMES: [(TimeOfDay, &str); 4] = [
    (TimeOfDay::at(5, 50), "hud.dawn"),
    (TimeOfDay::NOON, "hud.noon"),
    (TimeOfDay::at(18, 0), "hud.dusk"),
    (TimeOfDay::at(23, 0), "hud.night"),
];

impl Playing {
    pub(super) fn run_line(&self, seat: usize, line: String) {
        // The receiver lives in `self`, so this cannot fail.
        self.consoles[seat].0.send(Ok(line)).ok();
    }

    pub(super) fn run_shortcut(&mut self, seat: usize, control: Control) {
        let Seat { client, camera, .. } = &self.game.session.seats[seat];
        let graphics = self.game.session.settings.graphics;
        let ui = &self.game.stage.ui;
        // A gamepad has no other way to the next item, and other buttons for this.
        let view = self.game.session.seats[seat].perspective(1.0, &self.game.session.settings);
        let raises_a_foundation = self.gamepads.couch.pad_of(seat).is_none()
            && client.ghost(view.pointer).is_some_and(|it| it.stands_free);
        let flip =
            |command: &str, is_on: bool| format!("{command} {}", if is_on { "off" } else { "on" });
        match control {
            Control::Guns => self.draw_from(seat, Some(Pouch::Guns), true),
            Control::MeleeWeapons => self.draw_from(seat, Some(Pouch::Melee), true),
            Control::Grenades => self.draw_from(seat, Some(Pouch::Grenades), true),
            Control::Supplies => self.draw_from(seat, Some(Pouch::Supplies), true),
            Control::Pieces => self.draw_from(seat, Some(Pouch::Pieces), true),
            Control::NextItem | Control::PreviousItem if raises_a_foundation => self.run_line(
                seat,
                format!("lift {}", if control == Control::NextItem { -1 } else { 1 }),
            ),
            Control::NextItem | Control::PreviousItem if camera.tools().has(Tool::Fly) => {
                self.change_flying_speed(control == Control::PreviousItem)
            }
            Control::NextItem | Control::PreviousItem => {
                self.draw_from(seat, None, control == Control::NextItem)
            }
            Control::Inventory => self.set_inventory(seat, true),
            Control::Drop => self.run_line(seat, "drop".to_owned()),
            Control::Bayonet => self.run_or_hint(seat, flip_bayonet(client), "hud.no_bayonet"),
            Control::Holster => self.run_line(seat, "unequip".to_owned()),
            Control::NextSight => self.run_or_hint(seat, next_sight(client), "hud.no_sight"),
            Control::NextGlasses => self.run_or_hint(seat, next_glasses(client), "hud.no_glasses"),
            Control::NextTime if !client.own.is_admin => {
                self.run_or_hint(seat, None, "hud.not_allowed")
            }
            // A stray press must not cost a survivor their day.
            Control::NextTime if client.space.layout.map.survival => {
                self.run_or_hint(seat, None, "hud.time_is_kept")
            }
            Control::NextTime => self.next_time(seat),
            Control::NextTier => self.set(TIER_KEY, after(Tier::VARIANTS, graphics.tier)),
            Control::NextScopeMode => {
                self.set("graphics.scope_mode", after(ScopeMode::VARIANTS, graphics.scope_mode))
            }
            Control::Guide => self.run_line(seat, flip("guide", ui.shows(Panel::Guide))),
            Control::Profiler => self.run_line(seat, flip("profiler", ui.shows(Panel::Profiler))),
            Control::Capture => {
                self.run_line(seat, flip("capture", ui.profiler.captured.is_some()))
            }
            Control::Freeze if ui.shows(Panel::Profiler) => {
                self.run_line(seat, flip("freeze", ui.profiler.is_frozen))
            }
            Control::NextView | Control::PreviousView => {
                self.step_view(control == Control::NextView)
            }
            Control::Console => {
                self.game.session.seats[0].controls.release_devices();
                self.game.stage.ui.console.set_open(true);
            }
            Control::Chat if seat == 0 => {
                self.game.session.seats[0].controls.release_devices();
                self.game.stage.ui.draft = Some(Draft::default());
            }
            Control::Map if client.own.standing.is_some() => self.open_menu(seat, Page::Loadout),
            Control::Map => self.open_menu(seat, Page::Map),
            Control::Crafting => self.open_menu(seat, Page::Crafting(0)),
            Control::Skills => self.open_menu(seat, Page::Skills),
            Control::Fullscreen => self.flip_fullscreen(),
            Control::Screenshot => self.screenshot(),
            _ => Tool::of(control).into_iter().for_each(|tool| self.flip_tool(seat, tool)),
        }
    }

    /// Goes round what is in `pouch`, or else round the whole belt.
    fn draw_from(&mut self, seat: usize, pouch: Option<Pouch>, forward: bool) {
        let Client { kit, content, .. } = &self.game.session.seats[seat].client;
        let mut belt = kit.belt(content);
        belt.retain(|(it, _)| pouch.is_none_or(|pouch| pouch == *it));
        if !forward {
            belt.reverse();
        }
        let held =
            belt.iter().position(|(_, item)| Some(item.guid) == kit.held().map(|it| it.guid));
        let next = held.and_then(|place| belt.get(place + 1)).or(belt.first());
        let hint = match pouch {
            Some(Pouch::Guns) => "hud.no_gun",
            Some(Pouch::Melee) => "hud.no_melee",
            Some(Pouch::Grenades) => "hud.no_grenade",
            Some(Pouch::Supplies) => "hud.no_supplies",
            Some(Pouch::Pieces) => "hud.no_pieces",
            None => "hud.none_carried",
        };
        self.run_or_hint(seat, next.map(|(_, item)| format!("equip {}", item.id)), hint);
    }

    pub(super) fn tell(&mut self, seat: usize, text: &str) {
        self.game.stage.ui.announce(seat, text, self.game.session.seats[seat].seconds(0.0));
    }

    pub(super) fn set(&mut self, key: &str, value: impl ToString) {
        let language = &self.game.stage.ui.language;
        let value = value.to_string();
        let text = format!(
            "{}: {}",
            language.say(&format!("{key}.name")),
            value_name(key, &value, language)
        );
        self.run_line(0, format!("set {key} {value}"));
        self.tell(0, &text);
    }

    fn run_or_hint(&mut self, seat: usize, line: Option<String>, hint: &str) {
        match line {
            Some(line) => self.run_line(seat, line),
            None => self.tell(seat, &self.game.stage.ui.language.fill(hint, &[])),
        }
    }

    fn next_time(&mut self, seat: usize) {
        let now = self.game.session.client().time();
        let (time, name) = TIMES.into_iter().find(|(time, _)| *time > now).unwrap_or(TIMES[0]);
        self.run_line(seat, format!("time {time}"));
        self.tell(seat, &format!("{}, {time}", self.game.stage.ui.language.say(name)));
    }

    /// A stray press must not recolour a game, so it acts only with the overlay up or a view in use.
    fn step_view(&mut self, forward: bool) {
        let ui = &mut self.game.stage.ui;
        let (views, shown) = ui.profiler.views();
        if ui.shows(Panel::Profiler) || shown != 0 {
            let next = (shown + if forward { 1 } else { views.len() - 1 }) % views.len();
            ui.profiler.view(&views[next]).ok();
        }
    }

    /// The same key undoes it, so it needs no confirming.
    fn flip_fullscreen(&mut self) {
        let mode = &mut self.game.session.settings.display.output.mode;
        *mode = if *mode == WindowMode::Windowed {
            WindowMode::Borderless
        } else {
            WindowMode::Windowed
        };
        self.save("display.window_mode");
    }

    fn screenshot(&mut self) {
        let path = self.launch.new_file("screenshots").with_extension("png");
        let stage = &mut self.game.stage;
        let text = match stage.screenshot(&path, &self.game.session) {
            Ok(()) => stage.ui.language.fill("hud.saved", &[("path", &path.display())]),
            Err(error) => format!("{error:#}"),
        };
        self.tell(0, &text);
    }
}

fn after<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    all.iter().cycle().skip_while(|it| **it != current).nth(1).copied().unwrap_or(current)
}

fn flip_bayonet(client: &Client) -> Option<String> {
    let gun = client.pawn().gun(&client.content)?;
    match client.pawn().in_hand.attachments().bayonet {
        Some(_) => Some("detach bayonet".to_owned()),
        None => Some(format!(
            "attach {}",
            owned(client, |it| gun.bayonets.contains(&it.id)).first()?.id
        )),
    }
}

/// The kinds of item in the inventory that `fit`, in the order that they were got.
fn owned(client: &Client, fit: impl Fn(&ItemDef) -> bool) -> Vec<&ItemDef> {
    client
        .kit
        .inventory
        .items()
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
    let gun = client.pawn().gun(&client.content)?;
    let current = client.pawn().in_hand.attachments().sight;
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
