//! Wavefront OBJ.

use std::mem;

use prall::glam::DVec3;

use super::error::{Error, Result, quoted};
use super::face::{Splitter, check_corners};
use super::limits::{Budget, TRIANGLES};
use super::pieces::{Slot, at};
use super::traits::Traits;
use super::{Context, Mesh, text};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Mesh>> {
    let mut reader = Reader {
        context,
        vertices: Vec::new(),
        corners: Vec::new(),
        faces: Vec::new(),
        highest: (0, 0),
        object: Traits::default(),
        group: Traits::default(),
        slot: None,
        triangles: Budget::new(TRIANGLES, "triangles"),
    };
    let text = text::decode(bytes);
    let mut lines = text::lines(&text).map(|(number, line)| (number, trimmed(line)));
    while let Some((number, mut line)) = lines.next() {
        let is_name = matches!(line.split_ascii_whitespace().next(), Some("o" | "g" | "usemtl" | "mtllib"));
        let mut joined = String::new();
        loop {
            if !is_name {
                line = line.split('#').next().unwrap_or_default().trim_end();
            }
            // In Shift JIS, Big5 and GBK, the last byte of a letter may be that of a backslash.
            let start = line.strip_suffix('\\').filter(|start| !is_name || start.ends_with([' ', '\t']));
            let Some(start) = start else { break };
            joined.extend([start, " "]);
            line = lines.next().map_or("", |(_, line)| line);
        }
        if !joined.is_empty() {
            joined.push_str(line);
            line = &joined;
        }
        reader.statement(line, number).map_err(|error| error.at(format!("line {number}")))?;
    }
    reader.finish()
}

/// DOS tools end their files with Ctrl-Z.
fn trimmed(line: &str) -> &str {
    line.trim_matches(|each: char| each.is_whitespace() || matches!(each, '\u{1a}' | '\0'))
}

/// Exporters write names such as `Box#1` and `Material #25`, so only a `#` that stands alone starts a comment.
fn without_comment(name: &str) -> &str {
    let is_blank = |next: Option<char>| next.is_none_or(char::is_whitespace);
    let stands_alone = |&(at, _): &(usize, &str)| {
        is_blank(name[..at].chars().next_back()) && is_blank(name[at + 1..].chars().next())
    };
    name.match_indices('#').find(stands_alone).map_or(name, |(at, _)| name[..at].trim_end())
}

struct Reader<'a, 'b> {
    context: &'a mut Context<'b>,
    vertices: Vec<DVec3>,
    /// Of all faces, one after the other. A face may come before its vertices, so it is split later.
    corners: Vec<u32>,
    /// Where each face ends in `corners`, and its slot.
    faces: Vec<(u32, u32)>,
    /// The highest vertex number in any face, and its line.
    highest: (u32, usize),
    object: Traits,
    group: Traits,
    /// For the object and the group together, once a face has asked for it.
    slot: Option<Option<Slot>>,
    triangles: Budget,
}

