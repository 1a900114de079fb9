//! Wavefront OBJ.

use std::mem;

use prall::glam::DVec3;

use super::error::{Error, Result, quoted};
use super::face::{Splitter, check_corners};
use super::limits::{Budget, TRIANGLES};
use super::selection::Choice;
use super::{Context, Mesh, text};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Mesh> {
    let mut reader = Reader {
        context,
        vertices: Vec::new(),
        corners: Vec::new(),
        face_ends: Vec::new(),
        highest: (0, 0),
        object: Choice::default(),
        group: Choice::default(),
        triangles: Budget::new(TRIANGLES, "triangles"),
    };
    let text = text::decode(bytes);
    let mut lines = text::lines(&text).map(|(number, line)| (number, without_comment(line)));
    while let Some((number, mut line)) = lines.next() {
        let mut joined = String::new();
        while let Some(start) = line.strip_suffix('\\') {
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

/// A `#` inside a word, as in the name `Box#1`, starts no comment.
fn without_comment(line: &str) -> &str {
    let is_name = line.starts_with(['o', 'g']);
    let starts_comment = |&(at, _): &(usize, &str)| !is_name || line[..at].ends_with([' ', '\t']);
    let end = line.match_indices('#').find(starts_comment).map_or(line.len(), |(at, _)| at);
    // DOS tools end their files with Ctrl-Z.
    line[..end].trim_matches(|each: char| each.is_whitespace() || matches!(each, '\u{1a}' | '\0'))
}

struct Reader<'a, 'b> {
    context: &'a mut Context<'b>,
    vertices: Vec<DVec3>,
    /// Of all faces, one after the other. A face may come before its vertices, so it is split later.
    corners: Vec<u32>,
    face_ends: Vec<u32>,
    /// The highest vertex number in any face, and its line.
    highest: (u32, usize),
    object: Choice,
    group: Choice,
    triangles: Budget,
}

impl Reader<'_, '_> {
    fn statement(&mut self, line: &str, number: usize) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        let rest = line.trim_ascii_start()[keyword.len()..].trim_start();
        let selection = &mut self.context.selection;
        let is_kept = selection.keeps(self.object.and(self.group));
        match keyword {
            "v" => self.vertices.push(text::vertex(&mut words)?),
            "f" | "fo" if is_kept => self.face(words, number)?,
            "o" => (self.object, self.group) = (selection.enter(Choice::default(), rest), Choice::default()),
            // The standard reads several names here; many exporters mean one with spaces in it.
            "g" => {
                let whole = selection.enter(Choice::default(), rest);
                self.group = words.fold(whole, |choice, name| selection.enter(choice, name));
            }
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

    fn face<'w>(&mut self, words: impl Iterator<Item = &'w str>, line: usize) -> Result<()> {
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
        self.face_ends.push(self.corners.len() as u32);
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

    fn finish(self) -> Result<Mesh> {
        let ((highest, line), count) = (self.highest, self.vertices.len());
        if highest as usize > count {
            let cause = format!("a face uses vertex {highest}, but the file has only {count}");
            return Err(Error::new(cause).at(format!("line {line}")));
        }
        let (mut triangles, mut splitter, mut start) = (Vec::new(), Splitter::default(), 0);
        for end in self.face_ends {
            let face = &self.corners[mem::replace(&mut start, end) as usize..end as usize];
            splitter.split(face, &self.vertices, &mut triangles);
        }
        Ok(without_unused_vertices(self.vertices, triangles))
    }
}

fn is_garbled_geometry(keyword: &str) -> bool {
    let rest = keyword.strip_prefix(['v', 'V', 'f', 'F']);
    rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
}

fn without_unused_vertices(all: Vec<DVec3>, mut triangles: Vec<[u32; 3]>) -> Mesh {
    let mut renumbered = vec![None; all.len()];
    triangles.as_flattened().iter().for_each(|&corner| renumbered[corner as usize] = Some(0));
    let mut vertices = Vec::new();
    for (number, vertex) in renumbered.iter_mut().zip(all).filter(|(number, _)| number.is_some()) {
        *number = Some(vertices.len() as u32);
        vertices.push(vertex);
    }
    for corner in triangles.as_flattened_mut() {
        *corner = renumbered[*corner as usize].expect("marked above");
    }
    Mesh { vertices, triangles }
}
