use std::f64::consts::PI;

use prall::glam::DVec2;

use super::{assert_near, file, gzip, svg};

const BOX: &str = "<rect id='box' width='10' height='20'/>";

#[test]
fn sizes_and_view_boxes_give_css_pixels() {
    for (root, expected) in [
        ("", [0.0, 0.0, 10.0, 20.0]),
        ("viewBox='-5 -5 40 40' width='100%' height='100%'", [0.0, 0.0, 10.0, 20.0]),
        ("viewBox='0 0 20 20' width='25.4mm' height='1in'", [0.0, 0.0, 48.0, 96.0]),
        ("viewBox='-5,0,20,20' width='30pt'", [10.0, 0.0, 30.0, 40.0]),
        ("viewBox='0 0 20 20' width='60' height='40'", [10.0, 0.0, 30.0, 40.0]),
        ("viewBox='0 0 20 20' width='60' height='40' preserveAspectRatio='none'", [0.0, 0.0, 30.0, 40.0]),
        (
            "viewBox='0 0 20 20' width='60' height='40' preserveAspectRatio='xMinYMax slice'",
            [0.0, -20.0, 30.0, 40.0],
        ),
    ] {
        assert_eq!(file("a.svg", format!("<svg {root}>{BOX}</svg>")).bounds(), expected, "{root}");
    }
    let units =
        "<svg viewBox='0 0 200 100'><rect x='1em' y='50%' width='50%' height='1pc' font-size='10'/></svg>";
    assert_eq!(file("a.svg", units).bounds(), [10.0, 50.0, 110.0, 66.0]);
}

#[test]
fn transforms_and_clones_compose() {
    for (body, expected) in [
        (
            format!("<g transform='translate(100) scale(2)'><g transform='rotate(90 10 0)'>{BOX}</g></g>"),
            [80.0, -20.0, 120.0, 0.0],
        ),
        (format!("<g transform='skewX(45)'>{BOX}</g>"), [0.0, 0.0, 30.0, 20.0]),
        (
            format!("<g style='transform: rotate(180deg); transform-origin: 10px 0'>{BOX}</g>"),
            [10.0, -20.0, 20.0, 0.0],
        ),
        (format!("<defs>{BOX}</defs><use href='#box' x='5' transform='scale(2)'/>"), [10.0, 0.0, 30.0, 40.0]),
        (
            format!(
                "<symbol id='s' viewBox='0 0 10 20'>{BOX}</symbol><use href='#s' y='1' width='1' height='2'/>"
            ),
            [0.0, 1.0, 1.0, 3.0],
        ),
        (format!("<svg x='7' width='5' height='10' viewBox='0 0 10 20'>{BOX}</svg>"), [7.0, 0.0, 12.0, 10.0]),
        (format!("<switch><foreignObject/>{BOX}<circle r='99'/></switch>"), [0.0, 0.0, 10.0, 20.0]),
    ] {
        assert_eq!(svg(&body).bounds(), expected, "{body}");
    }
}

#[test]
fn curves_stay_within_a_tenth_of_a_pixel_after_scaling() {
    for shape in [
        "<circle r='2'/>",
        "<path d='M2 0A2 2 0 1 1 0-2a2 2 0 0 1 2 2'/>",
        "<path d='M2 0A1 1 30 0 0-2 0 1 1 0 0 0 2 0'/>",
    ] {
        let circle = svg(&format!("<g transform='scale(500)'>{shape}</g>")).drawing().contours.remove(0);
        assert!(circle.closed && circle.points.len() < 240, "{shape}");
        for (a, b) in circle.points.iter().zip(circle.points.iter().cycle().skip(1)) {
            assert_near(a.length(), 1000.0, 1e-4);
            assert_near(a.midpoint(*b).length(), 1000.0, 0.1);
        }
    }
    // The parabola y = x²/1000 from -1000 to 1000, whose second half is the first one's mirror image.
    for data in [
        "M-1000 1000Q-500 0 0 0T1000 1000",
        "M-1000 1000c333.333333-666.666667 666.666667-1000 1000-1000s666.666667 333.333333 1000 1000",
    ] {
        let points = svg(&format!("<path d='{data}'/>")).drawing().contours.remove(0).points;
        assert_eq!(points.last(), Some(&DVec2::splat(1000.0)));
        for middle in points.windows(2).map(|edge| edge[0].midpoint(edge[1])) {
            assert_near(middle.y, middle.x * middle.x / 1000.0, 0.1);
        }
    }
}

