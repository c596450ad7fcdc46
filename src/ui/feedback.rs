//! Short-lived feedback: hit markers, notices, and the flash of a headlamp's switch.

use egui::{Align2, Color32, Rect, vec2};
use glam::Vec3Swizzles;

use super::hud::{BEARINGS, building};
use super::theme::{ACCENT, ALARM, MARGIN, TEXT, UiPen, mono_font, text_font};
use crate::base::{Aabb, PlayerId, TimeOfDay, ViewAngles, short_text, smoothstep};
use crate::client::Client;
use crate::content::{PieceRole, StringTable, VisionEffectKind};
use crate::scene::FrameContext;
use crate::sim::{
    GameEvent, HitSurface, HitZone, PieceEventKind, RequestRefusal, StoryState, TraceHit,
    VehicleSound,
};

const HIT_MARKER_SECONDS: f32 = 0.35;
const LABEL_SECONDS: f32 = 1.6;
/// A notice shows for this long, and longer by this much for each letter.
const NOTICE_SECONDS: f32 = 2.8;
const SECONDS_PER_LETTER: f32 = 0.06;
const NOTICE_WIDTH: f32 = 250.0;
/// A place is named to somebody within this many metres of its middle.
const PLACE_RADIUS: f32 = 30.0;
/// A door within this many metres is failing once it has under this share of its health.
const DOOR_RADIUS: f32 = 10.0;
const FAILING_SHARE: f32 = 0.7;
const FLASH_SECONDS: f32 = 0.15;
const MAX_NOTICES: usize = 4;
const EVENING: std::ops::Range<TimeOfDay> = TimeOfDay::at(17, 30)..TimeOfDay::at(19, 0);

#[derive(Default)]
pub struct HudFeedback {
    /// Each `f64` here is the time of the event, in seconds.
    last_hit: Option<(f64, TraceHit)>,
    notices: Vec<(f64, String)>,
    last_flash: Option<f64>,
    last_kill: Option<f64>,
    recent_xp: Option<(f64, u32)>,
    was_evening: bool,
    was_door_failing: bool,
    /// The name of the site that the player is in.
    site: Option<String>,
    was_in_safezone: bool,
    invited_by: Option<PlayerId>,
    story: StoryState,
    /// The client's world at the last tick, and whether bullets flew in it.
    bullets: Option<(u32, bool)>,
}

impl HudFeedback {
    pub fn announce(&mut self, mut text: String, now: f64) {
        // Error messages start in lower case, because they are written to follow a colon.
        if let Some(initial) = text.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        if self.notices.len() == MAX_NOTICES {
            self.notices.remove(0);
        }
        self.notices.push((now, text));
    }

    /// Announces an invitation, the evening, a failing door, and a site or a safezone that the player enters.
    pub fn update(&mut self, context: &FrameContext, language: &StringTable) {
        let map = &context.client.space.layout.map;
        let feet = context.client.pawn().motion.position;
        let places = map.places.iter().zip(&context.client.space.layout.place_centers);
        let mut near = places.filter(|(_, center)| center.distance(feet.xz()) < PLACE_RADIUS);
        let site = map
            .site_at(feet.xz())
            .map(|site| &site.name)
            .or_else(|| near.find_map(|(place, _)| place.name.as_ref()));
        let is_safe = map.is_in_safezone(feet);
        let host = context.client.group.invited_by;
        if host != self.invited_by
            && let Some(name) = host.and_then(|id| context.client.name_of(id))
        {
            self.announce(language.format("hud.invited", &[("name", &name)]), context.seconds);
        }
        self.invited_by = host;
        let is_evening =
            context.client.mode_rules.hordes && EVENING.contains(&context.client.time());
        if is_evening && !self.was_evening {
            self.announce(language.text("hud.evening").to_owned(), context.seconds);
        }
        self.was_evening = is_evening;
        let is_door_failing = is_own_door_failing(context.client);
        if is_door_failing && !self.was_door_failing {
            self.announce(language.text("hud.door_failing").to_owned(), context.seconds);
        }
        self.was_door_failing = is_door_failing;
        if site != self.site.as_ref() {
            self.site = site.cloned();
            if let Some(name) = site {
                self.announce(name.clone(), context.seconds);
            }
        }
        if is_safe && !self.was_in_safezone {
            let forfeits = context.client.mode_rules.hordes && context.client.time().is_night();
            let key = if forfeits { "hud.safezone_by_night" } else { "hud.safezone" };
            self.announce(language.text(key).to_owned(), context.seconds);
        }
        self.was_in_safezone = is_safe;
        self.announce_story(context, language);
        let bullets_fly = context.client.bullets_fly();
        let world = context.client.world_generation;
        if self.bullets.replace((world, bullets_fly)) == Some((world, !bullets_fly)) {
            let key = if bullets_fly { "hud.bullets_fly" } else { "hud.bullets_instant" };
            self.announce(language.text(key).to_owned(), context.seconds);
        }
    }

