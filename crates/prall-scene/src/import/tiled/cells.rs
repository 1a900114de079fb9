//! The cells of a tile layer, in every encoding.

use std::borrow::Cow;

use data_url::forgiving_base64;
use prall::glam::DVec2;

use super::model::{Data, Layer, Map};
use crate::import::error::{Error, Result, quoted};
use crate::import::limits::Budget;
use crate::import::unpack;

/// A tile's number over all tilesets, with its flips in the four highest bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub(super) u32);

impl Gid {
    /// Zero for an empty cell.
    pub(super) fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Horizontal, vertical, diagonal (on hexagonal maps: 60°), and 120°.
    pub(super) fn flags(self) -> [bool; 4] {
        [31, 30, 29, 28].map(|bit| self.0 >> bit & 1 == 1)
    }
}

/// A rectangle of cells: a whole layer, or a chunk of an infinite one.
pub(super) struct Block<'a> {
    corner: DVec2,
    width: usize,
    gids: Cow<'a, [u32]>,
}

impl Block<'_> {
    /// The column, row and tile of the cells that are not empty, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = (DVec2, Gid)> {
        let place =
            |index: usize| self.corner + DVec2::new((index % self.width) as f64, (index / self.width) as f64);
        let filled = self.gids.iter().map(|&gid| Gid(gid)).enumerate().filter(|(_, gid)| gid.number() != 0);
        filled.map(move |(index, gid)| (place(index), gid))
    }
}

pub(super) fn blocks<'a>(layer: &'a Layer, map: &Map, budget: &mut Budget) -> Result<Vec<Block<'a>>> {
    let mut block = |x, y, width: usize, height, data| {
        let count = width.saturating_mul(height);
        budget.spend(count)?;
        let gids = decode(data, layer, count)?;
        if gids.len() != count {
            return Err(Error::new(format!("the data has {} cells, not {width} × {height}", gids.len())));
        }
        Ok(Block { corner: DVec2::new(layer.x + x, layer.y + y), width, gids })
    };
    let is_blank = match &layer.data {
        Data::Gids(gids) => gids.is_empty(),
        Data::Text(text) => text.trim().is_empty(),
    };
    if layer.chunks.is_empty() && !(map.infinite && is_blank) {
        let (width, height) = (layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height));
        return Ok(vec![block(0.0, 0.0, width, height, &layer.data)?]);
    }
    let chunks = layer.chunks.iter().map(|chunk| {
        block(chunk.x.into(), chunk.y.into(), chunk.width, chunk.height, &chunk.data)
            .map_err(|error| error.at(format!("the chunk at ({}, {})", chunk.x, chunk.y)))
    });
    chunks.collect()
}

fn decode<'a>(data: &'a Data, layer: &Layer, count: usize) -> Result<Cow<'a, [u32]>> {
    let unsupported = |what, name| {
        Error::new(format!("the {what} {} is not supported", quoted(name)))
            .fix("set the tile layer format to CSV")
    };
    let text = match data {
        Data::Gids(gids) => return Ok(Cow::Borrowed(gids)),
        Data::Text(text) => text,
    };
    match layer.encoding.as_str() {
        "csv" => {
            let words =
                text.split(|each: char| each == ',' || each.is_whitespace()).filter(|word| !word.is_empty());
            words
                .map(|word| word.parse().map_err(|_| Error::new(format!("{} is no tile id", quoted(word)))))
                .collect()
        }
        "base64" => {
            let packed = forgiving_base64::decode_to_vec(text.as_bytes())
                .map_err(|error| Error::new(format!("the base64 data is damaged: {error}")))?;
            let bytes = match layer.compression.as_str() {
                "" => packed,
                "zlib" => unpack::zlib(&packed, 4 * count)?,
                "gzip" => unpack::gzip(&packed, 4 * count)?,
                "zstd" => unpack::zstd(&packed, 4 * count)?,
                other => return Err(unsupported("compression", other)),
            };
            Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
        }
        other => Err(unsupported("encoding", other)),
    }
}
