//! The reasons for which the server refuses a request, with the text that a player is shown.

use serde::{Deserialize, Serialize};

use super::AttachmentMount;
use super::building::PlacementError;
use crate::base::TimeOfDay;
use crate::content::{ClothingSlot, GridSize, ItemDef};

/// Why the server said no.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum RequestRefusal {
    #[error("no room in the inventory: it needs a free space of {size} cells{}", room_for_more(*count))]
    NoRoom { size: GridSize, count: u32 },
    #[error("it does not fit there")]
    NoRoomThere,
    #[error("there is nothing here to take")]
    NothingToTake,
    #[error("there is nothing in that cell")]
    EmptyCell,
    #[error("that is no longer within reach")]
    OutOfReach,
    #[error("the hands are busy with something from that garment")]
    Busy,
    #[error(transparent)]
    CannotBuild(#[from] PlacementError),
    #[error("no piece is in hand")]
    NoPiece,
    #[error("the hands are busy")]
    HandsBusy,
    #[error("the world has all the pieces that it can hold")]
    TooManyPieces,
    #[error("that belongs to somebody outside your group")]
    NotYours,
    #[error("it is locked, and needs: {key}")]
    Locked { key: String },
    #[error("somebody is in the doorway")]
    DoorwayTaken,
    #[error("it still needs: {0}")]
    NeedsParts(String),
    #[error("something else comes first: {0}")]
    NotYet(String),
    #[error("it is ready, and can be started from {from} to {to}")]
    WrongHour { from: TimeOfDay, to: TimeOfDay },
    #[error("you cannot rest while you are hunted")]
    Hunted,
    #[error("that is made beside a {0}")]
    NotNear(String),
    #[error("it holds something up; take that back first")]
    LoadBearing,
    #[error("your bed is inside somebody else's building")]
    BedEnclosed,
    #[error("zombies are at your bed, so you woke away from it")]
    BedOverrun,
    #[error("its tank is full")]
    TankFull,
    #[error("nobody has invited you")]
    NotInvited,
    #[error("that needs the permission `workzone`")]
    NoWorkzone,
    #[error("that needs {count} more of: {item}")]
    Lacks { item: String, count: u16 },
    #[error("that costs {0} experience")]
    TooLittleXp(u32),
    #[error("that skill is at its highest level")]
    Mastered,
    #[error("nobody who needs that is within reach")]
    NoPatient,
    #[error("there is no free seat")]
    NoFreeSeat,
    #[error("it is a wreck")]
    Wrecked,
    #[error("there is no room to get out here")]
    NoWayOut,
    #[error("you are in the air; hold use to jump out")]
    Airborne,
    #[error("there is no such look")]
    UnknownLook,
    #[error("that face is only for supporters of this server")]
    NotASupporter,
    #[error("{0}")]
    NotSaved(String),
    #[error("there is no `{0}` in the inventory; `give {0}` adds one")]
    NotOwned(String),
    #[error("`{item}` is not a {kind}")]
    WrongKind { item: String, kind: String },
    #[error("no gun is in hand; `equip` one first")]
    NoGun,
    #[error("there is nothing in hand")]
    NothingHeld,
    #[error("`{attachment}` does not fit `{gun}`")]
    DoesNotFit { attachment: String, gun: String },
    #[error("the gun has no {0} on it")]
    EmptyMount(AttachmentMount),
    #[error("the dead cannot do that")]
    Dead,
    #[error("there is no player {0}")]
    UnknownPlayer(String),
    #[error("nothing is worn in the {0} slot")]
    EmptySlot(ClothingSlot),
    #[error("the server has no such item")]
    UnknownItem,
    #[error("only a skirmish has loadouts")]
    NoLoadouts,
    #[error("nothing can be dropped on a course")]
    OnTheCourse,
    #[error("this game has no teams")]
    NoTeams,
    #[error("the other team has too many players already")]
    TeamIsFull,
    #[error("that place is {0}")]
    BadPlace(String),
    #[error("asked too soon after the last time")]
    TooSoon,
    #[error("only an admin may do that")]
    NotAdmin,
    #[error("{0}")]
    BadCommand(String),
    /// The client gives this answer itself.
    #[error("the connection was lost before the server answered")]
    ConnectionLost,
}

fn room_for_more(count: u32) -> String {
    if count > 1 { format!(", and room for {} more", count - 1) } else { String::new() }
}

impl RequestRefusal {
    pub fn wrong_kind(item: &ItemDef, kind: &str) -> Self {
        Self::WrongKind { item: item.id.clone(), kind: kind.to_owned() }
    }
}
