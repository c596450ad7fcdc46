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

pub use actor::{Actor, ActorId, ActorKind, SpawnKind};
pub use arena::{Arena, GameMode};
pub use body::{BodyPose, Gait, HitZone, MovementMedium, Skeleton};
pub use boom::{CameraBoom, sweep_camera};
pub use career::{PlayerCareer, Reputation, TutorialGoal};
pub use character::{Character, CharacterFeature, CosmeticTarget, PlayerAppearance};
pub use command::{CommandButton, PlayerCommand};
pub use edge::{MapEdgeApproach, WARNING_ALTITUDE};
pub use event::{GameEvent, OverheardSound, PieceAction, VehicleSound};
pub use figure::PlayerFigure;
pub use gesture::{GestureKind, HandGesture, MeleeAttack};
pub use grid::{InventoryCell, InventoryPage, ItemPlacement, OccupancyGrid};
pub use harm::{DamageCause, DamageInfo, HitSurface, TraceHit};
pub use inventory::{InventoryEntry, page_size};
pub use item::{AttachmentMount, GunAttachments, ItemStack, MAX_QUALITY};
pub use kit::{OverflowPolicy, PlayerKit, StorageContainer};
pub use motion::{
    BlockingBody, CapsuleMover, LEAN_DEGREES, MovementRecord, MovementSupport, PLAYER_STEPS,
    SPEED_EASING, ZOMBIE_STEPS,
};
pub use pawn::{
    CourseRun, HandsRecord, HeldItem, Pawn, PawnAction, PawnRecord, StepContext, StepOutcome,
};
pub use permission::{Permission, PermissionSet};
pub use reach::{UseTarget, find_use_target, is_nearby, piece_in_reach};
pub use refusal::RequestRefusal;
pub use rules::{Difficulty, GameRules, ScopeOverlay};
pub use sightline::AimLine;
pub use skill::{MAX_SKILL_LEVEL, Skill, SkillLevels, SkillMastery, Skillset};
#[cfg(feature = "bench")]
pub use space::race::MovementBenchmark;
pub use space::{BoundingCylinder, CollisionSpace, Ray};
pub use stance::Stance;
pub use stride::InterpolatedPawn;
pub use trace::{DamageTarget, trace};
pub use vehicle::{
    ChassisState, MAX_VEHICLES, RideState, Vehicle, VehicleId, VehicleSeat, wheel_rise,
};
pub use vitals::{FULL_HEALTH, PlayerVitals};
pub use wardrobe::{CosmeticToggle, CosmeticToggles, Wardrobe, protection};
pub use ways::{NavGraph, PathResult};
pub use weapon::{HeldGun, TriggerState};
pub use world::{
    DeathMarkers, DeathPile, DropCause, DroppedItemId, DroppedItemRecord, DroppedItemState,
    GroupId, ItemHeapKey, LiveGrenadeRecord, LivingPlayerRecord, LootSpawnRecord, MAX_ZOMBIES,
    MapRecord, MapStateRecord, MatchResult, MatchState, PickupDestination, PieceRecord, Player,
    PlayerRecord, PlayerScore, RESPAWN_TICKS, Team, TerrainMismatchError, TerrainVersion,
    UnsavedChanges, VehicleRecord, World, ingredients, is_night,
};
pub use zombie::{ZombieGoal, ZombieKind, ZombieOrigin, ZombieRecord};

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
