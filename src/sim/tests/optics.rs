//! Sights' settings, accessories and batteries.

use crate::base::{Rng, TimeOfDay};
use crate::content::Content;
use crate::sim::systems::items;
use crate::sim::testing::{ME, holding, tapping};
use crate::sim::{
    AttachmentMount, CommandButton, GameEvent, GameMode, GameRules, ItemStack, PlayerCommand,
    SightAdjustment, SightSetting, World,
};

fn armed(gear: &[&str]) -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.arm(gear);
    world
}

#[test]
fn the_wheel_steps_through_the_zoom_and_the_turrets_click_and_repeat() {
    let mut world = armed(&["bolt_rifle", "scope_3_12x"]);
    let content = world.content.clone();
    let mut zooms = |button| [0; 7].map(|_| world.tick(tapping(button)).sight_zoom(&content));
    assert_eq!(zooms(CommandButton::ZoomIn), [4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 12.0]);
    assert_eq!(zooms(CommandButton::ZoomOut), [10.0, 8.0, 6.0, 5.0, 4.0, 3.0, 3.0]);
    assert_eq!(world.tick(tapping(CommandButton::ZeroUp)).sight_setting().zero, 150);
    assert_eq!(world.tick(tapping(CommandButton::ClickLeft)).sight_setting().clicks, [-1, 0]);
    let [_, up] = world.run(1.0, holding(&[CommandButton::ClickUp])).sight_setting().clicks;
    assert!((10..20).contains(&up), "{up}");

    let round = world.me().gun(&content).unwrap().round;
    let setting = world.me().sight_setting();
    let turned = setting.bore_angles(round) - with_no_clicks(setting).bore_angles(round);
    assert!(turned.abs_diff_eq(glam::Vec2::new(-1.0, up.into()) * 1e-4, 1e-7), "{turned}");
}

fn with_no_clicks(mut setting: SightSetting) -> SightSetting {
    setting.clicks = [0; 2];
    setting
}

#[test]
fn a_setting_goes_with_its_sight_from_gun_to_gun() {
    let mut world = armed(&["bolt_rifle", "scope_3_12x"]);
    world.dress(ME, &["large_backpack"]);
    world.supply(&[("carbine", 1)]);
    for adjustment in [SightAdjustment::Zoom(9.0), SightAdjustment::Zero(350)] {
        items::adjust_sight(&mut world, ME, adjustment).unwrap();
    }
    items::change_gear(&mut world, ME, |gear, content| {
        gear.detach(content, AttachmentMount::Sight)
    })
    .unwrap();
    assert_eq!(world.me().sight_setting(), SightSetting::default());
    items::change_gear(&mut world, ME, |gear, content| {
        gear.equip(content.item_named("carbine").ok())?;
        gear.attach(content, content.item_named("scope_3_12x").unwrap())
    })
    .unwrap();
    assert_eq!(
        (world.me().sight_zoom(&world.content), world.me().sight_setting().zero),
        (9.0, 350)
    );
    for refused in
        [SightAdjustment::Zoom(2.0), SightAdjustment::Zoom(f32::NAN), SightAdjustment::Zero(450)]
    {
        assert!(items::adjust_sight(&mut world, ME, refused).is_err(), "{refused:?}");
    }
}

#[test]
fn a_gun_that_release_1_stored_keeps_its_rounds_its_sight_and_its_bytes() {
    let content = Content::shared();
    let bytes =
        [&[7, 0][..], &content.guid("scope_8x").bytes(), &content.guid("bayonet").bytes()].concat();
    let mut gun =
        ItemStack { state: bytes.clone(), ..ItemStack::plain(content.guid("marksman_rifle")) };
    let state = gun.gun_state();
    assert_eq!(
        (state.ammo, state.attachments.sight, state.sight_setting.zero),
        (7, Some(content.guid("scope_8x")), 100)
    );
    gun.set_gun_state(state);
    assert_eq!(gun.state, bytes);
}

#[test]
fn any_bytes_read_as_a_gun_state_that_is_stored_whole_and_can_be_turned() {
    let content = Content::shared();
    let gun = content.gun(content.guid("bolt_rifle")).unwrap();
    let sight = content.sight(content.guid("scope_3_12x"));
    let mut rng = Rng::keyed(&[]);
    for length in 0..400 {
        let state = (0..length % 100).map(|_| (rng.unit() * 256.0) as u8).collect();
        let mut item = ItemStack { state, ..ItemStack::plain(content.guid("bolt_rifle")) };
        let mut read = item.gun_state();
        item.set_gun_state(read);
        assert_eq!(item.gun_state(), read);
        assert!(read.sight_setting.bore_angles(gun.round).is_finite());
        read.sight_setting.turn(
            holding(&[CommandButton::ZeroUp, CommandButton::ClickUp]).held,
            gun,
            sight,
        );
        assert!(read.sight_setting.zero <= 1200);
    }
}

#[test]
fn a_zombie_at_86_metres_hears_a_rifle_unless_it_is_suppressed() {
    use crate::sim::{Actor, ActorSpawnKind, ZombieKind, ZombieOrigin};
    let is_heard = |gear: &[&str]| {
        let mut world = armed(gear);
        let zombie = Actor::spawned(
            ActorSpawnKind::Zombie(ZombieKind::Walker),
            &Content::shared(),
            glam::Vec3::new(70.0, 0.0, 50.0),
            90.0,
        );
        world
            .zombie_ai
            .spawn(&mut world.actors, &world.space, zombie, ZombieOrigin::Placed)
            .unwrap();
        world.tick(tapping(CommandButton::Fire));
        world.run(2.0, PlayerCommand::IDLE);
        world.actors.values().any(|actor| actor.is_alerted)
    };
    assert!(is_heard(&["marksman_rifle"]) && !is_heard(&["marksman_rifle", "suppressor"]));
}

#[test]
fn a_battery_lasts_two_nights_of_nine_hours_and_a_spare_goes_in_by_itself() {
    let mut world = World::of(GameMode::Survival, 0);
    let mut rules = GameRules::default();
    // An hour takes a second.
    for (key, value) in [("day_minutes", "0.4"), ("zombies", "off")] {
        rules.set(&format!("rules.{key}"), value).unwrap();
    }
    world.set_rules(rules);
    world.time = TimeOfDay::NOON;
    world.dress(ME, &["goggles_military"]);
    world.supply(&[("battery", 1)]);
    let sees = |world: &World| world.players[&ME].gear.wardrobe.vision(&world.content).is_some();

    world.run(3.0, PlayerCommand::IDLE);
    assert_eq!(world.players[&ME].battery_percent(), 100);
    world.tick(tapping(CommandButton::Vision));
    world.run(17.8, PlayerCommand::IDLE);
    assert_eq!(world.carried("battery"), 1);
    world.run(18.0, PlayerCommand::IDLE);
    assert!(world.carried("battery") == 0 && sees(&world));
    world.run(0.4, PlayerCommand::IDLE);
    assert!(!sees(&world) && world.me().is_battery_flat);
    assert!(world.events.contains(&GameEvent::BatteryRanOut { by: ME, is_replaced: false }));
    world.tick(tapping(CommandButton::Vision));
    assert!(!sees(&world));

    world.supply(&[("battery", 1)]);
    world.tick(PlayerCommand::IDLE);
    world.tick(tapping(CommandButton::Vision));
    assert!(sees(&world) && !world.me().is_battery_flat);
}
