//! The held item's definition and models, looked up for the viewmodel.

use glam::{FloatExt, Vec3};

use crate::camera::LENS_SHARE;
use crate::content::model::Model;
use crate::content::{GunDef, ItemDef, SightDef};
use crate::scene::FrameContext;
use crate::sim::{GunAttachments, HeldGun, Skill};

// These are tangents of half the viewmodel's own field of view, across the screen's shorter side.
// It ignores the player's setting, and narrows behind a scope so that the eye can stay a hand's
// breadth away.
pub const HIP_TANGENT: f32 = 0.52;
const SCOPED_TANGENT: f32 = 0.27;
/// The eye is at least this many metres behind a sight that does not magnify.
const OPEN_SIGHT_RELIEF: f32 = 0.125;

pub struct HeldItemModel<'a> {
    pub item: &'a ItemDef,
    pub model: &'a Model,
    pub hip_position: Vec3,
    pub gun: Option<&'a GunDef>,
    pub attachments: GunAttachments,
    sight: Option<(&'a SightDef, &'a Model)>,
    /// The progress of a reload, from 0 to 1.
    pub reload_progress: f32,
}

impl<'a> HeldItemModel<'a> {
    pub fn new(
        context: &FrameContext<'a>,
        models: impl Fn(&str) -> Option<&'a Model>,
    ) -> Option<Self> {
        let content = &context.client.content;
        let pawn = context.client.pawn();
        let item = content.item(pawn.in_hand.guid()?)?;
        let attachments = pawn.in_hand.attachments();
        let own_sight = Some(item).filter(|item| item.viewer.is_some());
        let sight = attachments.sight.and_then(|guid| content.item(guid)).or(own_sight);
        let reloading = pawn.weapon().filter(|weapon| weapon.is_reloading()).zip(item.gun.as_ref());
        Some(Self {
            item,
            model: models(&item.model)?,
            hip_position: item.usage()?.hip_position(),
            gun: item.gun.as_ref(),
            attachments,
            sight: sight.and_then(|item| Some((item.sight.as_ref()?, models(&item.model)?))),
            reload_progress: reloading.map_or(0.0, |(weapon, gun)| {
                let ticks_left = weapon.trigger.reload_ticks as f32 + 1.0 - context.blend;
                1.0 - ticks_left
                    / HeldGun::reload_length(gun, pawn.skills.mastery(Skill::Dexterity)) as f32
            }),
        })
    }

    pub fn scope(&self) -> Option<&SightDef> {
        self.sight.map(|(sight, _)| sight).filter(|sight| sight.is_scope())
    }

    pub fn eyepiece(&self) -> Option<Vec3> {
        self.sight.map(|(_, model)| self.model.point("rail") + model.point("eyepiece"))
    }

    /// Returns the eye's position in the gun's model when the sight is raised. A scope's lens is
    /// then exactly the right size on screen.
    pub fn aimed_eye(&self) -> Vec3 {
        let on_irons = self.gun.map_or(Vec3::ZERO, |gun| gun.aim_position);
        match (self.eyepiece(), self.scope()) {
            (Some(eyepiece), Some(scope)) => {
                eyepiece + Vec3::Z * scope.lens_radius / (LENS_SHARE * SCOPED_TANGENT)
            }
            // A pistol stays at arm's length.
            (Some(eyepiece), None) => eyepiece
                .with_z((eyepiece.z + OPEN_SIGHT_RELIEF).max(on_irons.z - OPEN_SIGHT_RELIEF / 2.0)),
            (None, _) => on_irons,
        }
    }

    pub fn half_tangent(&self, aim_alpha: f32) -> f32 {
        let aimed = if self.scope().is_some() { SCOPED_TANGENT } else { HIP_TANGENT };
        HIP_TANGENT.lerp(aimed, aim_alpha * aim_alpha)
    }
}
