//! One local player's HUD, and its state between frames.

use egui::{Align2, Rect};

use super::damage_overlay::DamageOverlay;
use super::feedback::HudFeedback;
use super::guide::TutorialGuide;
use super::hud::{self, HudHotbar};
use super::inventory::InventoryScreen;
use super::multiplayer::{self, KillFeed};
use super::theme::{ACCENT, UiPen};
use super::{reticle, spectator};
use crate::camera::{CameraMode, CameraTool};
use crate::content::StringTable;
use crate::scene::FrameContext;
use crate::sim::{GameEvent, MatchState, PieceEventKind};

/// One local player's part of the screen.
pub struct HudViewport<'a> {
    pub context: FrameContext<'a>,
    /// The area is in pixels.
    pub area: Rect,
    pub wants_scoreboard: bool,
    pub wants_range_card: bool,
}

/// The parts of the HUD that may be drawn this frame.
#[derive(Clone, Copy)]
pub(super) struct HudVisibility {
    /// Neither the profiler nor the console covers the top corners.
    pub corners_free: bool,
    pub shows_hud: bool,
    pub shows_guide: bool,
}

#[derive(Default)]
pub struct PlayerHud {
    pub needs_gamepad: bool,
    pub inventory: InventoryScreen,
    pub(super) feedback: HudFeedback,
    guide: TutorialGuide,
    hotbar: HudHotbar,
    damage: DamageOverlay,
    kill_feed: KillFeed,
}

impl PlayerHud {
    /// Call this once a tick, with that tick's events.
    pub(super) fn on_events(
        &mut self,
        events: &[GameEvent],
        context: &FrameContext,
        language: &StringTable,
        shows_profiler: bool,
    ) {
        for event in events {
            self.kill_feed.on_event(event, context, language);
        }
        for event in events.iter().filter(|event| event.by() == context.client.id()) {
            self.feedback.on_event(event, context, language);
            self.guide.on_event(event);
            self.damage.on_event(event, context.seconds);
            match event {
                GameEvent::Died { .. } => self.inventory.set_open(false, context.client),
                GameEvent::Searched { .. }
                | GameEvent::PieceChanged { action: PieceEventKind::Opened, .. } => {
                    self.inventory.set_open(true, context.client)
                }
                GameEvent::ChangedHeldItem { .. } | GameEvent::PickedUp { .. } => {
                    self.hotbar.shown_at = Some(context.seconds)
                }
                _ => {}
            }
        }
        self.feedback.update(context, language);
        self.guide.update(context, shows_profiler);
    }

    pub(super) fn draw(&self, pen: &UiPen, viewport: &HudViewport, visibility: HudVisibility) {
        let HudViewport { context, wants_scoreboard, .. } = viewport;
        let client = context.client;
        let view = &context.camera;
        let shows_scores =
            *wants_scoreboard || client.match_state().is_some_and(MatchState::is_over);
        spectator::draw_stats(pen, context);
        match view.mode {
            CameraMode::First | CameraMode::Third | CameraMode::Vehicle => {
                self.draw_aiming_view(pen, viewport, visibility)
            }
            CameraMode::Side => hud::course::draw(pen, context).unwrap_or_default(),
            CameraMode::Death if shows_scores => {}
            CameraMode::Death => self.damage.draw_death(pen, context),
            // A flythrough has no HUD.
            CameraMode::Free if !view.tools.detaches_camera() => return,
            CameraMode::Free => {
                if visibility.corners_free {
                    spectator::draw_tools(pen, context);
                }
                if view.pointer.in_workzone {
                    pen.painter.circle_filled(pen.screen.center(), 2.0, ACCENT);
                    hud::building::draw(pen, context);
                }
            }
        }
        self.feedback.draw(pen, context.seconds);
        multiplayer::draw_match_bar(pen, client);
        if visibility.corners_free {
            self.kill_feed.draw(pen, context.seconds);
        }
        if shows_scores {
            multiplayer::draw_scoreboard(pen, client);
        } else if visibility.corners_free && view.mode != CameraMode::Free {
            multiplayer::draw_match_hints(pen, client);
        }
    }

    fn draw_aiming_view(&self, pen: &UiPen, viewport: &HudViewport, visibility: HudVisibility) {
        let context = &viewport.context;
        let view = &context.camera;
        if !view.tools.has(CameraTool::Stats) {
            multiplayer::draw_name_tags(pen, context);
        }
        self.damage.draw(pen, context);
        reticle::draw(pen, context);
        hud::place_marks::draw(pen, context);
        hud::draw(pen, context);
        hud::sight::draw(pen, context);
        hud::story::draw(pen, context.client);
        if viewport.wants_range_card {
            hud::range_card::draw(pen, context);
        }
        if visibility.corners_free {
            hud::trials::draw(pen, context);
        }
        let pawn = context.client.pawn();
        let Some(pen) = pen.faded_if_visible(1.0 - view.optics.aim_alpha) else { return };
        if pawn.ride.is_none() || pawn.has_free_hands() {
            self.hotbar.draw(&pen, context);
        }
        if pawn.ride.is_some() {
            return;
        }
        let goals_height = if visibility.corners_free {
            hud::goals::draw(&pen, context.client).unwrap_or(0.0)
        } else {
            0.0
        };
        let mode = context.client.mode_rules;
        if visibility.corners_free && visibility.shows_guide && !mode.matches && !mode.stages {
            let below = pen.within(pen.screen.with_min_y(pen.screen.top() + goals_height));
            self.guide.draw(&below, context, goals_height == 0.0);
        }
    }
}

pub(super) fn draw_gamepad_prompt(pen: &UiPen) {
    pen.label(
        pen.screen.center() - egui::vec2(0.0, 48.0),
        Align2::CENTER_CENTER,
        pen.translate("hud.press_to_join"),
    );
}
