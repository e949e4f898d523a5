//! The header and the table of sections.

use core::fmt;

use bytemuck::{Pod, Zeroable};
use crc::{CRC_32_ISO_HDLC, Crc, Table};

#[cfg(target_endian = "big")]
compile_error!("cartridges are little-endian and are read in place");

/// KiB of tables. A board has little flash to spare, and a desktop has large cartridges to check.
const CRC_TABLES: usize = if cfg!(target_os = "none") { 1 } else { 16 };
static CRC: Crc<u32, Table<CRC_TABLES>> = Crc::<u32, Table<CRC_TABLES>>::new(&CRC_32_ISO_HDLC);

/// The index that names nothing.
pub const NONE: u32 = u32::MAX;

/// Why bytes are not a cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum CartridgeError {
    /// They are some other kind of file.
    Foreign,
    /// They do not start at a multiple of 4 in memory.
    Misaligned,
    /// A later version of Halation packed them.
    Newer,
    /// There are fewer than the header says.
    Truncated,
    /// The checksum is wrong, or a record points at nothing.
    Damaged,
    /// A frame would draw more than [`Cartridge::MAX_LOAD`](super::Cartridge::MAX_LOAD).
    TooLarge,
}

impl fmt::Display for CartridgeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Foreign => "this is not a Halation cartridge",
            Self::Misaligned => "the cartridge must start at a multiple of 4 bytes in memory",
            Self::Newer => "a newer Halation packed this cartridge; update, or pack it again",
            Self::Truncated => "the cartridge is truncated; copy or pack it again",
            Self::Damaged => "the cartridge is damaged; copy or pack it again",
            Self::TooLarge => "the scene draws over a million clusters and objects; simplify it",
        })
    }
}

impl core::error::Error for CartridgeError {}

/// What a section is an array of.
pub trait Record: Pod {
    /// The section's name.
    const TAG: [u8; 4];
}

/// The bytes that every [`Span`] in a record points into.
impl Record for u8 {
    const TAG: [u8; 4] = *b"DATA";
}

/// Declares a struct that is stored as it lies in memory, with a section of its own if it is
/// given a tag.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident $(in $tag:literal)? {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
        }

        $(impl $crate::cartridge::Record for $name {
            const TAG: [u8; 4] = *$tag;
        })?
    };
}

pub(crate) use record;

/// Some bytes within a larger run of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// Where they start.
    pub offset: u32,
    /// How many there are.
    pub length: u32,
}

impl Span {
    /// The items here, if they are whole, aligned and inside `bytes`.
    pub(super) fn of<T: Pod>(self, bytes: &[u8]) -> Option<&[T]> {
        let part = bytes.get(self.offset as usize..)?;
        bytemuck::try_cast_slice(part.get(..self.length as usize)?).ok()
    }
}

record! {
    /// An entry in the table that follows the header.
    Section {
        /// A [`Record::TAG`]. Readers skip tags that they do not know.
        tag: [u8; 4],
        /// Counted from the cartridge's first byte.
        span: Span,
    }
}

record! {
    /// A cartridge's first bytes.
    Header {
        /// [`Self::MAGIC`].
        magic: [u8; 8],
        /// [`Self::VERSION`].
        version: u32,
        /// Of the whole cartridge. Bytes past it are ignored, so it may be read from flash.
        length: u32,
        /// The CRC-32 of everything after the header.
        checksum: u32,
        /// How many sections there are, at most 128.
        sections: u32,
    }
}

impl Header {
    /// What every cartridge starts with.
    pub const MAGIC: [u8; 8] = *b"HALATION";
    /// The version that is written, and the newest that is read.
    pub const VERSION: u32 = 1;
    /// The longest table.
    const MAX_SECTIONS: u32 = 128;

    /// The header for `body`, which starts with a table of so many sections.
    pub fn sealing(body: &[u8], sections: u32) -> Self {
        Self {
            magic: Self::MAGIC,
            version: Self::VERSION,
            length: u32::try_from(size_of::<Self>() + body.len()).unwrap_or(u32::MAX),
            checksum: CRC.checksum(body),
            sections,
        }
    }
}

/// A cartridge whose header and table are sound.
#[derive(Clone, Copy)]
pub(super) struct Container<'a> {
    pub header: &'a Header,
    pub bytes: &'a [u8],
    /// Each [`Section`] as words. A Cortex-M0+ would compare its tag a byte at a time.
    table: &'a [[u32; 3]],
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, CartridgeError> {
        use CartridgeError::{Damaged, Foreign, Misaligned, Newer, Truncated};

        if !bytes.starts_with(&Header::MAGIC) {
            return Err(Foreign);
        }
        let header = bytes.get(..size_of::<Header>()).ok_or(Truncated)?;
        let header: &Header = bytemuck::try_from_bytes(header).map_err(|_| Misaligned)?;
        if header.version > Header::VERSION {
            return Err(Newer);
        }
        let bytes = bytes.get(..header.length as usize).ok_or(Truncated)?;
        let body = bytes.get(size_of::<Header>()..).ok_or(Damaged)?;
        if header.version != Header::VERSION || header.sections > Header::MAX_SECTIONS {
            return Err(Damaged);
        }
        let table = Span {
            offset: 0,
            length: header.sections * size_of::<Section>() as u32,
        };
        let table: &[Section] = table.of(body).ok_or(Damaged)?;
        // The count is outside the checksum, so it must agree with where the sections start.
        let end = (size_of::<Header>() + size_of_val(table)) as u32;
        if table
            .first()
            .map_or(header.length, |first| first.span.offset)
            != end
        {
            return Err(Damaged);
        }
        Ok(Self {
            header,
            bytes,
            table: bytemuck::cast_slice(table),
        })
    }

    /// Whether the checksum is right. This reads every byte.
    pub fn is_intact(&self) -> bool {
        let body = self.bytes.get(size_of::<Header>()..);
        body.is_some_and(|body| CRC.checksum(body) == self.header.checksum)
    }

    /// A section's records. A missing section has none.
    pub fn section<T: Record>(&self) -> Result<&'a [T], CartridgeError> {
        self.find(T::TAG)
            .map_or(Some(&[][..]), |span| span.of(self.bytes))
            .ok_or(CartridgeError::Damaged)
    }

    fn find(&self, tag: [u8; 4]) -> Option<Span> {
        let tag = u32::from_ne_bytes(tag);
        let &[_, offset, length] = self.table.iter().find(|section| section[0] == tag)?;
        Some(Span { offset, length })
    }
}
