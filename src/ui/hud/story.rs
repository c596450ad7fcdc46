//! The story on the HUD: the prompts of fixtures, the way to the next step, a siege's bar, and the ending.

use egui::{Align2, Color32, Pos2, Rect, vec2};
use glam::Vec3;

use crate::base::{ShortText, TICK_SECONDS, smoothstep};
use crate::client::Client;
use crate::content::map::{FixtureId, MapFixture};
use crate::content::model::FixtureKind;
use crate::content::{StoryDef, StoryStepDef};
use crate::sim::systems::siege::MAX_UNHELD_SECONDS;
use crate::sim::{DoorState, RESTOCK_TICKS, StoryEnding};
use crate::ui::theme::{
    ACCENT, ALARM, GOOD, MARGIN, MENU_PANEL, MUTED, PADDING, TEXT, UiPen, mono_font, text_font,
};

/// The compass stops pointing within this many metres, which leaves the searching to the player.
const NEAR: f32 = 18.0;
/// The ending's summary shows for this long. The map keeps it.
const SUMMARY_SECONDS: f32 = 25.0;
const SUMMARY_WIDTH: f32 = 420.0;
const ROW_HEIGHT: f32 = 22.0;

pub fn fixture_prompt(
    pen: &UiPen,
    id: FixtureId,
    fixture: &MapFixture,
    client: &Client,
) -> Option<ShortText> {
    let def = &fixture.def;
    let door = client.space.door(id);
    let key = def.key.as_ref().and_then(|key| client.content.item_named(key).ok());
    let is_locked = client.rules().has_story(&client.mode_rules) && door == DoorState::Untouched;
    if let Some(key) = key.filter(|key| is_locked && client.gear.inventory.find(key.guid).is_none())
    {
        return Some(pen.format("hud.needs_key", &[("item", &def.name), ("key", &key.name)]));
    }
    let was_searched =
        client.searched.get(&id).is_some_and(|tick| client.tick.since(*tick) < RESTOCK_TICKS);
    let verb = match def.kind {
        FixtureKind::Door if door.is_open() => "hud.shut",
        FixtureKind::Door => "hud.open",
        FixtureKind::Container if was_searched => "hud.searched",
        FixtureKind::Container => "hud.search",
        FixtureKind::Station => {
            let story = client.story_def()?;
            let step =
                story.step_at(&fixture.model).filter(|step| !client.story.is_running(*step))?;
            let needs = client.story.missing_needs(story, step).map(|(_, item)| item);
            return Some(parts_prompt(pen, &def.name, needs, client));
        }
    };
    Some(pen.format(verb, &[("item", &def.name)]))
}

/// Offers to fit a part that the player has, or else names those that `thing` needs.
pub fn parts_prompt<'a>(
    pen: &UiPen,
    thing: &str,
    needs: impl Iterator<Item = &'a String>,
    client: &Client,
) -> ShortText {
    let parts: Vec<_> = needs.filter_map(|id| client.content.item_named(id).ok()).collect();
    if let Some(part) = parts.iter().find(|part| client.gear.inventory.find(part.guid).is_some()) {
        return pen.format("hud.fit", &[("item", &part.name)]);
    }
    let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
    let key = if names.is_empty() { "hud.start" } else { "hud.needs_parts" };
    pen.format(key, &[("item", &thing), ("parts", &names.join(", "))])
}

/// The HUD follows the first open step that the player can work on. A station that lacks parts gives way to any other.
pub fn current_step(client: &Client) -> Option<(usize, &StoryStepDef)> {
    let story = client.story_def()?;
    let steps = client.story.open_steps(story);
    steps.min_by_key(|(index, _)| part_to_fetch(story, *index, client).is_some())
}

/// Returns a part that a step's station lacks, and that the player does not carry.
fn part_to_fetch<'a>(story: &'a StoryDef, step: usize, client: &Client) -> Option<&'a String> {
    let owns =
        |id: &String| client.content.item_named(id).is_ok_and(|def| client.gear.owns(def.guid));
    client.story.missing_needs(story, step).map(|(_, item)| item).find(|item| !owns(item))
}

/// A step leads to each of the parts that it lacks, and then to its station.
pub fn next_place(story: &StoryDef, step: usize, client: &Client) -> Option<Vec3> {
    let layout = &client.space.layout;
    let place = layout.step_fixture(&story.steps[step])?.1.center();
    let caches =
        part_to_fetch(story, step, client).into_iter().flat_map(|part| layout.caches_of(part));
    let nearest =
        caches.map(|(_, cache)| cache.center()).min_by_key(|at| at.distance(place) as u32);
    nearest.or(Some(place))
}