#[test]
fn arc_flags_choose_among_the_four_arcs() {
    for (flags, area, top) in [
        ("0 1", 0.25 * PI - 0.5, 0.0),
        ("0 0", 0.25 * PI - 0.5, 0.0),
        ("1 1", 0.75 * PI + 0.5, -100.0),
        ("1 0", 0.75 * PI + 0.5, 0.0),
    ] {
        let slice = svg(&format!("<path d='M0 0A100 100 0 {flags} 100 100z'/>")).solid();
        assert_near(slice.area(), area * 1e4, 40.0);
        assert_near(slice.bounds()[1], top, 0.1);
    }
}

#[test]
fn closed_outlines_fill_by_their_rule_and_open_ones_stay_lines() {
    let rings = "d='M0 0H10V10H0zM2 2h6v6h-6v-6M20 0 30 0 30 5' fill='none' stroke='none'";
    let closed: Vec<_> =
        svg(&format!("<path {rings}/>")).drawing().contours.iter().map(|each| each.closed).collect();
    assert_eq!(closed, [true, true, false]);
    for (body, area) in [
        (format!("<path {rings}/>"), 100.0),
        (format!("<g fill-rule='evenodd'><path {rings}/></g>"), 64.0),
        (
            format!(
                "<style>/* {{ */ .a, .b {{ fill: red; fill-rule: evenodd }}</style><path class='x b' fill-rule='nonzero' {rings}/>"
            ),
            64.0,
        ),
        (
            format!(
                "<style>g > * {{ fill-rule: evenodd }}</style><g><path style='fill-rule:nonzero' {rings}/></g>"
            ),
            100.0,
        ),
    ] {
        let solid = svg(&body).solid();
        assert_eq!((solid.area(), solid.drawing().contours.len()), (area, 1), "{body}");
    }
    assert_eq!(svg("<polygon points='0,0 10,10 10,0 0,10'/>").solid().area(), 50.0);
    assert_near(
        svg("<rect width='200' height='100' rx='20'/>").solid().area(),
        2e4 - (4.0 - PI) * 400.0,
        10.0,
    );
}

#[test]
fn hidden_layers_are_taken_only_by_name() {
    let layer = "xmlns:i='http://www.inkscape.org/namespaces/inkscape' i:label='Walls' style='display:none'";
    let drawing = svg(&format!("{BOX}<g {layer}><circle r='50'/></g><text>Start</text>"));
    assert_eq!(drawing.bounds(), [0.0, 0.0, 10.0, 20.0]);
    drawing.assert_warns("display: none");
    drawing.assert_warns("`text`");
    assert_eq!(drawing.only(&["Walls"]).bounds(), [-50.0, -50.0, 50.0, 50.0]);
}

#[test]
fn a_clip_is_refused_where_it_cuts() {
    let framed = |width| {
        svg(&format!(
            "<clipPath id='c'><rect width='{width}' height='20'/></clipPath><g clip-path='url(#c)'>{BOX}</g>"
        ))
    };
    assert_eq!(framed(10).bounds(), [0.0, 0.0, 10.0, 20.0]);
    framed(9).assert_refused(&["`clip-path`", "`box`", "except"]);
    svg(&format!("<mask id='m'/><g mask='url(#m)'>{BOX}</g>")).assert_refused(&["`mask`"]);
}

#[test]
fn compressed_files_and_illustrator_entities_are_read() {
    let text =
        format!("<!DOCTYPE svg [<!ENTITY ns \"http://www.w3.org/2000/svg\">]><svg xmlns='&ns;'>{BOX}</svg>");
    assert_eq!(file("a.svgz", gzip(text.as_bytes())).drawing(), svg(BOX).drawing());
}

#[test]
fn a_compressed_file_with_a_wrong_checksum_is_refused() {
    let mut bytes = gzip(&svg(BOX).bytes);
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    file("a.svgz", bytes).assert_refused(&["gzip", "damaged"]);
}

#[test]
fn faults_are_named_with_their_element() {
    svg("\n<path id='cave' d='M0 0 L1'/>").assert_refused(&["line 2", "`cave`", "`d`"]);
    svg("<circle r='-1'/>").assert_refused(&["<circle>", "`r`"]);
    svg("<rect width='1,5' height='1'/>").assert_refused(&["`width`", "decimal point"]);
    svg("<polygon points='0 0 1 1 2'/>").assert_refused(&["`points`"]);
    svg("<g transform='turn(3)'/>").assert_refused(&["`turn(3)`"]);
    svg("<use href='other.svg#a'/>").assert_refused(&["other.svg"]);
    svg("<g>").assert_refused(&["XML", "1:"]);
    file("a.svg", "<html/>").assert_refused(&["`html`"]);
}
