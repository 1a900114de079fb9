//! The answers, as they are printed.

use prall::query::{CastHit, Distance, RayHit};
use prall::{BodyId, Dimension, Slide, Vector};
use serde::Serialize;

use crate::json::{self, List};

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Answer<'a, V: Vector> {
    #[serde(flatten)]
    pub finding: Finding<'a, V>,
    /// What a question to the scene found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged, bound = "")]
pub enum Finding<'a, V: Vector> {
    Distance {
        distance: f64,
        normal: List<V>,
        /// The normal's, in 2D.
        #[serde(skip_serializing_if = "Option::is_none")]
        angle: Option<f64>,
        point_a: List<V>,
        point_b: List<V>,
        site: &'static str,
        part_a: u32,
        part_b: u32,
    },
    Cast {
        hit: bool,
        time: f64,
        point: List<V>,
        normal: List<V>,
        site: &'static str,
        part_a: u32,
        part_b: u32,
    },
    Ray {
        hit: bool,
        time: f64,
        point: List<V>,
        normal: List<V>,
        part: u32,
    },
    Sectors {
        sectors: Vec<usize>,
    },
    Slide {
        position: List<V>,
        grounded: bool,
        stuck: bool,
        ground: Option<&'a str>,
        hits: Vec<Hit<'a, V>>,
    },
    Miss {
        hit: bool,
    },
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Hit<'a, V: Vector> {
    body: &'a str,
    point: List<V>,
    normal: List<V>,
}

impl<'a, V: Vector> Finding<'a, V> {
    pub const MISS: Self = Self::Miss { hit: false };

    pub fn distance<D: Dimension<Vector = V>>(found: &Distance<D>, site_is_of_b: bool) -> Self {
        Self::Distance {
            distance: found.distance,
            normal: List(found.normal),
            angle: (V::AXES == 2).then(|| libm::atan2(found.normal[1], found.normal[0])),
            point_a: List(found.point_a),
            point_b: List(found.point_b),
            site: json::site(if site_is_of_b { found.site_b } else { found.site_a }),
            part_a: found.part_a,
            part_b: found.part_b,
        }
    }

    pub fn cast<D: Dimension<Vector = V>>(hit: &CastHit<D>, site_is_of_b: bool) -> Self {
        let &CastHit { time, point, normal, site_a, site_b, part_a, part_b, .. } = hit;
        let site = json::site(if site_is_of_b { site_b } else { site_a });
        Self::Cast { hit: true, time, point: List(point), normal: List(normal), site, part_a, part_b }
    }

    pub fn slide<D: Dimension<Vector = V>>(slide: &Slide<D>, name: impl Fn(BodyId) -> &'a str) -> Self {
        let hits = slide.hits().iter();
        Self::Slide {
            position: List(slide.position()),
            grounded: slide.is_grounded(),
            stuck: slide.is_stuck(),
            ground: slide.ground().map(|ground| name(ground.body)),
            hits: hits
                .map(|hit| Hit { body: name(hit.body), point: List(hit.point), normal: List(hit.normal) })
                .collect(),
        }
    }

    pub fn ray<D: Dimension<Vector = V>>(hit: &RayHit<D>) -> Self {
        Self::Ray {
            hit: true,
            time: hit.time,
            point: List(hit.point),
            normal: List(hit.normal),
            part: hit.part,
        }
    }
}
