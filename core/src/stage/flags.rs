//! Small sets of named bits.

/// Declares a set type with a constant for each member.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident = $bit:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(u16);

        impl $name {
            $($(#[$member_doc])* pub const $member: Self = Self(1 << $bit);)+
            /// The empty set.
            pub const NONE: Self = Self(0);
            /// Every member.
            pub const ALL: Self = Self(0 $(| 1 << $bit)+);

            /// The set as a number, to store.
            pub const fn bits(self) -> u16 {
                self.0
            }

            /// The set that a number stands for. Bits without a meaning are dropped.
            pub const fn from_bits(bits: u16) -> Self {
                Self(bits & Self::ALL.0)
            }

            /// Whether every member of `other` is in this set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// This set less the members of `other`.
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// This set with each member of `other` switched in or out.
            pub const fn toggled(self, other: Self) -> Self {
                Self(self.0 ^ other.0)
            }
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

pub(super) use flags;
