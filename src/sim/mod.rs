//! The rules of the game. Nothing here knows a clock, a file, a socket or a GPU, so the same seed
//! and commands give the same world.

mod actor;
mod aim;
mod arena;
mod body;
mod boom;
pub mod building;
mod career;
mod character;
mod clamber;
mod command;
mod edge;
mod event;
mod figure;
mod gesture;
mod grid;
mod harm;
mod inventory;
mod item;
mod kit;
mod motion;
mod pawn;
mod permission;
mod rack;
mod reach;
mod refusal;
mod rules;
mod sightline;
mod skill;
mod space;
mod stance;
mod stride;
mod trace;
mod vehicle;
mod vitals;
mod wardrobe;
mod ways;
mod weapon;
mod world;
mod zombie;

pub use actor::{Actor, ActorId, ActorKind, Spawnable};
pub use arena::{Arena, Mode};
pub use body::{Gait, Medium, Pose, Skeleton, Zone};
pub use boom::{Boom, camera_along};
pub use career::{Career, Goal, Reputation};
pub use character::{Appearance, Bearer, Character, Feature};
pub use command::{Button, Command};
pub use edge::{CEILING_WARNING, EdgeApproach};
pub use event::{Event, Motoring, Overheard, Work};
pub use figure::Figure;
pub use gesture::{Blow, Gesture, Move};
pub use grid::{Cell, Grid, Page, Place};
pub use harm::{Cause, Harm, Hit, Struck};
pub use inventory::{Stowed, page_size};
pub use item::{Attachments, BEST_QUALITY, Item, Mount};
pub use kit::{Kit, Overflow, Store};
pub use motion::{
    BlockingBody, LEAN_DEGREES, MotionRecord, PLAYER_STEPS, SPEED_EASING, Support, Walker,
    ZOMBIE_STEPS,
};
pub use pawn::{Deed, HandsRecord, InHand, Outcome, Pawn, PawnRecord, Run, Surroundings};
pub use permission::{Permission, Permissions};
pub use reach::{Takeable, in_reach, is_nearby, piece_in_reach};
pub use refusal::Refusal;
pub use rules::{Difficulty, Rules, ScopeOverlay};
pub use sightline::Sightline;
pub use skill::{HIGHEST_LEVEL, Mastery, Skill, Skills, Skillset};
#[cfg(feature = "bench")]
pub use space::race::Race;
pub use space::{Ray, Space, Volume};
pub use stance::Stance;
pub use stride::Stride;
pub use trace::{Target, trace};
pub use vehicle::{Chassis, MOST_VEHICLES, Ride, Seating, Vehicle, VehicleId, wheel_rise};
pub use vitals::{FULL_HEALTH, Vitals};
pub use wardrobe::{Toggle, Toggles, Wardrobe, protection};
pub use ways::{Search, Ways};
pub use weapon::{Trigger, Weapon};
pub use world::{
    Changes, Destination, Fall, Ground, GroupId, HeapKey, LiveGrenade, LooseId, Lying,
    MOST_ZOMBIES, MapRecord, MapState, OtherGround, PieceRecord, Pile, Player, PlayerRecord,
    RESPAWN_TICKS, Remains, Score, Standing, Stock, Strewn, Team, VehicleRecord, Verdict,
    Whereabouts, World, ingredients, is_night,
};
pub use zombie::{Breed, Origin, Purpose, ZombieRecord};

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
