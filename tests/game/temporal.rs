//! Temporal anti-aliasing.
