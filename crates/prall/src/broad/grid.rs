//! The sectors in which moving bodies find their neighbours.
//!
//! A body is listed in the cell of its pivot, in a table whose cells are at least as wide as the body.
//! Bodies with different filters have different tables, so bullets never look at bullets.

use super::NONE;
use super::table::{Block, Cell, EVERYWHERE, SPARE, Table};
use super::track::Track;
use crate::body::BodyState;
use crate::math::simd::prefetch;
use crate::math::{Aabb, Dimension, Each, Vector};
use crate::query::impact::fall_time;
use crate::query::path::Path;
use crate::reuse::{clone_by_field, grow_gently};
use crate::tolerance::{CELL_MARGIN, CELLS_AHEAD, CROSSINGS_PER_LEVEL, MOST_TABLES};

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub cell: Cell,

    pub previous: u32,
    pub table: u16,
    /// Twice the axis along which it leaves, plus one if upwards.
    exit_side: u8,
    /// Cells left in this step, at this level.
    crossings: u8,
    /// The low bits of the step that `crossings` counts.
    step: u8,
}

const UNLISTED: u16 = u16::MAX;

impl Member {
    const ABSENT: Self =
        Self { cell: [0; 3], previous: NONE, table: UNLISTED, exit_side: 0, crossings: 0, step: 0 };

    pub fn is_listed(&self) -> bool {
        self.table != UNLISTED
    }
}

#[derive(Debug, Default)]
pub(crate) struct Grid<D: Dimension> {
    pub(super) origin: D::Vector,
    /// Of the finest cells. Zero puts every body in one cell.
    pub(super) size: D::Vector,
    /// Whether the user has chosen origin and size.
    pub(super) stated: bool,
    pub(super) tables: Vec<Table>,
    pub(super) members: Vec<Member>,
    /// Apart from `members`, since searches read nothing else.
    pub(super) tracks: Vec<Track<D>>,
    /// What the falling tracks fall with.
    pub(super) gravity: D::Vector,
    pub(super) listed: usize,
    /// Since the last review: candidates found, and how many bodies were listed then.
    pub(super) work: usize,
    pub(super) listed_at_review: usize,
}

clone_by_field!(Grid<D> { origin, size, stated, tables, members, tracks, gravity, listed, work, listed_at_review });

impl<D: Dimension> Grid<D> {
    /// Makes room for the body with this index.
    pub fn admit(&mut self, index: u32) {
        while self.members.len() <= index as usize {
            grow_gently(&mut self.members);
            grow_gently(&mut self.tracks);
            self.members.push(Member::ABSENT);
            self.tracks.push(Track::ABSENT);
        }
    }

    #[inline]
    pub fn is_listed(&self, index: u32) -> bool {
        self.members[index as usize].is_listed()
    }

    /// Asks for the body's entries, and for the slots around its cell or, if it is `crossing`, its next one.
    #[inline]
    pub fn fetch(&self, index: u32, crossing: bool) {
        prefetch(&self.tracks[index as usize]);
        let Member { mut cell, table, exit_side, .. } = self.members[index as usize];
        if crossing {
            cell[usize::from(exit_side / 2)] += 2 * i64::from(exit_side % 2) - 1;
        }
        if let Some(table) = self.tables.get(usize::from(table)) {
            table.fetch_around(cell, D::AXES);
        }
    }

    /// How far ahead it pays to search for walls.
    #[inline]
    pub fn lookahead(&self) -> f64 {
        if self.size[0] > 0.0 { CELLS_AHEAD * self.size.min_element() } else { f64::INFINITY }
    }

    /// Shows the body's path to its neighbours' searches. If gravity has changed, all paths must be withdrawn.
    #[inline]
    pub fn publish(&mut self, index: u32, body: &BodyState<D>, gravity: D::Vector) {
        self.gravity = gravity;
        self.tracks[index as usize].follow(body, gravity);
    }

    /// Hides the body from those searches, until it has done its own.
    #[inline]
    pub fn withdraw(&mut self, index: u32) {
        self.tracks[index as usize].reach = f32::NAN;
    }

    /// The body's path and bounding radius. It reads the large record only if it must.
    #[inline(always)]
    pub fn course(&self, index: u32, body: &BodyState<D>) -> (Path<D>, f64) {
        let track = &self.tracks[index as usize];
        track
            .path(self.gravity)
            .map_or_else(|| (body.path, body.reach.into()), |path| (path, track.reach.abs().into()))
    }

