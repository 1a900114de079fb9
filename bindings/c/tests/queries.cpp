#include "support.h"

static void queries_find_what_their_filter_lets_them(Scene scene) {
    PrallBodyId first = scene.add_ball(PRALL_FIXED, {2}), second = scene.add_ball(PRALL_FIXED, {5}), found;
    PrallRay ray = {{}, {1}, INFINITY};
    PrallHit hit;
    size_t count;
    OK(prall_ray_all(scene.world, ray, nullptr, &hit, 1, &count));
    EXPECT(count == 2 && hit.body == first && near(hit.time, 1.5) && near(hit.normal, {-1}));

    auto is = [](PrallBodyId body, uint64_t, void *wanted) { return body == *static_cast<PrallBodyId *>(wanted); };
    for (PrallFilter filter :
         {PrallFilter{.except = &first, .except_count = 1}, PrallFilter{.only = is, .context = &second}}) {
        OK(prall_ray(scene.world, ray, &filter, &hit));
        EXPECT(hit.body == second);
    }
    PrallFilter blind = {.hidden_layers = 1};
    OK(prall_ray(scene.world, ray, &blind, &hit));
    EXPECT(hit.body.bits == 0);

    OK(prall_cast(scene.world, {.shape = scene.ball, .velocity = {2}, .until = 9}, nullptr, &hit));
    EXPECT(near(hit.time, 0.5, 1e-6) && near(hit.normal, {-1}));
    OK(prall_nearest(scene.world, scene.ball, {}, INFINITY, nullptr, &hit));
    EXPECT(near(hit.distance, 1) && near(hit.point, {1.5}) && near(hit.normal, {-1}));
    OK(prall_nearest_point(scene.world, {7}, INFINITY, nullptr, &hit));
    EXPECT(hit.body == second && near(hit.distance, 1.5) && near(hit.normal, {1}));
    OK(prall_containing(scene.world, {5}, nullptr, &found, 1, &count));
    EXPECT(count == 1 && found == second);
    OK(prall_overlapping(scene.world, scene.ball, {{2.5}}, nullptr, &found, 1, &count));
    EXPECT(count == 1 && found == first);
    OK(prall_in_region(scene.world, {4, -1}, {9, 1}, nullptr, &found, 1, &count));
    EXPECT(count == 1 && found == second);
}

static void a_character_lands_and_keeps_its_run(Scene scene) {
    PrallBodyId floor = scene.add_floor(), hero = scene.add_ball(PRALL_KINEMATIC, {0, 1});
    PrallMover mover = prall_mover();
    mover.velocity = {3, -6};
    PrallSlide slide;
    OK(prall_drive(scene.world, mover, hero, {1, -2}, nullptr, &slide));
    scene.run(1);
    EXPECT(slide.is_grounded && slide.hit_count == 1 && slide.ground.body == floor);
    EXPECT(near(scene.state(hero).position, {1, 0.5}, 1e-3) && near(slide.velocity, {3}));
    mover.skin = 0.1;
    OK(prall_slide(scene.world, mover, scene.ball, {{5, 4}}, {0, -9}, nullptr, &slide));
    EXPECT(near(slide.position, {5, 0.6}, 1e-3));
}

void test_queries(uint32_t dimensions) {
    queries_find_what_their_filter_lets_them(Scene(dimensions));
    a_character_lands_and_keeps_its_run(Scene(dimensions));
}

/// Takes the shape over.
static double top_of(uint32_t dimensions, PrallShape *shape) {
    Scene scene(dimensions);
    scene.add_fixed(shape);
    PrallHit hit;
    OK(prall_ray(scene.world, {{0, 9}, {0, -1}, INFINITY}, nullptr, &hit));
    return hit.point.y;
}

void test_shapes() {
    const PrallVector triangle[] = {{-1, 0}, {1, 0}, {0, 2}}, roof[] = {{-1, 4, -1}, {1, 4, -1}, {0, 4, 1}};
    const uint32_t indices[] = {0, 1, 2};
    const double heights[] = {3, 3, 3, 3};
    PrallShape *shape, *tall;
    EXPECT(!prall_polygon(triangle, 3, &shape) && near(top_of(2, shape), 2));
    EXPECT(!prall_hull(2, triangle, 3, &shape) && near(top_of(2, shape), 2));
    EXPECT(!prall_capsule(0.5, 1, &shape) && near(top_of(3, shape), 1.5));
    EXPECT(!prall_cylinder(1, 0.25, &shape) && near(top_of(3, shape), 0.25));
    EXPECT(!prall_arc(2, 3, 6, &shape) && near(top_of(2, shape), -2));
    EXPECT(!prall_hollow_ball(2, &shape) && near(top_of(3, shape), 2));
    EXPECT(!prall_hollow_cylinder(2, 1, &shape) && top_of(3, shape) == 0); // The ray goes through it.
    EXPECT(!prall_ellipsoid(3, {1, 3, 2}, &shape) && near(top_of(3, shape), 3));
    EXPECT(!prall_mesh(roof, 3, indices, 1, &shape) && near(top_of(3, shape), 4));
    EXPECT(!prall_heightfield(heights, 1, 4, 1, &shape) && near(top_of(2, shape), 3));
    EXPECT(!prall_heightfield(heights, 2, 2, 1, &shape) && near(top_of(3, shape), 3));

    OK(prall_cuboid(2, {1, 2}, &shape));
    EXPECT(!prall_scaled(2, shape, {1, 3}, &tall) && near(top_of(2, tall), 6));
    PrallVector points[8];
    size_t count;
    OK(prall_drawing(2, shape, 2, 10, points, 8, &count));
    EXPECT(count == 8 && std::abs(points[7].x) == 1 && std::abs(points[7].y) == 2);
    prall_shape_free(shape);
}
