//! STL, binary and text.

use std::iter;

use prall::glam::DVec3;

use super::error::{Error, Result, quoted};
use super::face::{Splitter, check_corners};
use super::limits::{Budget, TRIANGLES, check_coordinates};
use super::pieces::{Slot, at};
use super::traits::Traits;
use super::{Context, Mesh, text};

/// 80 free bytes and the number of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Mesh>> {
    // Many binary files begin with "solid" too, so the length decides first.
    let count = bytes.first_chunk::<HEADER>().map(|[.., a, b, c, d]| u32::from_le_bytes([*a, *b, *c, *d]));
    match count {
        Some(count) if (bytes.len() - HEADER) as u64 == u64::from(count) * RECORD as u64 => {
            read_binary(&bytes[HEADER..], count, context)
        }
        _ if is_text(bytes) => read_text(&text::decode(bytes), context),
        Some(count) => read_binary(&bytes[HEADER..], count, context),
        None => {
            Err(Error::new("neither a text STL, which begins with `solid`, nor long enough for a binary one"))
        }
    }
}

/// The count of a binary file within the limit has a control character as its highest byte.
fn is_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(512)]).to_ascii_lowercase();
    let has_controls = start.trim_end_matches('\0').contains(|each| matches!(each, '\0'..='\x08'));
    (start.contains("solid") || start.contains("facet")) && (!has_controls || start.contains("facet normal"))
}

fn read_binary(body: &[u8], stated: u32, context: &mut Context) -> Result<Vec<Mesh>> {
    let (records, spare) = body.as_chunks::<RECORD>();
    let count = if stated == 0 && spare.is_empty() && !records.is_empty() {
        context
            .warn(format!("the header counts no triangles; the {} that follow it are read", records.len()));
        records.len()
    } else {
        stated as usize
    };
    let is_padding = |record: &[u8; RECORD]| record.iter().all(|&byte| byte <= b' ');
    if !records.get(count..).is_some_and(|rest| rest.iter().all(is_padding)) {
        let cause =
            format!("the header counts {count} triangles, but the file has room for {}", records.len());
        return Err(Error::new(cause).at("byte 80").fix("it is cut short or damaged, so export it again"));
    }
    Budget::new(TRIANGLES, "triangles").spend(count)?;

    let mut vertices = Vec::with_capacity(3 * count);
    for (number, record) in (1..).zip(&records[..count]) {
        let numbers = record.as_chunks::<4>().0;
        for corner in numbers[3..].as_chunks::<3>().0 {
            let point = corner.map(|number| f64::from(f32::from_le_bytes(number)));
            check_coordinates(&point).map_err(|error| error.at(format!("triangle {number}")))?;
            vertices.push(DVec3::from(point));
        }
    }
    let triangles = (0..count as u32).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    let mut meshes = Vec::new();
    if let Some(slot) = context.slot(&Traits::default())? {
        *at(&mut meshes, slot) = Mesh { vertices, triangles, ..Mesh::default() };
    }
    Ok(meshes)
}

fn read_text(text: &str, context: &mut Context) -> Result<Vec<Mesh>> {
    let mut reader = TextReader {
        context,
        meshes: Vec::new(),
        solid: None,
        facet: None,
        corners: Vec::new(),
        splitter: Splitter::default(),
        triangles: Budget::new(TRIANGLES, "triangles"),
    };
    let mut last = 0;
    for (number, line) in text::lines(text) {
        reader.line(line).map_err(|error| error.at(format!("line {number}")))?;
        last = number;
    }
    if reader.facet.is_some() {
        let error = Error::new("the file ends inside a facet").at(format!("line {last}"));
        return Err(error.fix("it is cut short, so export it again"));
    }
    if reader.solid.is_some() {
        reader.context.warn("the last solid has no `endsolid`, so the file may be cut short");
    }
    Ok(reader.meshes)
}

struct TextReader<'a, 'b> {
    context: &'a mut Context<'b>,
    meshes: Vec<Mesh>,
    /// The slot of the solid that is open.
    solid: Option<Option<Slot>>,
    /// The vertices of the facet that is open.
    facet: Option<Vec<DVec3>>,
    corners: Vec<u32>,
    splitter: Splitter,
    triangles: Budget,
}

impl TextReader<'_, '_> {
    fn line(&mut self, line: &str) -> Result<()> {
        let is_space = |each: char| each <= ' ' || each == '\u{a0}';
        let mut words = line.split(is_space).filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if let (true, Some(facet)) = (is("vertex"), &mut self.facet) {
                facet.push(text::vertex(&mut words)?);
                check_corners(facet.len())?;
            } else if is("facet") && self.facet.is_none() {
                self.facet = Some(Vec::with_capacity(3));
            } else if is("normal") {
                // Never needed, and often `nan` or `-1.#IND`.
                for _ in 0..3 {
                    words.next_if(|word| !word.eq_ignore_ascii_case("outer"));
                }
            } else if let Some(facet) = self.facet.take_if(|_| is("endfacet")) {
                self.add_facet(&facet)?;
            } else if (is("solid") || is("endsolid")) && self.facet.is_none() {
                let name: Vec<_> = iter::from_fn(|| words.next_if(|word| *word != "facet")).collect();
                self.solid = is("solid").then(|| self.slot(&name.join(" "))).transpose()?;
            } else if is("color") || word.starts_with(['#', ';']) {
                break;
            } else if !(is("outer") || is("loop") || is("endloop")) {
                let expected =
                    if self.facet.is_some() { "`vertex` or `endfacet`" } else { "`facet` or `endsolid`" };
                return Err(Error::new(format!("expected {expected}, but found {}", quoted(word))));
            }
        }
        Ok(())
    }

    fn slot(&mut self, name: &str) -> Result<Option<Slot>> {
        let mut traits = Traits { name: name.into(), ..Traits::default() };
        self.context.choose(&mut traits, name);
        self.context.slot(&traits)
    }

    fn add_facet(&mut self, facet: &[DVec3]) -> Result<()> {
        let count = facet.len();
        if count < 3 {
            return Err(Error::new(format!("a facet needs three vertices, but has {count}")));
        }
        let Some(slot) = self.solid.map_or_else(|| self.slot(""), Ok)? else { return Ok(()) };
        let Mesh { vertices, triangles, .. } = at(&mut self.meshes, slot);
        self.corners.clear();
        self.corners.extend((vertices.len() as u32..).take(count));
        vertices.extend(facet);
        self.splitter.split(&self.corners, vertices, triangles);
        self.triangles.spend(count - 2)
    }
}