impl Reader<'_, '_> {
    fn statement(&mut self, line: &str, number: usize) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        let rest = line.trim_ascii_start()[keyword.len()..].trim_start();
        let is_kept = self.context.selection.keeps(self.object.choice.and(self.group.choice));
        match keyword {
            "v" => self.vertices.push(text::vertex(&mut words)?),
            "f" | "fo" if is_kept => self.face(words, number)?,
            // Each holds until the next of its own kind.
            "o" => (self.object, self.slot) = (self.named(rest, false), None),
            "g" => (self.group, self.slot) = (self.named(rest, true), None),
            "l" | "p" if is_kept => {
                self.context.warn("lines and points (`l`, `p`) have no surface and are left out")
            }
            "surf" | "curv" if is_kept => {
                return Err(Error::new(format!("free-form geometry (`{keyword}`) is not supported"))
                    .fix("convert it to polygons when exporting"));
            }
            "call" | "csh" => {
                return Err(Error::new(format!("the statement `{keyword}` is not supported"))
                    .fix("export everything into one file"));
            }
            "f" | "fo" | "l" | "p" | "surf" | "curv" | "curv2" | "vt" | "vn" | "vp" | "s" | "mg"
            | "usemtl" | "mtllib" | "usemap" | "maplib" | "bevel" | "c_interp" | "d_interp" | "lod"
            | "shadow_obj" | "trace_obj" | "ctech" | "stech" | "cstype" | "deg" | "bmat" | "step"
            | "parm" | "trim" | "hole" | "scrv" | "sp" | "end" | "con" => {}
            // Skipping a garbled vertex would shift every later index.
            _ if is_garbled_geometry(keyword) => {
                return Err(Error::new(format!("{} is no OBJ statement", quoted(keyword)))
                    .fix("write `v` or `f` in lower case, followed by a space"));
            }
            _ => self.context.warn(format!("the unknown statement {} is skipped", quoted(keyword))),
        }
        Ok(())
    }

    /// The standard reads a list of names after `g`; many exporters mean one with spaces in it.
    fn named(&mut self, text: &str, is_list: bool) -> Traits {
        let name = without_comment(text);
        let mut traits = Traits { name: name.into(), ..Traits::default() };
        let words = name.split_ascii_whitespace().take_while(|word| is_list && !word.starts_with('#'));
        for name in [name, text].into_iter().chain(words) {
            self.context.choose(&mut traits, name);
        }
        traits
    }

    fn slot(&mut self) -> Result<Option<Slot>> {
        if self.slot.is_none() {
            let named = if self.object.name.is_empty() { &self.group } else { &self.object };
            let both = Traits { choice: self.object.choice.and(self.group.choice), ..named.clone() };
            self.slot = Some(self.context.slot(&both)?);
        }
        Ok(self.slot.flatten())
    }

    fn face<'w>(&mut self, words: impl Iterator<Item = &'w str>, line: usize) -> Result<()> {
        let Some(slot) = self.slot()? else { return Ok(()) };
        let start = self.corners.len();
        for word in words {
            let number = self.vertex_number(word)?;
            if number > self.highest.0 {
                self.highest = (number, line);
            }
            self.corners.push(number - 1);
            check_corners(self.corners.len() - start)?;
        }
        let count = self.corners.len() - start;
        if count < 3 {
            self.corners.truncate(start);
            self.context.warn("faces with fewer than three corners are left out");
            return Ok(());
        }
        self.faces.push((self.corners.len() as u32, slot as u32));
        self.triangles.spend(count - 2)
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative number counts back from the last vertex.
    fn vertex_number(&self, corner: &str) -> Result<u32> {
        let digits = &corner[..corner.bytes().position(|byte| byte == b'/').unwrap_or(corner.len())];
        let count = self.vertices.len() as i64;
        match digits.parse::<i32>().map(i64::from) {
            Ok(number @ 1..) => Ok(number as u32),
            Ok(0) => Err(Error::new("a face uses vertex 0").fix("OBJ counts vertices from 1")),
            Ok(back) if count + back >= 0 => Ok((count + back + 1) as u32),
            Ok(back) => {
                Err(Error::new(format!("a face uses vertex {back}, but only {count} come before it")))
            }
            Err(_) => Err(Error::new(format!("{} is not a vertex number", quoted(corner)))),
        }
    }

    fn finish(self) -> Result<Vec<Mesh>> {
        let ((highest, line), count) = (self.highest, self.vertices.len());
        if highest as usize > count {
            let cause = format!("a face uses vertex {highest}, but the file has only {count}");
            return Err(Error::new(cause).at(format!("line {line}")));
        }
        let (mut triangles, mut splitter, mut start) = (Vec::new(), Splitter::default(), 0);
        for (end, slot) in self.faces {
            let face = &self.corners[mem::replace(&mut start, end) as usize..end as usize];
            splitter.split(face, &self.vertices, at(&mut triangles, slot as Slot));
        }
        let mut numbers = vec![None; count];
        Ok(triangles
            .into_iter()
            .map(|triangles| with_own_vertices(triangles, &self.vertices, &mut numbers))
            .collect())
    }
}

fn is_garbled_geometry(keyword: &str) -> bool {
    let rest = keyword.strip_prefix(['v', 'V', 'f', 'F']);
    rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
}

/// A mesh with those of `all` vertices that it uses, in their order. `numbers` is scratch space, all `None`.
fn with_own_vertices(mut triangles: Vec<[u32; 3]>, all: &[DVec3], numbers: &mut [Option<u32>]) -> Mesh {
    let corners = triangles.as_flattened_mut();
    let mut used: Vec<_> = corners
        .iter()
        .map(|&corner| corner as usize)
        .filter(|&corner| numbers[corner].replace(0).is_none())
        .collect();
    used.sort_unstable();
    (0..).zip(&used).for_each(|(number, &vertex)| numbers[vertex] = Some(number));
    corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize].expect("numbered above"));
    used.iter().for_each(|&vertex| numbers[vertex] = None);
    Mesh { vertices: used.iter().map(|&vertex| all[vertex]).collect(), triangles, ..Mesh::default() }
}