    /// The position of the body's origin, if a published path gives it.
    #[inline(always)]
    pub fn position(&self, index: usize, time: f64) -> Option<D::Vector> {
        let track = &self.tracks[index];
        let delay = time - track.time;
        // The same operations as in `Path::position_after`, for the same bits.
        let gain = if track.reach < 0.0 { self.gravity * (0.5 * delay) } else { D::Vector::ZERO };
        track.reach.is_finite().then(|| track.position + (track.velocity + gain) * delay)
    }

    /// Lists the body where it is at `time`, and says when it will leave that cell.
    #[inline]
    pub fn place(&mut self, index: u32, body: &BodyState<D>, time: f64) -> f64 {
        self.place_from(0, index, body, time)
    }

    fn place_from(&mut self, least_level: u8, index: u32, body: &BodyState<D>, time: f64) -> f64 {
        let scaled = (body.centre_at(time) - self.origin) / self.size;
        let width = 2.0 * CELL_MARGIN * f64::from(body.reach) / self.size.min_element();
        // Far out, small cells would have coordinates that an f64 cannot tell apart.
        let distance = scaled.abs().max_element();
        let need = width.max(distance / scale(EVERYWHERE));
        let level = match distance < scale(60) {
            true => (least_level..EVERYWHERE).find(|&level| need <= scale(level)).unwrap_or(EVERYWHERE),
            false => EVERYWHERE,
        };
        let mut cell = [0; 3];
        if level < EVERYWHERE {
            (0..D::AXES).for_each(|axis| cell[axis] = floor(scaled[axis]) >> level);
        }

        let member = &self.members[index as usize];
        let filter = [body.layers, body.hits];
        let table = match self.tables.get(usize::from(member.table)) {
            Some(table) if table.level == level && table.filter == filter => member.table,
            _ => self.table_for(level, filter),
        };
        let member = &mut self.members[index as usize];
        member.crossings = 0;
        if member.table != table || member.cell != cell {
            self.remove(index);
            self.link(index, table, cell);
        }
        self.plan_exit(index, &body.path, time)
    }

    fn table_for(&mut self, level: u8, filter: [u64; 2]) -> u16 {
        // Every search looks at every table, so a world with very many filters shares one that passes all.
        let crowded = self.tables.len() >= MOST_TABLES;
        let suits = |table: &Table| {
            table.level == level && (table.filter == filter || crowded && table.filter == [u64::MAX; 2])
        };
        self.tables.iter().position(suits).unwrap_or_else(|| {
            self.tables.push(Table::new(level, if crowded { [u64::MAX; 2] } else { filter }));
            self.tables.len() - 1
        }) as u16
    }

    #[inline]
    pub(super) fn link(&mut self, index: u32, table: u16, cell: Cell) {
        let first = std::mem::replace(self.tables[usize::from(table)].head_mut(cell), index);
        self.tables[usize::from(table)].count += 1;
        self.listed += 1;
        self.tracks[index as usize].next = first;
        if first != NONE {
            self.members[first as usize].previous = index;
        }
        let member = &mut self.members[index as usize];
        (member.table, member.cell, member.previous) = (table, cell, NONE);
    }

    /// Takes the body out, if it is listed.
    #[inline]
    pub fn remove(&mut self, index: u32) {
        let Member { cell, previous, table, .. } = self.members[index as usize];
        let Some(table) = self.tables.get_mut(usize::from(table)) else { return };
        let next = self.tracks[index as usize].next;
        *(if previous == NONE { table.head_mut(cell) } else { &mut self.tracks[previous as usize].next }) =
            next;
        if next != NONE {
            self.members[next as usize].previous = previous;
        }
        table.count -= 1;
        self.listed -= 1;
        self.members[index as usize].table = UNLISTED;
    }

    #[inline]
    fn plan_exit(&mut self, index: u32, path: &Path<D>, time: f64) -> f64 {
        let member = &mut self.members[index as usize];
        let level = self.tables[usize::from(member.table)].level;
        let path = path.at(time);
        let mut first = (f64::INFINITY, 0);
        for axis in 0..if level < EVERYWHERE { D::AXES } else { 0 } {
            let size = self.size[axis] * scale(level);
            let inside = path.position[axis] - self.origin[axis] - member.cell[axis] as f64 * size;
            let (speed, acceleration) = (path.velocity[axis], path.acceleration[axis]);
            let (delay, upwards) = if acceleration == 0.0 {
                let ahead = if speed > 0.0 { size - inside } else { inside };
                (if speed == 0.0 { f64::INFINITY } else { ahead.max(0.0) / speed.abs() }, speed > 0.0)
            } else {
                let [down, up] =
                    [fall_time(inside, speed, acceleration), fall_time(size - inside, -speed, -acceleration)]
                        .each(|delay| delay.unwrap_or(f64::INFINITY));
                (down.min(up), up < down)
            };
            if delay < first.0 {
                first = (delay, 2 * axis as u8 + u8::from(upwards));
            }
        }
        member.exit_side = first.1;
        path.time_after(first.0)
    }

