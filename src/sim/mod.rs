//! The rules of the game. Nothing here knows a clock, a file, a socket or a GPU, so the same seed
//! and commands give the same world.

mod actor;
mod aim;
mod aim_line;
mod arena;
pub mod ballistics;
mod body;
pub mod building;
mod camera_boom;
mod career;
mod character;
mod clamber;
mod command;
mod creature;
mod damage;
mod daylight;
mod door;
mod event;
mod figure;
mod gear;
mod gesture;
mod interpolated_pawn;
mod inventory;
mod inventory_grid;
mod item;
mod map_edge;
mod mode;
mod motion;
mod nav_graph;
mod pawn;
mod permission;
mod rack;
mod refusal;
mod rules;
mod sight_setting;
mod skill;
mod smoke;
mod space;
mod stance;
mod story;
pub mod systems;
mod trace;
mod use_target;
mod vehicle;
mod vitals;
mod wardrobe;
mod weapon;
mod weather;
mod world;
mod zombie;

pub use crate::content::ZombieKind;
pub use actor::{Actor, ActorId, ActorKind, ActorSpawnKind};
pub use aim_line::AimLine;
pub use arena::Arena;
#[cfg(all(test, feature = "client"))]
pub use body::testing::{random_player_poses, random_zombie};
pub use body::{
    BodyPose, Footwork, Gait, HitZone, LimbTarget, MovementMedium, Physique, PlayerAnimator,
    PoseContext, ReloadMotion, SIDES, SkeletonPose, StepClock, Stride,
};
pub use camera_boom::{CameraBoom, sweep_camera};
pub use career::{PlayerCareer, Reputation, TutorialGoal};
pub use character::{Character, CharacterFeature, CosmeticTarget, PlayerAppearance};
pub use command::{ButtonSet, CommandButton, PlayerCommand};
pub use creature::Creature;
pub use damage::{DamageCause, DamageInfo, HitSurface, TraceHit};
pub use daylight::daylight_at;
pub use door::DoorState;
pub use event::{GameEvent, OverheardSound, PieceEventKind, VehicleSound};
pub use figure::PlayerFigure;
pub use gear::{ContainerId, HOTBAR_SLOTS, InventoryOverflowPolicy, PlayerGear, StorageContainer};
pub use gesture::{GestureKind, HandGesture, MeleeAttack};
pub use interpolated_pawn::InterpolatedPawn;
pub use inventory::{InventoryEntry, page_size};
pub use inventory_grid::{InventoryCell, InventoryPage, ItemPlacement, OccupancyGrid};
pub use item::{AttachmentMount, GunAttachments, ItemStack, MAX_QUALITY};
pub use map_edge::{MapEdgeApproach, WARNING_ALTITUDE};
pub use mode::{
    DeathDrop, GameMode, MatchResult, MatchState, MissCause, MissReport, ModeRules, ModeState,
    MovementPlane, TrialState, start_trial_stage,
};
pub use motion::{
    BlockingBody, CapsuleMover, LEAN_DEGREES, MovementRecord, MovementSupport, PLAYER_STEPS,
    SPEED_EASING, ZOMBIE_STEPS,
};
pub use nav_graph::{NavGraph, PathResult};
pub use pawn::{
    CourseRun, HandsRecord, HeldItem, Pawn, PawnAction, PawnRecord, ShotPellets, StepContext,
    StepOutcome,
};
pub use permission::{Permission, PermissionSet};
pub use refusal::RequestRefusal;
pub use rules::{Difficulty, GameRules, ScopeOverlayRule, WeatherRule};
pub use sight_setting::{SightAdjustment, SightSetting};
pub use skill::{MAX_SKILL_LEVEL, Skill, SkillLevels, SkillMastery, Skillset};
pub use smoke::{Smoke, SmokeCloud};
#[cfg(feature = "bench")]
pub use space::benchmark::MovementBenchmark;
pub use space::{BoundingCylinder, CollisionSpace, Ray, RewoundCover, SightScreens};
pub use stance::Stance;
pub use story::{
    AIRDROP_HEIGHT, AIRDROP_TICKS, AirdropState, SiegeState, StepProgress, StoryEnding, StoryState,
    StoryTally,
};
pub use systems::batteries::BATTERY_MILLISECONDS;
pub use systems::items::PickupDestination;
pub use systems::persistence::TerrainMismatchError;
pub use systems::progression::{ingredients, is_by_crafting_place};
pub use systems::resting::RestState;
pub use trace::{DamageTarget, trace};
pub use use_target::{UseTarget, find_use_target, is_nearby, piece_in_reach};
pub use vehicle::{
    ChassisState, MAX_VEHICLES, RideState, Vehicle, VehicleId, VehicleSeat, wheel_rise,
};
pub use vitals::{FULL_HEALTH, PlayerVitals};
pub use wardrobe::{CosmeticToggle, CosmeticToggles, Wardrobe, protection};
pub use weapon::{GunTimers, HeldGun};
pub use weather::{
    AirDensity, CLOUD_PERIOD, LightningStrike, MoonAge, Weather, WeatherConditions, WeatherKind,
    Wind, celestial_direction, glint_strength,
};
pub use world::actors::check_position;
pub use world::{
    AnimalRecord, ArenaRecord, ArenaStateRecord, DeathMarkers, DeathPile, DroppedItemId,
    DroppedItemRecord, DroppedItemState, FixtureContainerRecord, GroupId, ItemDropCause,
    ItemHeapKey, LiveGrenadeRecord, LivingPlayerRecord, LootSpawnRecord, MAX_PINS, MAX_ZOMBIES,
    PieceRecord, PlaceMark, Player, PlayerRecord, PlayerScore, Players, PostId, RESTOCK_TICKS,
    RaiderDuty, StoryRecord, Team, TerrainVersion, UnsavedChanges, VehicleRecord, World,
};
pub use zombie::{Illumination, SpitGlob, ZombieGoal, ZombieOrigin, ZombieRecord};

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
