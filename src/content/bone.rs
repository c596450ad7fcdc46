use strum::{EnumString, IntoStaticStr, VariantArray};

/// The joints of every person. A parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Bone {
    Hips,
    Chest,
    Head,
    ArmRight,
    ForearmRight,
    ArmLeft,
    ForearmLeft,
    ThighRight,
    ShinRight,
    ThighLeft,
    ShinLeft,
}
