use prall::{D2, D3};
use prall_scene::{Scene, Steps};

const SCENE: &str = r#"dimensions = 2

[[body]]
name = "Kugel ü"
shape = { type = "ball", radius = 0.5 }
velocity = [1, 2]
"#;

fn refusal(file: &str, text: &str) -> String {
    let built = Scene::from_bytes(file, text.as_bytes()).and_then(|scene| match scene.dimensions {
        2 => scene.build::<D2>().map(drop),
        _ => scene.build::<D3>().map(drop),
    });
    built.expect_err(text).to_string()
}

#[track_caller]
fn assert_says(file: &str, text: &str, expected: &str) {
    let message = refusal(file, text);
    assert!(message.starts_with(file) && message.contains(expected), "expected {expected}\n in {message}");
}

#[test]
fn an_error_names_file_place_body_and_key() {
    assert_eq!(
        refusal("a.toml", &SCENE.replace("0.5", "-0.5")),
        "a.toml:5:35: body \"Kugel ü\": `shape.radius` must be positive, but is -0.5"
    );
    assert_eq!(
        refusal(
            "a.json",
            "{\"dimensions\": 2, \"body\": [\n {\"shape\": {\"type\": \"ball\", \"raduis\": 1}}]}"
        ),
        "a.json:2:39: body[0]: `shape.raduis` is not a known key; the nearest is `radius`"
    );
}