pub fn compass_marks(client: &Client) -> impl Iterator<Item = (Vec3, Color32)> {
    let step =
        current_step(client).and_then(|(index, _)| next_place(client.story_def()?, index, client));
    let step = step.map(|at| (at, ACCENT));
    let airdrop = client
        .story
        .airdrop
        .filter(|airdrop| !airdrop.has_landed)
        .map(|airdrop| (airdrop.at, ALARM));
    step.into_iter()
        .chain(airdrop)
        .filter(|(at, _)| at.distance(client.pawn().motion.position) > NEAR)
}

pub fn draw(pen: &UiPen, client: &Client) {
    let Some(story) = client.story_def() else { return };
    draw_siege(pen, story, client);
    if let Some(ending) = client.story.ending
        && let age = client.weather.ticks.wrapping_sub(ending.tick) as f32 * TICK_SECONDS
        && let Some(pen) = pen.faded_if_visible(
            smoothstep(1.0, 2.5, age) * smoothstep(SUMMARY_SECONDS, SUMMARY_SECONDS - 2.0, age),
        )
    {
        let corner = pen.screen.center_top() + vec2(-SUMMARY_WIDTH / 2.0, MARGIN + 44.0);
        let background = pen.painter.add(egui::Shape::Noop);
        let height = draw_summary(&pen, corner, SUMMARY_WIDTH, story, ending);
        let panel = Rect::from_min_size(corner, vec2(SUMMARY_WIDTH, height)).expand(PADDING);
        pen.painter.set(background, egui::Shape::rect_filled(panel, 8, MENU_PANEL));
    }
}

fn draw_siege(pen: &UiPen, story: &StoryDef, client: &Client) -> Option<()> {
    let siege = client.story.siege?;
    let step = story.steps.get(usize::from(siege.step))?;
    let share = siege.health / step.siege.as_ref()?.health;
    let (_, station) = client.space.layout.step_fixture(step)?;
    let top = pen.screen.center_top() + vec2(0.0, MARGIN + 44.0);
    let (text, color) = match siege.unheld_seconds {
        0 => {
            (pen.format("hud.hold", &[("item", &station.def.name), ("time", &client.time())]), TEXT)
        }
        seconds => (
            pen.format("hud.unheld", &[("seconds", &MAX_UNHELD_SECONDS.saturating_sub(seconds))]),
            ALARM,
        ),
    };
    pen.text(top, Align2::CENTER_CENTER, &text, text_font(14.0), color);
    let bar = Rect::from_center_size(top + vec2(0.0, 16.0), vec2(240.0, 6.0));
    pen.gauge(bar, share.clamp(0.0, 1.0), if share < 0.3 { ALARM } else { GOOD });
    Some(())
}

/// Returns the height that it takes.
pub fn draw_summary(
    pen: &UiPen,
    corner: Pos2,
    width: f32,
    story: &StoryDef,
    ending: StoryEnding,
) -> f32 {
    pen.plain_text(corner, Align2::LEFT_TOP, &story.ending.title, text_font(22.0), ACCENT);
    let text = pen.painter.layout(story.ending.text.clone(), text_font(13.5), TEXT, width);
    let mut y = 34.0 + text.size().y + PADDING;
    pen.painter.galley(corner + vec2(0.0, 34.0), text, TEXT);
    let tally = ending.tally;
    for (key, value) in [
        ("story.days", ending.day.to_string()),
        ("story.zombies", tally.zombies.to_string()),
        ("story.raiders", tally.raiders.to_string()),
        ("story.animals", tally.animals.to_string()),
        ("story.searches", tally.searches.to_string()),
        ("story.longest_shot", format!("{:.0} m", tally.longest_shot)),
        ("story.deaths", tally.deaths.to_string()),
    ] {
        pen.plain_text(
            corner + vec2(0.0, y),
            Align2::LEFT_TOP,
            pen.translate(key),
            text_font(13.5),
            MUTED,
        );
        pen.plain_text(corner + vec2(width, y), Align2::RIGHT_TOP, &value, mono_font(13.5), TEXT);
        y += ROW_HEIGHT;
    }
    y
}
