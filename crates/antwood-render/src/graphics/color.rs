//! Colors and the palette.

use std::fmt;

/// An RGB color, which is displayed as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub u8, pub u8, pub u8);

/// Okabe and Ito's colorblind-safe palette, with indigo instead of black.
const PALETTE: [Color; Color::PALETTE_SIZE] = [
    Color(0x00, 0x72, 0xb2),
    Color(0xe6, 0x9f, 0x00),
    Color(0x00, 0x9e, 0x73),
    Color(0xcc, 0x79, 0xa7),
    Color(0x56, 0xb4, 0xe9),
    Color(0xd5, 0x5e, 0x00),
    Color(0xf0, 0xe4, 0x42),
    Color(0x33, 0x22, 0x88),
];

impl Color {
    /// Primary text.
    pub const FOREGROUND: Self = Self(0x1c, 0x23, 0x2b);
    /// Secondary text.
    pub const MUTED: Self = Self(0x57, 0x61, 0x6d);
    /// Outlines and edges.
    pub const LINE: Self = Self(0xa9, 0xb2, 0xbd);
    /// Grid lines and neutral fills.
    pub const LIGHT_GRAY: Self = Self(0xe6, 0xe9, 0xed);
    /// The background.
    pub const BACKGROUND: Self = Self(0xff, 0xff, 0xff);
    /// Selected or highlighted elements.
    pub const ACCENT: Self = PALETTE[0];
    /// The number of distinct series colors.
    pub const PALETTE_SIZE: usize = 8;

    /// The color of the series at `index`. The palette repeats after its last color.
    pub fn from_palette(index: usize) -> Self {
        PALETTE[index % Self::PALETTE_SIZE]
    }

    /// This color mixed with white: `strength` 1 gives the color itself, and 0 gives white.
    #[must_use]
    pub fn with_tint(self, strength: f64) -> Self {
        let mix_channel =
            |channel: u8| (255.0 - strength.clamp(0.0, 1.0) * f64::from(255 - channel)).round() as u8;
        Self(mix_channel(self.0), mix_channel(self.1), mix_channel(self.2))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
