//! What each shortcut does. Most stand for a console line, so a key can do nothing that a script cannot.

use strum::VariantArray;

use super::GameWindow;
use crate::app::session::local_player::LocalPlayer;
use crate::base::{Guid, TimeOfDay};
use crate::camera::CameraTool;
use crate::client::Client;
use crate::console::OverlayPanel;
use crate::content::{ClothingSlot, HeldItemCategory, ItemDef};
use crate::settings::{BindableAction, QualityTier, ScopeMode, TIER_KEY, WindowMode};
use crate::ui::ChatDraft;
use crate::ui::menu::{MenuPage, value_name};

/// Each with the key of its name.
const TIMES: [(TimeOfDay, &str); 4] = [
    (TimeOfDay::at(5, 50), "hud.dawn"),
    (TimeOfDay::NOON, "hud.noon"),
    (TimeOfDay::at(18, 0), "hud.dusk"),
    (TimeOfDay::at(23, 0), "hud.night"),
];

impl GameWindow {
    pub(super) fn run_line(&self, seat: usize, line: String) {
        // The receiver lives in `self`, so this cannot fail.
        self.consoles[seat].0.send(Ok(line)).ok();
    }

    pub(super) fn run_shortcut(&mut self, seat: usize, control: BindableAction) {
        let LocalPlayer { client, camera, .. } = &self.game.session.players[seat];
        let graphics = self.game.session.settings.graphics;
        let ui = &self.game.frontend.ui;
        // A gamepad has no other way to the next item, and other buttons for this.
        let view = self.game.session.players[seat].perspective(1.0, &self.game.session.settings);
        let raises_a_foundation = self.gamepads.assignments.pad_of(seat).is_none()
            && client.ghost(view.pointer).is_some_and(|it| it.is_freestanding);
        let flip =
            |command: &str, is_on: bool| format!("{command} {}", if is_on { "off" } else { "on" });
        match control {
            BindableAction::Guns => self.draw_from(seat, Some(HeldItemCategory::Guns), true),
            BindableAction::MeleeWeapons => {
                self.draw_from(seat, Some(HeldItemCategory::Melee), true)
            }
            BindableAction::Grenades => {
                self.draw_from(seat, Some(HeldItemCategory::Grenades), true)
            }
            BindableAction::Supplies => {
                self.draw_from(seat, Some(HeldItemCategory::Supplies), true)
            }
            BindableAction::Pieces => self.draw_from(seat, Some(HeldItemCategory::Pieces), true),
            BindableAction::NextItem | BindableAction::PreviousItem if raises_a_foundation => self
                .run_line(
                    seat,
                    format!("lift {}", if control == BindableAction::NextItem { -1 } else { 1 }),
                ),
            BindableAction::NextItem | BindableAction::PreviousItem
                if camera.tools().has(CameraTool::Fly) =>
            {
                self.change_flying_speed(control == BindableAction::PreviousItem)
            }
            BindableAction::NextItem | BindableAction::PreviousItem => {
                self.draw_from(seat, None, control == BindableAction::NextItem)
            }
            BindableAction::Inventory => self.set_inventory(seat, true),
            BindableAction::Drop => self.run_line(seat, "drop".to_owned()),
            BindableAction::Bayonet => {
                self.run_or_hint(seat, flip_bayonet(client), "hud.no_bayonet")
            }
            BindableAction::Holster => self.run_line(seat, "unequip".to_owned()),
            BindableAction::NextSight => self.run_or_hint(seat, next_sight(client), "hud.no_sight"),
            BindableAction::NextGlasses => {
                self.run_or_hint(seat, next_glasses(client), "hud.no_glasses")
            }
            BindableAction::NextTime if !client.player_state.is_admin => {
                self.run_or_hint(seat, None, "hud.not_allowed")
            }
            // A stray press must not cost a survivor their day.
            BindableAction::NextTime if client.space.layout.map.survival => {
                self.run_or_hint(seat, None, "hud.time_is_kept")
            }
            BindableAction::NextTime => self.next_time(seat),
            BindableAction::NextTier => {
                self.set(TIER_KEY, after(QualityTier::VARIANTS, graphics.tier))
            }
            BindableAction::NextScopeMode => {
                self.set("graphics.scope_mode", after(ScopeMode::VARIANTS, graphics.scope_mode))
            }
            BindableAction::Guide => {
                self.run_line(seat, flip("guide", ui.shows(OverlayPanel::Guide)))
            }
            BindableAction::Profiler => {
                self.run_line(seat, flip("profiler", ui.shows(OverlayPanel::Profiler)))
            }
            BindableAction::Capture => {
                self.run_line(seat, flip("capture", ui.profiler.captured_frames.is_some()))
            }
            BindableAction::Freeze if ui.shows(OverlayPanel::Profiler) => {
                self.run_line(seat, flip("freeze", ui.profiler.is_frozen))
            }
            BindableAction::NextView | BindableAction::PreviousView => {
                self.step_view(control == BindableAction::NextView)
            }
            BindableAction::Console => {
                self.game.session.players[0].controls.release_devices();
                self.game.frontend.ui.console.set_open(true);
            }
            BindableAction::Chat if seat == 0 => {
                self.game.session.players[0].controls.release_devices();
                self.game.frontend.ui.chat_draft = Some(ChatDraft::default());
            }
            BindableAction::Map if client.player_state.standing.is_some() => {
                self.open_menu(seat, MenuPage::Loadout)
            }
            BindableAction::Map => self.open_menu(seat, MenuPage::Map),
            BindableAction::Crafting => self.open_menu(seat, MenuPage::Crafting(0)),
            BindableAction::Skills => self.open_menu(seat, MenuPage::Skills),
            BindableAction::Fullscreen => self.flip_fullscreen(),
            BindableAction::Screenshot => self.screenshot(),
            _ => CameraTool::from_control(control)
                .into_iter()
                .for_each(|tool| self.flip_tool(seat, tool)),
        }
    }

