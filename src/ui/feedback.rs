//! What shows for a moment: hit marks, notices, and the flash of a headlamp's switch.

use egui::{Align2, Color32, vec2};
use glam::Vec3Swizzles;

use super::hud::{BEARINGS, building};
use super::theme::{ACCENT, ALARM, Pen, TEXT, figures};
use crate::base::{PlayerId, TimeOfDay, smoothstep};
use crate::content::{Language, VisionKind};
use crate::scene::Moment;
use crate::sim::{Event, Hit, Refusal, Struck, Work, Zone, is_night};

const MARK_SECONDS: f32 = 0.35;
const LABEL_SECONDS: f32 = 1.6;
const NOTICE_SECONDS: f32 = 3.5;
const FLASH_SECONDS: f32 = 0.15;
const MOST_NOTICES: usize = 3;
const EVENING: std::ops::Range<TimeOfDay> = TimeOfDay::at(17, 30)..TimeOfDay::at(19, 0);

#[derive(Default)]
pub struct Feedback {
    /// Each with the time when it happened.
    last_hit: Option<(f64, Hit)>,
    notices: Vec<(f64, String)>,
    last_flash: Option<f64>,
    last_felling: Option<f64>,
    earned: Option<(f64, u32)>,
    was_evening: bool,
    /// The site that the player is in, and whether they are safe there.
    whereabouts: (Option<String>, bool),
    invited_by: Option<PlayerId>,
}

impl Feedback {
    pub fn announce(&mut self, mut text: String, now: f64) {
        // Errors are written to follow a colon.
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        if self.notices.len() == MOST_NOTICES {
            self.notices.remove(0);
        }
        self.notices.push((now, text));
    }

    /// Names a site or a safezone as the player enters it, and tells of an invitation.
    pub fn watch(&mut self, moment: &Moment, language: &Language) {
        let map = &moment.client.space.layout.map;
        let feet = moment.client.pawn().motion.position;
        let site = map.site_at(feet.xz()).map(|site| &site.name);
        let is_safe = map.is_safe(feet);
        let host = moment.client.fellowship.invited_by;
        if let Some(name) =
            host.filter(|_| self.invited_by != host).and_then(|id| moment.client.name_of(id))
        {
            self.announce(language.fill("hud.invited", &[("name", &name)]), moment.seconds);
        }
        self.invited_by = host;
        let is_evening = map.survival && EVENING.contains(&moment.client.time());
        if !std::mem::replace(&mut self.was_evening, is_evening) && is_evening {
            self.announce(language.say("hud.evening").to_owned(), moment.seconds);
        }
        if site != self.whereabouts.0.as_ref() {
            self.whereabouts.0 = site.cloned();
            if let Some(name) = site {
                self.announce(name.clone(), moment.seconds);
            }
        }
        if !std::mem::replace(&mut self.whereabouts.1, is_safe) && is_safe {
            let forfeits = map.survival && is_night(moment.client.time());
            let key = if forfeits { "hud.safezone_by_night" } else { "hud.safezone" };
            self.announce(language.say(key).to_owned(), moment.seconds);
        }
    }