    fn announce_story(&mut self, context: &FrameContext, language: &StringTable) {
        let (now, state) = (context.seconds, &context.client.story);
        let Some(story) = context.client.story_def().filter(|_| self.story != *state) else {
            return;
        };
        let before = std::mem::replace(&mut self.story, state.clone());
        // The first state that a client is sent is no news.
        if before.steps.is_empty() {
            return;
        }
        for (index, step) in story.steps.iter().enumerate() {
            if state.progress(index).is_done && !before.progress(index).is_done {
                self.announce(language.format("hud.reached", &[("goal", &step.name)]), now);
                if let Some(outcome) = &step.outcome {
                    self.announce(outcome.clone(), now);
                }
            }
        }
        match (before.siege, state.siege) {
            (None, Some(_)) => self.announce(language.text("hud.siege_begun").to_owned(), now),
            (Some(siege), None) if !state.progress(siege.step.into()).is_done => {
                self.announce(language.text("hud.siege_lost").to_owned(), now)
            }
            _ => {}
        }
        if let Some(airdrop) =
            state.airdrop.filter(|it| before.airdrop.is_none_or(|old| old.at != it.at))
        {
            let offset = airdrop.at - context.client.pawn().motion.position;
            let way = bearing_name(ViewAngles::from_direction(offset).yaw);
            self.announce(language.format("hud.airdrop", &[("way", &way)]), now);
        }
        if state.dawns > before.dawns {
            self.announce(language.format("hud.new_day", &[("day", &state.day())]), now);
        }
    }

    /// Takes only the local player's own events.
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext, language: &StringTable) {
        let content = &context.client.content;
        let now = context.seconds;
        match event {
            GameEvent::Hit { hit, .. } if !matches!(hit.struck, HitSurface::World(_)) => {
                self.last_hit = Some((now, *hit))
            }
            GameEvent::Killed { .. } => self.last_kill = Some(now),
            GameEvent::PickedUp { item, .. } => {
                if let Some(item) = content.item(*item) {
                    self.announce(language.format("hud.took", &[("item", &item.name)]), now);
                }
            }
            GameEvent::Fitted { item, .. } => {
                if let Some(item) = content.item(*item) {
                    self.announce(language.format("hud.fitted", &[("item", &item.name)]), now);
                }
            }
            GameEvent::Spilled { item, count, .. } => {
                let key = if *count > 1 { "hud.spilled_several" } else { "hud.spilled" };
                if let Some(item) = content.item(*item) {
                    let others = count.saturating_sub(1);
                    self.announce(
                        language.format(key, &[("item", &item.name), ("count", &others)]),
                        now,
                    );
                }
            }
            GameEvent::Gathered { item, count, .. } => {
                if let Some(def) = content.item(*item) {
                    let total = context.client.gear.inventory.count(*item);
                    self.notices.retain(|(_, text)| !text.contains(&def.name));
                    self.announce(
                        language.format(
                            "hud.gathered",
                            &[("count", count), ("item", &def.name), ("total", &total)],
                        ),
                        now,
                    );
                }
            }
            GameEvent::EarnedXp { xp, .. } => {
                let recent = self.recent_xp.filter(|(since, _)| now - since < LABEL_SECONDS.into());
                self.recent_xp = Some((now, recent.map_or(0, |(_, sum)| sum).saturating_add(*xp)));
            }
            GameEvent::ReachedGoal { goal, .. } => self.announce(
                language.format(
                    "hud.reached",
                    &[("goal", &language.text(&format!("goal.{goal}.name")))],
                ),
                now,
            ),
            GameEvent::LostSkill { skill, .. } => self.announce(
                language.format(
                    "hud.forgot",
                    &[("skill", &language.text(&format!("skill.{skill}.name")))],
                ),
                now,
            ),
            GameEvent::HordeSent { bearing, .. } => {
                let way = bearing_name(*bearing);
                self.announce(language.format("hud.hunted", &[("way", &way)]), now)
            }
            GameEvent::Refused { why: RequestRefusal::CannotBuild(denial), .. } => self.announce(
                building::denial_text(denial, context.client, language).into_string(),
                now,
            ),
            GameEvent::PieceChanged { action: PieceEventKind::Claimed, .. } => {
                self.announce(language.text("hud.claimed").to_owned(), now)
            }
            GameEvent::VehicleSounded { what: VehicleSound::Refuelled, .. } => {
                self.announce(language.text("hud.refuelled").to_owned(), now)
            }
            GameEvent::Refused { why, .. } => self.announce(why.to_string(), now),
            GameEvent::GarmentDamaged { slot, quality: 0, .. } => {
                if let Some(item) = context
                    .client
                    .gear
                    .wardrobe
                    .worn(*slot)
                    .and_then(|worn| content.item(worn.guid))
                {
                    self.announce(language.format("hud.worn_out", &[("item", &item.name)]), now);
                }
            }
            GameEvent::BatteryRanOut { is_replaced, .. } => {
                let key = if *is_replaced { "hud.battery_replaced" } else { "hud.battery_flat" };
                self.announce(language.text(key).to_owned(), now)
            }
            GameEvent::DryFired { .. } => {
                self.announce(language.text("hud.no_rounds").to_owned(), now)
            }
            GameEvent::SwitchedVision { glasses, on: true, .. }
                if !context.settings.camera.reduced_flashes =>
            {
                let kind =
                    content.item(*glasses).and_then(|item| item.vision()).map(|vision| vision.kind);
                self.last_flash = (kind == Some(VisionEffectKind::Headlamp)).then_some(now);
            }
            _ => {}
        }
    }

    pub fn draw(&self, pen: &UiPen, now: f64) {
        let opacity =
            |since: f64, lifetime: f32| smoothstep(lifetime, lifetime * 0.6, (now - since) as f32);
        let fading = |since: f64, lifetime: f32| pen.faded_if_visible(opacity(since, lifetime));
        if let Some(since) = self.last_flash {
            let glare = Color32::from_rgba_unmultiplied(245, 223, 147, 40);
            pen.faded(opacity(since, FLASH_SECONDS)).painter.rect_filled(pen.screen, 0, glare);
        }
        if let Some((since, hit)) = self.last_hit
            && let Some(label_pen) = fading(since, LABEL_SECONDS)
        {
            let color = if hit.struck == HitSurface::Body(HitZone::Head) { ACCENT } else { TEXT };
            draw_hit_marker(&pen.faded(opacity(since, HIT_MARKER_SECONDS)), [8.0, 14.0], color);
            draw_hit_label(&label_pen, &hit);
        }
        if let Some(since) = self.last_kill {
            draw_hit_marker(
                &pen.faded(opacity(since, 2.0 * HIT_MARKER_SECONDS)),
                [8.0, 21.0],
                ALARM,
            );
        }
        if let Some((since, xp)) = self.recent_xp
            && let Some(pen) = fading(since, LABEL_SECONDS)
        {
            let text = pen.format("hud.earned", &[("xp", &xp)]);
            pen.text(
                pen.screen.center() + vec2(26.0, -22.0),
                Align2::LEFT_CENTER,
                &text,
                mono_font(14.0),
                ACCENT,
            );
        }
        // Notices rise from the right edge, above the list of held items and clear of any reticle.
        let mut corner = pen.screen.right_center() - vec2(MARGIN, 0.0);
        for (since, text) in self.notices.iter().rev() {
            let Some(pen) = fading(*since, notice_seconds(text)) else { continue };
            let galley = pen.painter.layout(text.clone(), text_font(13.5), TEXT, NOTICE_WIDTH);
            let panel = Rect::from_min_max(corner - galley.size() - vec2(18.0, 10.0), corner);
            pen.panel(panel);
            pen.painter.galley(panel.min + vec2(9.0, 5.0), galley, TEXT);
            corner.y = panel.top() - 4.0;
        }
    }

    /// The inventory fills the screen but for its top edge, which has room for one line.
    pub fn draw_newest_notice(&self, pen: &UiPen, now: f64) {
        if let Some((_, text)) =
            self.notices.last().filter(|(since, text)| now - since < notice_seconds(text).into())
        {
            pen.label(pen.screen.center_top() + vec2(0.0, 2.0), Align2::CENTER_TOP, text);
        }
    }
}

