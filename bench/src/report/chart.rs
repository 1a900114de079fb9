//! A bar for each case with a peer: the fastest peer's time over prall's, on a logarithmic scale.

use super::Standing;
use super::units::rounded;

const WIDTH: f64 = 890.0;
const LEFT: f64 = 400.0;
const RIGHT: f64 = 740.0;
const TOP: f64 = 64.0;
const ROW: f64 = 22.0;

pub fn chart(standings: &[Standing]) -> String {
    let bars: Vec<_> = standings
        .iter()
        .filter_map(|standing| {
            standing.rival().map(|rival| (&standing.case, rival.name(), standing.ratio(rival)))
        })
        .collect();
    let doublings = bars.iter().map(|(_, _, ratio)| ratio.log2());
    let (low, high) = (doublings.clone().fold(-1.0, f64::min).floor(), doublings.fold(1.0, f64::max).ceil());
    let x = |ratio: f64| LEFT + (RIGHT - LEFT) * (ratio.log2() - low) / (high - low);
    let bottom = TOP + ROW * bars.len() as f64;

    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="13" fill="#222">"##,
            bottom + 16.0
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        r#"<text x="16" y="28" font-size="16" font-weight="bold">Time of the fastest peer, as a multiple of prall's</text>"#.into(),
    ];
    let stride = ((high - low) / 9.0).ceil() as i32;
    for power in (low as i32..=high as i32).filter(|power| power % stride == 0) {
        let at = x(2_f64.powi(power));
        let label = if power < 0 { format!("1/{}", 1 << -power) } else { (1 << power).to_string() };
        let colour = if power == 0 { "#222" } else { "#ddd" };
        parts.push(format!(r#"<path d="M{at:.1} {TOP}V{bottom}" stroke="{colour}"/>"#));
        parts.push(format!(r#"<text x="{at:.1}" y="{}" text-anchor="middle">{label}</text>"#, TOP - 8.0));
    }
    for (row, (case, peer, ratio)) in bars.into_iter().enumerate() {
        let middle = TOP + ROW * (row as f64 + 0.5);
        let colour = if ratio >= 1.0 { "#2b6cb0" } else { "#dd6b20" };
        let title = case.title.replace('&', "&amp;").replace('<', "&lt;");
        let (baseline, dimension) = (middle + 4.5, case.dimension);
        parts.extend([
            format!(
                r#"<text x="{}" y="{baseline}" text-anchor="end">{title}, {dimension}D</text>"#,
                LEFT - 12.0
            ),
            format!(
                r#"<path d="M{:.1} {middle}H{:.1}" stroke="{colour}" stroke-width="14"/>"#,
                x(1.0),
                x(ratio)
            ),
            format!(r#"<text x="{}" y="{baseline}">{}× {peer}</text>"#, RIGHT + 12.0, rounded(ratio)),
        ]);
    }
    parts.join("\n") + "\n</svg>\n"
}
