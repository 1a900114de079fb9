//! The colours.

/// Red, green, blue and opacity.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    pub fn faded(self, opacity: f64) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f64::from(alpha) * opacity).round() as u8])
    }

    pub fn mixed(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|at| {
            (f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share) as u8
        }))
    }
}

pub const PAPER: Colour = Colour::hex(0xffffff);
pub const INK: Colour = Colour::hex(0x1f2933);
pub const LABEL: Colour = Colour::hex(0x52606d);
pub const GRID: Colour = Colour::hex(0xe9edf1);
pub const FRAME: Colour = Colour::hex(0xb8c2cc);

pub const FIXED: Colour = Colour::hex(0xc5ced8);
pub const GLASS: Colour = Colour::hex(0x6f88a5);
pub const KINEMATIC: Colour = Colour::hex(0x7b8794);
pub const SENSOR: Colour = Colour::hex(0x2f9e6e);
pub const SECTOR: Colour = Colour::hex(0x8c6d31);
pub const ROOM: Colour = Colour::hex(0x0072b2);
pub const VIEW: Colour = Colour::hex(0x6a4c9c);

pub const CONVEX: Colour = Colour::hex(0xd98200);

pub const FAULT: Colour = Colour::hex(0xe01e2d);
pub const FLIPPED: Colour = Colour::hex(0xa020c0);
pub const DEGENERATE: Colour = Colour::hex(0xe68a00);
pub const TANGLED: Colour = Colour::hex(0x0072b2);

/// Bodies whose paths are drawn. After Okabe and Ito's colours for colour-blind readers, and some darker ones.
pub const FOLLOWED: [Colour; 8] = [
    Colour::hex(0x0072b2),
    Colour::hex(0xd55e00),
    Colour::hex(0x009e73),
    Colour::hex(0xcc79a7),
    Colour::hex(0xe69f00),
    Colour::hex(0x6a4c9c),
    Colour::hex(0x2aa5d9),
    Colour::hex(0x8c6d31),
];

/// All other bodies, by their shape.
pub const CROWD: [Colour; 4] =
    [Colour::hex(0x9cc3e4), Colour::hex(0xf2c48d), Colour::hex(0xa5d6b7), Colour::hex(0xd5b8e0)];
