//! Animated GIF. Frames are drawn and written one at a time, each holding only the pixels that changed.

use std::borrow::Cow;
use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use prall::glam::DVec2;
use tiny_skia::Pixmap;

use super::panel::{Mark, Panel};
use super::raster;
use crate::failure::Result;

const UNCHANGED: u8 = 255;
/// In hundredths of a second. Viewers slow down anything below 2, and a long run plays faster than life.
const DELAYS: (f64, f64) = (3.0, 8.0);
const LAST_DELAY: u16 = 120;

/// Writes `count` frames, `interval` seconds apart: the backdrop, with `marks_of(frame)` on top.
pub fn write(
    output: &mut impl Write,
    backdrop: &Panel,
    count: usize,
    interval: f64,
    marks_of: impl Fn(usize) -> Vec<Mark>,
) -> Result {
    let backdrop = raster::render(backdrop);
    let render = |frame| {
        let mut pixmap = backdrop.clone();
        raster::draw(&mut pixmap, &marks_of(frame), DVec2::ZERO);
        pixmap
    };
    let mut samples = vec![count / 4, count / 2, count - 1];
    samples.dedup();
    let mut palette = Palette::new(samples.into_iter().map(render));
    let (width, height) = (backdrop.width() as u16, backdrop.height() as u16);
    let mut encoder = Encoder::new(output, width, height, palette.table().as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let mut shown = vec![UNCHANGED; backdrop.pixels().len()];
    let mut changes = shown.clone();
    for frame in 0..count {
        for ((pixel, shown), change) in
            render(frame).data().as_chunks().0.iter().zip(&mut shown).zip(&mut changes)
        {
            let index = palette.index(*pixel);
            *change = if std::mem::replace(shown, index) == index { UNCHANGED } else { index };
        }
        encoder.write_frame(&Frame {
            width,
            height,
            delay: if frame + 1 == count {
                LAST_DELAY
            } else {
                (100.0 * interval).clamp(DELAYS.0, DELAYS.1).round() as u16
            },
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: Cow::Borrowed(&changes),
            ..Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}

/// Up to 255 colours. Pictures here have a few flat colours and the blends at their edges.
struct Palette {
    colours: Vec<[u8; 3]>,
    /// The nearest colour for each bucket that has been asked for.
    nearest: Vec<Option<u8>>,
}

/// Six bits of each channel.
const BUCKETS: usize = 1 << 18;

fn bucket([red, green, blue, _]: [u8; 4]) -> usize {
    (red as usize >> 2) << 12 | (green as usize >> 2) << 6 | blue as usize >> 2
}

fn squared_distance(a: [u8; 3], b: [u8; 3]) -> u64 {
    (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

impl Palette {
    /// Greedily takes the colour that is worst served: its pixels times its squared distance from those taken.
    fn new(samples: impl Iterator<Item = Pixmap>) -> Self {
        let mut sums = vec![[0u64; 4]; BUCKETS];
        for sample in samples {
            for &pixel in sample.data().as_chunks().0 {
                let [red, green, blue, count] = &mut sums[bucket(pixel)];
                (*red, *green, *blue) =
                    (*red + pixel[0] as u64, *green + pixel[1] as u64, *blue + pixel[2] as u64);
                *count += 1;
            }
        }
        let mean = |sum: &[u64; 4]| [0, 1, 2].map(|channel| ((sum[channel] + sum[3] / 2) / sum[3]) as u8);
        let mut candidates: Vec<_> =
            sums.iter().filter(|sum| sum[3] > 0).map(|sum| (mean(sum), sum[3], 1 << 20)).collect();
        let mut colours = Vec::new();
        while colours.len() < candidates.len().min(UNCHANGED.into()) {
            let worst = candidates.iter().max_by_key(|(_, pixels, distance)| pixels * distance);
            let (taken, ..) = *worst.expect("there are more candidates than colours");
            candidates.iter_mut().for_each(|(colour, _, distance)| {
                *distance = squared_distance(*colour, taken).min(*distance)
            });
            colours.push(taken);
        }
        Self { colours, nearest: vec![None; BUCKETS] }
    }

    /// All 256 entries, so that the transparent index is among them.
    fn table(&self) -> [[u8; 3]; 256] {
        std::array::from_fn(|index| self.colours.get(index).copied().unwrap_or_default())
    }

    fn index(&mut self, pixel: [u8; 4]) -> u8 {
        *self.nearest[bucket(pixel)].get_or_insert_with(|| {
            let distance =
                |&index: &usize| squared_distance(self.colours[index], [pixel[0], pixel[1], pixel[2]]);
            (0..self.colours.len()).min_by_key(distance).unwrap_or(0) as u8
        })
    }
}