    /// Moves the body on to its next cell. Gives the time at which it will leave that, and the bodies
    /// that are its neighbours now and were not before.
    #[inline]
    pub fn cross<'a>(
        &mut self,
        index: u32,
        body: &BodyState<D>,
        time: f64,
        step: u32,
        found: &'a mut Vec<u32>,
    ) -> (f64, &'a mut [u32]) {
        let member = &mut self.members[index as usize];
        let level = self.tables[usize::from(member.table)].level;
        let fresh = std::mem::replace(&mut member.step, step as u8) != step as u8;
        member.crossings = if fresh { 1 } else { member.crossings + 1 };
        // Larger cells bound the work on a very fast body. It tries smaller ones again in the next step.
        let raised =
            level > 0 && 4.0 * f64::from(body.reach) * CELL_MARGIN <= self.size.min_element() * scale(level);
        if member.crossings > CROSSINGS_PER_LEVEL || (fresh && raised) {
            let exit_time = self.place_from(if fresh { level - 1 } else { level + 2 }, index, body, time);
            return (exit_time, self.neighbours(index, found));
        }

        let Member { cell: from, table, exit_side, .. } = *member;
        let (axis, upwards) = (usize::from(exit_side / 2), exit_side % 2 == 1);
        let mut to = from;
        to[axis] += if upwards { 1 } else { -1 };
        self.remove(index);
        self.link(index, table, to);
        let exit_time = self.plan_exit(index, &self.course(index, body).0, time);
        let met = self.gather(Some(table), found, |other| {
            let (before, mut block) = (other.neighbourhood(from, level), other.neighbourhood(to, level));
            if upwards {
                block[0][axis] = before[1][axis] + 1;
            } else {
                block[1][axis] = before[0][axis] - 1;
            }
            block
        });
        (exit_time, met)
    }

    /// Every body that this one could touch while both stay in their cells, and some more. It may find itself.
    #[inline]
    pub fn neighbours<'a>(&mut self, index: u32, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        let Member { cell, table, .. } = self.members[index as usize];
        let Some(level) = self.tables.get(usize::from(table)).map(|table| table.level) else {
            return &mut [];
        };
        self.gather(Some(table), found, |other| other.neighbourhood(cell, level))
    }

    /// Every body that could reach into `region`, and some more.
    pub fn near<'a>(&mut self, region: &Aabb<D>, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        let corners = [region.min, region.max].each(|corner| ((corner - self.origin) / self.size).to_3d());
        let finite = corners.iter().all(|corner| corner.abs().cmplt(Vector::splat(scale(60))).all());
        self.gather(None, found, |table| match finite {
            true => [0, 1].each(|end| {
                corners[end].to_array().map(|at| (floor(at) >> table.level) + 2 * end as i64 - 1)
            }),
            false => table.neighbourhood([0; 3], EVERYWHERE),
        })
    }

    #[inline(always)]
    fn gather<'a>(
        &mut self,
        own: Option<u16>,
        found: &'a mut Vec<u32>,
        block: impl Fn(&Table) -> Block,
    ) -> &'a mut [u32] {
        if found.len() < self.listed + SPARE {
            found.resize(self.listed + SPARE, NONE);
        }
        let own = own.map(|table| &self.tables[usize::from(table)]);
        let mut length = 0;
        for table in self.tables.iter().filter(|table| own.is_none_or(|own| table.matters_to(own))) {
            length = table.heads_in(block(table), D::AXES, found, length);
        }
        // Each body found adds its successor, again without a branch.
        let (mut done, found, tracks) = (0, &mut found[..], &self.tracks[..]);
        while done < length {
            let next = tracks[found[done] as usize].next;
            found[length] = next;
            length += usize::from(next != NONE);
            done += 1;
        }
        self.work += length + 1;
        &mut found[..length]
    }
}

/// 2^level
#[inline(always)]
fn scale(level: u8) -> f64 {
    (1_i64 << level) as f64
}

/// `f64::floor` is a library call on the baseline x86-64.
#[inline(always)]
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole - i64::from(whole as f64 > value)
}
