//! The mistakes that planning finds.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("pass `{pass}` {kind}")]
pub struct GraphPlanError {
    pub pass: &'static str,
    pub kind: GraphErrorKind,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphErrorKind {
    #[error("has the name of an earlier pass")]
    DuplicateName,
    #[error("reads `{0}` before anything has written it")]
    Unwritten(&'static str),
    #[error("uses a handle to `{0}` that a later write has outdated")]
    Outdated(&'static str),
    #[error("reads `{0}` while writing it")]
    Feedback(&'static str),
    #[error("reads `{0}`, which has several samples a pixel and must be resolved first")]
    Unresolved(&'static str),
    #[error("carries on in `{0}`, which is not kept from frame to frame")]
    NotPersistent(&'static str),
    #[error("draws into `{0}`, whose size or samples differ from its other target's")]
    Mismatched(&'static str),
    #[error("uses a layer or a mip that `{0}` does not have")]
    NoSuchImage(&'static str),
    #[error("binds nothing to `{binding}`, which {shader}.wgsl uses")]
    Unbound { binding: String, shader: &'static str },
    #[error("binds `{0}`, which none of its shaders uses")]
    Unused(&'static str),
    #[error("binds {found} to `{binding}`, where {shader}.wgsl wants {wanted}")]
    WrongKind {
        binding: &'static str,
        shader: &'static str,
        found: &'static str,
        wanted: &'static str,
    },
    #[error("disagrees with {shader}.wgsl: {difference}")]
    WrongLayout { shader: &'static str, difference: String },
    #[error("has targets that do not suit {0}.wgsl")]
    WrongTargets(&'static str),
}
