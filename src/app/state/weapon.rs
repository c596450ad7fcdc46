//! The part of `state` that is about what is in hand.

use glam::Vec3;
use serde::Serialize;

use super::items;
use crate::client::{Client, RangeReading};
use crate::sim::ballistics::{RangeCardRow, range_card};

#[derive(Serialize)]
pub struct WeaponJson<'a> {
    item: &'a str,
    /// The rounds in a gun's magazine, or how many of any other item are carried.
    ammo: u32,
    shots_fired: u32,
    fire_mode: Option<&'static str>,
    sight: Option<&'a str>,
    bayonet: Option<&'a str>,
    suppressor: Option<&'a str>,
    lamp: Option<&'a str>,
    sunshade: Option<&'a str>,
    lamp_on: bool,
    zoom: f32,
    zero: Option<u16>,
    clicks: Option<[i16; 2]>,
    range_card: Option<Vec<RangeCardRow>>,
    measured: Option<RangeReading>,
    aim: f32,
    reloading: bool,
    last_hit: Option<LastHitJson>,
}

/// The last thing that the server said one of the player's bullets struck.
#[derive(Serialize)]
struct LastHitJson {
    what: &'static str,
    point: Vec3,
    distance: f32,
    seconds: f32,
}

impl<'a> WeaponJson<'a> {
    pub fn new(client: &'a Client) -> Option<Self> {
        let pawn = client.pawn();
        let content = &client.content;
        let item_id = |guid| items::item_id(content, guid);
        let guid = pawn.in_hand.guid()?;
        let attachments = pawn.in_hand.attachments();
        let state = pawn.weapon().map(|weapon| weapon.state);
        let mode = state.zip(pawn.gun(content)).map(|(state, gun)| gun.fire_mode(state.selector));
        let card = range_card(pawn, content, client.weather.wind).filter(|_| client.bullets_fly());
        Some(Self {
            item: item_id(guid),
            ammo: state.map_or(client.gear.inventory.count(guid), |state| state.ammo.into()),
            shots_fired: pawn.shots_fired,
            fire_mode: mode.map(Into::into),
            sight: attachments.sight.map(item_id),
            bayonet: attachments.bayonet.map(item_id),
            suppressor: attachments.suppressor.map(item_id),
            lamp: attachments.lamp.map(item_id),
            sunshade: attachments.sunshade.map(item_id),
            lamp_on: pawn.lit_lamp(content).is_some(),
            zoom: pawn.sight_zoom(content),
            zero: state.map(|state| state.sight_setting.zero),
            clicks: state.map(|state| state.sight_setting.clicks),
            range_card: card.map(Iterator::collect),
            measured: client.range_reading(pawn.aim_line(client.step_context()).crosshair()),
            aim: pawn.aim.alpha,
            reloading: pawn.weapon().is_some_and(|weapon| weapon.is_reloading()),
            last_hit: client.last_hit.map(|(hit, seconds)| LastHitJson {
                what: hit.struck.into(),
                point: hit.point,
                distance: hit.distance,
                seconds,
            }),
        })
    }
}