#[test]
fn bad_keys_of_a_body() {
    let ball = r#"{ type = "ball", radius = 0.5 }"#;
    for (old, new, expected) in [
        ("velocity", "velocty", "`velocty` is not a known key; the nearest is `velocity`"),
        ("velocity", "gravity", "must stand above the first [[table]]"),
        ("[[body]]", "[[bodies]]", "the nearest is `body`"),
        ("type", "typ", "`shape.typ` is not a known key; the nearest is `type`"),
        ("\"ball\"", "\"sphere\"", "did you mean \"ball\"?"),
        (", radius = 0.5", "", "`shape.radius` is missing"),
        ("0.5", "\"0.5\"", "`shape.radius` must be a number, but is the text \"0.5\""),
        ("[1, 2]", "[nan, 2]", "`velocity[0]` must be a finite number, but is NaN"),
        ("[1, 2]", "[1, 2, 3]", "`velocity` must have 2 numbers in 2D, but has 3"),
        ("[1, 2]", "[1, 2", "not valid TOML"),
        ("velocity ", "velocity\u{a0}", "near `velocity<U+00A0>="),
        ("velocity = [1, 2]", "mass = 0", "`mass` must be positive"),
        ("velocity = [1, 2]", "mass = 1\ndensity = 1", "`density` cannot be given together with `mass`"),
        ("velocity = [1, 2]", "spin = [0, 0, 1]", "`spin` must be one number in 2D"),
        ("velocity = [1, 2]", "rotation = [0, 0, 0, 1]", "`rotation` must be an angle"),
        ("velocity = [1, 2]", "target = \"Kugel\"", "no body has that name; the nearest is \"Kugel ü\""),
        (
            ball,
            r#"{ type = "box", half_extents = [1, 1], hollow = true }"#,
            "is only for a ball or a cylinder",
        ),
        (ball, r#"{ type = "arc", radius = 1, angles = [0, 180] }"#, "by at most a full turn"),
        (ball, r#"{ type = "cylinder", radius = 1, half_length = 1 }"#, "`shape` cannot be a cylinder in 2D"),
        (ball, r#"{ type = "file", path = "gone.svg" }"#, "gone.svg: cannot be read"),
        (
            ball,
            r#"{ type = "compound", parts = [{ shape = { type = "ball", radius = 0 } }] }"#,
            "`shape.parts[0].shape.radius`",
        ),
    ] {
        assert_says("a.toml", &SCENE.replace(old, new), expected);
    }
    assert_says(
        "a.toml",
        &format!("{SCENE}{}", &SCENE[15..]),
        ":9:8: body \"Kugel ü\": `name` is used twice",
    );
}

#[test]
fn bad_keys_of_the_scene() {
    for (keys, expected) in [
        ("dt = 0", "`dt` must be positive"),
        ("time = -1", "`time` must be finite and not negative"),
        ("dt = 1e-20", "more than the limit of 1000000000 steps"),
        ("version = 99\nnovelty = 1", "`version` is 99"),
        ("method = \"corect\"", "did you mean \"correct\"?"),
        ("spring = { stiffness = -1 }", "`spring.stiffness` must be positive"),
        ("sectors = { min = [0, 0], max = [1, 1], counts = [0, 3] }", "`sectors.counts`"),
        ("sectors = { min = [0, 0], max = [1, 1], counts = [99999, 99999] }", "`sectors.counts`"),
        ("viewer = { position = [0, 0], field_of_view = 90 }", "`viewer.field_of_view`"),
        ("exclusion = { beyond = 5 }", "`exclusion.beyond` needs a `viewer`"),
        ("exclusion = { share = 25 }", "`exclusion.share`"),
    ] {
        assert_says("a.toml", &format!("{keys}\n{SCENE}"), expected);
    }
    assert_says("a.toml", "time = 1", "`dimensions` is missing");
    assert_says("a.toml", "dimensions = 4", "`dimensions` must be 2 or 3");
    assert_says("a.toml", " \n", "empty");
}

#[test]
fn bad_portals() {
    let house = |between: &str, last: &str| {
        format!(
            "dimensions = 3
             room = [{{ name = 'hall', shape = {{ type = 'ball', radius = 1 }} }},
                     {{ name = 'yard', shape = {{ type = 'ball', radius = 1 }} }}]
             portal = [{{ name = 'door', between = {between}, points = [[0, 0, 0], [0, 1, 0], [0, 1, 1], {last}] }}]"
        )
    };
    assert_says("a.toml", &house("['hall', 'yart']", "[0, 0, 1]"), "portal \"door\": `between` has \"yart\"");
    assert_says("a.toml", &house("['hall', 'yard']", "[0.5, 0, 1]"), "flat");
}

#[test]
fn bad_json() {
    for (text, expected) in [
        (r#"{"dimensions": 2, "gravity": [0, NaN]}"#, "`gravity[1]`: not valid JSON: numbers must be finite"),
        (r#"{"dimensions": 2, "time": 1e999}"#, "`time`: not valid JSON: number out of range"),
        (r#"{"dimensions": 2, "time": 1, "time": 2}"#, "`time` is given twice"),
        (r#"{"dimensions": 2,}"#, "trailing comma"),
        ("[]", "must be a table"),
    ] {
        assert_says("a.json", text, expected);
    }
}

#[test]
fn limits_are_refused_by_name() {
    assert_says("a.json", &"[".repeat(100_000), "nested deeper than the limit");
    assert_says("a.toml", &format!("a = {}", "[".repeat(100_000)), "not valid TOML");
    assert_says("a.toml", &format!("{}a = 1", "a.".repeat(100_000)), "not valid TOML");
    let crowd =
        "swarm = [{ count = 1e15, min = [0, 0], max = [1e9, 1e9], shape = { type = 'ball', radius = 1 } }]";
    assert_says("a.toml", &format!("{crowd}\n{SCENE}"), "swarm[0]: `count` takes the scene past the limit");
    let layers: Vec<_> = (0..64).map(|number| number.to_string()).collect();
    assert_says("a.toml", &format!("{SCENE}layers = {layers:?}"), "limit of 64 layers");
}

#[test]
fn an_edited_scene_gives_no_stale_line() {
    let mut scene = Scene::from_bytes("a.toml", SCENE.as_bytes()).unwrap();
    scene.bodies[0].velocity = Some(vec![f64::NAN, 0.0]);
    let error = scene.build::<D2>().map(drop).unwrap_err();
    assert!(error.to_string().starts_with("a.toml: body \"Kugel ü\": `velocity`"), "{error}");
    assert_eq!(error.line_and_column(), None);
}

#[test]
fn steps_end_on_time_without_a_sliver() {
    for count in 0..2000 {
        let steps = Steps::new(f64::from(count) / 60.0, 1.0 / 60.0).unwrap();
        assert!(steps.eq(std::iter::repeat_n(1.0 / 60.0, count as usize)), "{count}");
    }
    assert!(Steps::new(0.25, 1.0).unwrap().eq([0.25]));
}