    /// For the local player's own events.
    pub fn witness(&mut self, event: &Event, moment: &Moment, language: &Language) {
        let content = &moment.client.content;
        let now = moment.seconds;
        match event {
            Event::Hit { hit, .. } if !matches!(hit.struck, Struck::World(_)) => {
                self.last_hit = Some((now, *hit))
            }
            Event::Felled { .. } => self.last_felling = Some(now),
            Event::Took { item, .. } => {
                if let Some(item) = content.item(*item) {
                    self.announce(language.fill("hud.took", &[("item", &item.name)]), now);
                }
            }
            Event::Spilled { item, count, .. } => {
                let key = if *count > 1 { "hud.spilled_several" } else { "hud.spilled" };
                if let Some(item) = content.item(*item) {
                    let others = count.saturating_sub(1);
                    self.announce(
                        language.fill(key, &[("item", &item.name), ("count", &others)]),
                        now,
                    );
                }
            }
            Event::Gathered { item, count, .. } => {
                if let Some(def) = content.item(*item) {
                    let total = moment.client.kit.inventory.count(*item);
                    self.notices.retain(|(_, text)| !text.contains(&def.name));
                    self.announce(
                        language.fill(
                            "hud.gathered",
                            &[("count", count), ("item", &def.name), ("total", &total)],
                        ),
                        now,
                    );
                }
            }
            Event::Earned { xp, .. } => {
                let recent = self.earned.filter(|(since, _)| now - since < LABEL_SECONDS.into());
                self.earned = Some((now, recent.map_or(0, |(_, sum)| sum).saturating_add(*xp)));
            }
            Event::Reached { goal, .. } => self.announce(
                language
                    .fill("hud.reached", &[("goal", &language.say(&format!("goal.{goal}.name")))]),
                now,
            ),
            Event::Forgot { skill, .. } => self.announce(
                language.fill(
                    "hud.forgot",
                    &[("skill", &language.say(&format!("skill.{skill}.name")))],
                ),
                now,
            ),
            Event::Hunted { bearing, .. } => {
                let way = BEARINGS[(bearing / 45.0).round().rem_euclid(8.0) as usize % 8];
                self.announce(language.fill("hud.hunted", &[("way", &way)]), now)
            }
            Event::Refused { why: Refusal::CannotBuild(denial), .. } => {
                self.announce(building::explain(denial, moment.client, language), now)
            }
            Event::Worked { work: Work::Claimed, .. } => {
                self.announce(language.say("hud.claimed").to_owned(), now)
            }
            Event::Refused { why, .. } => self.announce(why.to_string(), now),
            Event::Frayed { slot, quality: 0, .. } => {
                if let Some(item) =
                    moment.client.kit.wardrobe.worn(*slot).and_then(|it| content.item(it.guid))
                {
                    self.announce(language.fill("hud.worn_out", &[("item", &item.name)]), now);
                }
            }
            Event::Clicked { .. } => self.announce(language.say("hud.no_rounds").to_owned(), now),
            Event::Switched { glasses, on: true, .. }
                if !moment.settings.camera.reduced_flashes =>
            {
                let kind =
                    content.item(*glasses).and_then(|item| item.vision()).map(|vision| vision.kind);
                self.last_flash = (kind == Some(VisionKind::Headlamp)).then_some(now);
            }
            _ => {}
        }
    }

    /// For the dead, notices keep above the panel that tells of the death.
    pub fn draw(&self, pen: &Pen, now: f64, is_dead: bool) {
        let foot = if is_dead { 180.0 } else { 84.0 };
        let left =
            |since: f64, lifetime: f32| smoothstep(lifetime, lifetime * 0.6, (now - since) as f32);
        if let Some(since) = self.last_flash {
            let glare = Color32::from_rgba_unmultiplied(245, 223, 147, 40);
            pen.faded(left(since, FLASH_SECONDS)).painter.rect_filled(pen.screen, 0, glare);
        }
        if let Some((since, hit)) = self.last_hit {
            let color = if hit.struck == Struck::Body(Zone::Head) { ACCENT } else { TEXT };
            mark(&pen.faded(left(since, MARK_SECONDS)), [8.0, 14.0], color);
            label(&pen.faded(left(since, LABEL_SECONDS)), &hit);
        }
        if let Some(since) = self.last_felling {
            mark(&pen.faded(left(since, 2.0 * MARK_SECONDS)), [8.0, 21.0], ALARM);
        }
        if let Some((since, xp)) = self.earned {
            let text = pen.voice.language.fill("hud.earned", &[("xp", &xp)]);
            pen.faded(left(since, LABEL_SECONDS)).text(
                pen.screen.center() + vec2(26.0, -22.0),
                Align2::LEFT_CENTER,
                &text,
                figures(14.0),
                ACCENT,
            );
        }
        for (row, (since, text)) in self.notices.iter().rev().enumerate() {
            let pen = pen.faded(left(*since, NOTICE_SECONDS));
            let at = pen.screen.center_bottom() - vec2(0.0, foot + 32.0 * row as f32);
            pen.label(at, Align2::CENTER_CENTER, text);
        }
    }
}

/// Its arms run between two distances from the centre.
fn mark(pen: &Pen, span: [f32; 2], color: Color32) {
    for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        pen.line(span.map(|out| pen.screen.center() + arm * out), 1.8, color);
    }
}

fn label(pen: &Pen, hit: &Hit) {
    let what = match hit.struck {
        Struck::Body(Zone::Head) => "hud.head",
        Struck::Body(Zone::Torso) => "hud.body",
        Struck::Body(Zone::Arm | Zone::Leg) => "hud.limb",
        Struck::Plate { .. } | Struck::World(_) => "hud.steel",
    };
    let text = format!("{} · {:.0} m", pen.say(what), hit.distance);
    pen.label(pen.screen.center() + vec2(26.0, 26.0), Align2::LEFT_TOP, &text);
}
