use std::f64::consts::PI;

use prall::glam::DVec2;

use super::{File, assert_near, file, gzip, svg};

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

fn page(body: &str) -> File {
    file("a.svg", format!("<svg width='200' height='100'>{body}</svg>"))
}

#[test]
fn clip_paths_cut_areas_and_lines() {
    let clipped = |clip: &str, body: &str| {
        svg(&format!("{clip}<g transform='translate(100)' clip-path='url(#c)'>{body}</g>"))
    };
    let left = "<clipPath id='c'><rect width='4' height='99'/></clipPath>";
    for (clip, area) in [
        (left, 80.0),
        ("<clipPath id='c'><rect width='10' height='20'/></clipPath>", 200.0),
        ("<clipPath id='c'><rect width='4' height='5'/><rect x='2' width='4' height='5'/></clipPath>", 30.0),
        ("<clipPath id='c'><path clip-rule='evenodd' d='M-1-1H11V21H-1zM2 2h2v2h-2z'/></clipPath>", 196.0),
        (
            "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='0.5' height='0.25'/></clipPath>",
            25.0,
        ),
        (
            "<clipPath id='d'><rect width='99' height='2'/></clipPath><clipPath id='c' clip-path='url(#d)'><use href='#box' x='5'/></clipPath>",
            10.0,
        ),
    ] {
        assert_eq!(clipped(clip, BOX).solid().area(), area, "{clip}");
    }
    assert_eq!(clipped(left, BOX).bounds(), [100.0, 0.0, 104.0, 20.0]);
    let cut = clipped(
        left,
        "<line y1='1' x2='9' y2='1'/><rect y='5' width='9' height='2' fill='none'/><circle cx='50' r='1'/>",
    );
    assert_eq!(cut.bounds(), [100.0, 1.0, 104.0, 7.0]);
    assert!(cut.drawing().contours.iter().all(|contour| !contour.closed));
    clipped("<clipPath id='c'><text>A</text></clipPath>", BOX).assert_warns("`clip-path`");
    clipped("<clipPath id='c' clip-path='url(#c)'><rect width='1' height='1'/></clipPath>", BOX)
        .assert_refused(&["nested"]);
}

#[test]
fn masks_hide_what_they_leave_black() {
    let masked =
        |mask: &str| svg(&format!("<mask id='m' {mask}</mask><g mask='url(#m)'>{BOX}</g>")).solid().area();
    assert_eq!(masked("><rect width='99' height='99' fill='white'/><rect width='5' height='5'/>"), 175.0);
    assert_eq!(masked("style='mask-type:alpha'><rect width='5' height='5'/>"), 25.0);
    assert_eq!(
        masked("maskUnits='userSpaceOnUse' width='2' height='3' fill='#888'><rect width='5' height='5'/>"),
        6.0
    );
}

#[test]
fn a_clip_that_frames_the_page_cuts_nothing() {
    let floor = "<g clip-path='url(#c)'><rect x='-10' y='80' width='220' height='30'/></g>";
    let framed = page(&format!("{floor}<clipPath id='c'><rect width='199.5' height='100'/></clipPath>"));
    assert_eq!(framed.bounds(), [-10.0, 80.0, 210.0, 110.0]);
}

#[test]
fn backgrounds_and_borders_are_frames_and_things_with_details_are_not() {
    let block = "<rect x='80' y='60' width='40' height='10'/>";
    let background = "<rect id='sky' width='100%' height='100%' fill='white'/>";
    let border = "<path d='M9 9H190L150 90H9z' style='fill:none;stroke:red'/>";
    for (around, frames) in [
        (background.to_owned(), 1),
        (border.to_owned(), 1),
        (format!("{background}{border}"), 2),
        ("<rect x='5' y='5' width='190' height='90' rx='9' fill='#eee'/>".to_owned(), 1),
    ] {
        let level = page(&format!("{around}{block}")).solid();
        assert_eq!((level.area(), level.drawing().contours.len()), (400.0, frames), "{around}");
        level.assert_warns("frame");
    }
    assert_eq!(
        page(&format!("{background}<rect x='-10' y='90' width='220' height='20'/>")).solid().area(),
        4400.0
    );
    assert_eq!(page(&format!("{background}{block}")).solid().only(&["sky"]).area(), 2e4);
    for (solid, area) in [
        ("<rect x='70' y='50' width='60' height='30'/>", 1800.0),
        ("<path fill-rule='evenodd' d='M0 0H200V100H0zM5 5H195V95H5z'/>", 3300.0),
    ] {
        assert_eq!(page(&format!("{solid}{block}")).solid().area(), area, "{solid}");
    }
}

#[test]
fn names_are_those_that_the_designer_typed() {
    let named = |head: &str, attributes: &str| {
        file(
            "a.svg",
            format!("{head}<svg xmlns:s='http://www.serif.com/'><circle r='1' {attributes}/></svg>"),
        )
    };
    named("", "id='_x31_st_x5F_floor'").only(&["1st_floor"]).level();
    named("<!-- Generator: Adobe Illustrator 24 -->", "id='Wall__x28_east_x29_'")
        .only(&["Wall (east)"])
        .level();
    named("", "id='Wall--east-' s:id='Wall (east)'").only(&["Wall (east)"]).level();
    assert_eq!(named("", "id='a_xy_b_x_'").level().names, ["a_xy_b_x_"]);
}

#[test]
fn styles_for_screens_and_for_the_root_apply() {
    let styled = |sheet: &str| svg(&format!("<style>{sheet}</style>{BOX}<circle class='a' r='50'/>"));
    for (sheet, is_hidden) in [
        ("@media screen { .a { display: none } }", true),
        ("@media print, only screen { @media all { .a { display: none } } }", true),
        ("@media print { .a { display: none } }", false),
        (":root { --ink: red } :root > .a { display: none }", true),
        (".a:root { display: none } a:nth-child(2n) { fill: red }", false),
    ] {
        assert_eq!(styled(sheet).drawing().contours.len(), 2 - usize::from(is_hidden), "{sheet}");
    }
    styled("@media (max-width: 9px) { .a { display: none } }").assert_warns("max-width");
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