fn notice_seconds(text: &str) -> f32 {
    NOTICE_SECONDS + SECONDS_PER_LETTER * text.chars().count().min(150) as f32
}

fn is_own_door_failing(client: &Client) -> bool {
    if !client.mode_rules.hordes || !client.time().is_night() {
        return false;
    }
    let near = Aabb::from_points([client.pawn().motion.position]).expanded(DOOR_RADIUS);
    client.space.pieces_in(near).any(|(_, piece)| {
        let is_failing = |full: u16| f32::from(piece.health) < FAILING_SHARE * f32::from(full);
        piece.role == PieceRole::Door
            && client.is_allied_with(piece.owner)
            && client.content.piece(piece.kind).is_some_and(|def| is_failing(def.health))
    })
}

fn bearing_name(bearing: f32) -> &'static str {
    BEARINGS[(bearing / 45.0).round().rem_euclid(8.0) as usize % 8]
}

/// The marker's arms run between the two distances from the centre in `span`.
fn draw_hit_marker(pen: &UiPen, span: [f32; 2], color: Color32) {
    for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        pen.line(span.map(|distance| pen.screen.center() + arm * distance), 1.8, color);
    }
}

fn draw_hit_label(pen: &UiPen, hit: &TraceHit) {
    let what = match hit.struck {
        HitSurface::Body(HitZone::Head) => "hud.head",
        HitSurface::Body(HitZone::Torso) => "hud.body",
        HitSurface::Body(HitZone::Arm | HitZone::Leg) => "hud.limb",
        HitSurface::Plate { .. } | HitSurface::World(_) => "hud.steel",
    };
    let text = short_text!("{} · {:.0} m", pen.translate(what), hit.distance);
    pen.label(pen.screen.center() + vec2(26.0, 26.0), Align2::LEFT_TOP, &text);
}
