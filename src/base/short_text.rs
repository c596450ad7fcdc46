//! Text that is formatted on the stack, for what is shown in every frame.

/// Only a text of more bytes than this goes to the heap.
const INLINE_BYTES: usize = 96;

pub type ShortText = smallstr::SmallString<[u8; INLINE_BYTES]>;

/// Does what `format!` does, and returns a `ShortText`.
macro_rules! short_text {
    ($($arguments:tt)+) => {{
        let mut text = $crate::base::ShortText::new();
        // Writing to a string cannot fail.
        std::fmt::Write::write_fmt(&mut text, format_args!($($arguments)+)).ok();
        text
    }};
}

pub(crate) use short_text;
