use std::fs::File;

use tiny_skia::Pixmap;

use crate::{BOUNCE, Folder};

/// The number in an attribute of each element that has it.
fn numbers(svg: &str, attribute: &str) -> Vec<f64> {
    svg.split(&format!(" {attribute}=\""))
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn y_points_down_only_for_drawings() {
    let scene = |shape: &str| {
        format!(
            "dimensions = 2\ntime = 0\nbody = [{{ shape = {shape} }},
             {{ shape = {{ type = 'ball', radius = 1 }}, position = [5, 2] }},
             {{ shape = {{ type = 'ball', radius = 1 }}, position = [5, 8] }}]"
        )
    };
    let folder = Folder::with(&[
        ("up.toml", &scene("{ type = 'contour', points = [[0, 0], [0, 10]] }")),
        ("down.toml", &scene("{ type = 'file', path = 'wall.svg' }")),
        ("wall.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0 V10"/></svg>"#),
    ]);
    for (name, is_down) in [("up", false), ("down", true)] {
        folder.succeed(&format!("run {name}.toml --plot p.svg"));
        let [low, high] = numbers(&folder.read("p.svg"), "cy")[..] else { panic!("two balls are drawn") };
        assert_eq!(high > low, is_down, "{name}");
    }
}

#[test]
fn a_png_has_text_and_bodies() {
    let folder = Folder::with(&[("a.toml", BOUNCE)]);
    folder.succeed("run a.toml --plot p.PNG");
    let picture = Pixmap::load_png(folder.0.join("p.PNG")).unwrap();
    let title = (15..32).flat_map(|y| (20..90).map(move |x| (x, y)));
    assert!(title.filter(|&(x, y)| picture.pixel(x, y).unwrap().red() < 128).count() > 50);
    let blue = picture.pixels().iter().filter(|pixel| pixel.red() == 0 && pixel.blue() > 150).count();
    assert!(blue > picture.pixels().len() / 20, "{blue}");
}

#[test]
fn a_gif_has_a_frame_for_each_step_and_they_differ() {
    let folder = Folder::with(&[("a.toml", BOUNCE)]);
    folder.succeed("run a.toml --plot p.gif");
    let decoder = gif::Decoder::new(File::open(folder.0.join("p.gif")).unwrap()).unwrap();
    let changes = decoder
        .into_iter()
        .map(Result::unwrap)
        .map(|frame| frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count());
    assert_eq!(changes.map(|pixels| pixels > 1000).collect::<Vec<_>>(), [true; 4]);
}

#[test]
fn a_longer_run_makes_no_larger_picture() {
    let folder = Folder::with(&[]);
    let [short, long] = [2, 40].map(|time| {
        folder.succeed(&format!("run wedge --time {time} --plot p.svg"));
        folder.read("p.svg").len()
    });
    assert!(long < short + 100, "{short} and {long} bytes");
}

#[test]
fn odd_scenes_are_drawn_with_finite_numbers() {
    for (dimensions, bodies) in [
        (2, ""),
        (3, ""),
        (3, "{ shape = { type = 'plane', normal = [0, 1, 0] } }"),
        (3, "{ shape = { type = 'hull', points = [[1, 2, 3]] }, motion = 'fixed' }"),
        (2, "{ shape = { type = 'ball', radius = 1e-9 }, position = [1e9, 0], velocity = [0, 1e-9] }"),
        (2, "{ shape = { type = 'ball', radius = 1 }, velocity = [1e25, 0] }"),
        (
            2,
            "{ shape = { type = 'ball', radius = 1e9 }, motion = 'fixed' }, { shape = { type = 'ball', radius = 1 }, position = [0, 1000000002] }",
        ),
    ] {
        let folder =
            Folder::with(&[("a.toml", &format!("dimensions = {dimensions}\ntime = 0.1\nbody = [{bodies}]"))]);
        folder.succeed("run a.toml --plot p.svg");
        let svg = folder.read("p.svg");
        assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.ends_with("</svg>\n"), "{bodies}");
        assert!(numbers(&svg, "width").iter().all(|width| (1.0..=1100.0).contains(width)), "{bodies}");
    }
}