    /// Goes round what is in `pouch`, or else round the whole belt.
    fn draw_from(&mut self, seat: usize, pouch: Option<HeldItemCategory>, forward: bool) {
        let Client { kit, content, .. } = &self.game.session.players[seat].client;
        let mut belt = kit.hotbar(content);
        belt.retain(|(it, _)| pouch.is_none_or(|pouch| pouch == *it));
        if !forward {
            belt.reverse();
        }
        let held =
            belt.iter().position(|(_, item)| Some(item.guid) == kit.held().map(|it| it.guid));
        let next = held.and_then(|place| belt.get(place + 1)).or(belt.first());
        let hint = match pouch {
            Some(HeldItemCategory::Guns) => "hud.no_gun",
            Some(HeldItemCategory::Melee) => "hud.no_melee",
            Some(HeldItemCategory::Grenades) => "hud.no_grenade",
            Some(HeldItemCategory::Supplies) => "hud.no_supplies",
            Some(HeldItemCategory::Pieces) => "hud.no_pieces",
            None => "hud.none_carried",
        };
        self.run_or_hint(seat, next.map(|(_, item)| format!("equip {}", item.id)), hint);
    }

    pub(super) fn tell(&mut self, seat: usize, text: &str) {
        self.game.frontend.ui.announce(seat, text, self.game.session.players[seat].seconds(0.0));
    }

    pub(super) fn set(&mut self, key: &str, value: impl ToString) {
        let language = &self.game.frontend.ui.language;
        let value = value.to_string();
        let text = format!(
            "{}: {}",
            language.text(&format!("{key}.name")),
            value_name(key, &value, language)
        );
        self.run_line(0, format!("set {key} {value}"));
        self.tell(0, &text);
    }

    fn run_or_hint(&mut self, seat: usize, line: Option<String>, hint: &str) {
        match line {
            Some(line) => self.run_line(seat, line),
            None => self.tell(seat, &self.game.frontend.ui.language.format(hint, &[])),
        }
    }

    fn next_time(&mut self, seat: usize) {
        let now = self.game.session.client().time();
        let (time, name) = TIMES.into_iter().find(|(time, _)| *time > now).unwrap_or(TIMES[0]);
        self.run_line(seat, format!("time {time}"));
        self.tell(seat, &format!("{}, {time}", self.game.frontend.ui.language.text(name)));
    }

    /// A stray press must not recolour a game, so it acts only with the overlay up or a view in use.
    fn step_view(&mut self, forward: bool) {
        let ui = &mut self.game.frontend.ui;
        let (views, shown) = ui.profiler.views();
        if ui.shows(OverlayPanel::Profiler) || shown != 0 {
            let next = (shown + if forward { 1 } else { views.len() - 1 }) % views.len();
            ui.profiler.set_view(&views[next]).ok();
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
        let path = self.launch.timestamped_path("screenshots").with_extension("png");
        let stage = &mut self.game.frontend;
        let text = match stage.screenshot(&path, &self.game.session) {
            Ok(()) => stage.ui.language.format("hud.saved", &[("path", &path.display())]),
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
    let current = client.kit.wardrobe.worn(ClothingSlot::Glasses).map(|item| item.guid);
    let are_glasses = |item: &ItemDef| {
        item.garment.as_ref().is_some_and(|garment| garment.slot == ClothingSlot::Glasses)
    };
    match next(&owned(client, are_glasses), current) {
        Some(glasses) if Some(glasses.guid) > current => Some(format!("wear {}", glasses.id)),
        _ => current.map(|_| "unwear glasses".to_owned()),
    }
}
