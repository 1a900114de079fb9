#include "support.h"

#define REFUSED(call, words) EXPECT((call) == PRALL_INVALID && std::strstr(prall_error_message(), words))

static void a_mistake_is_named_and_changes_nothing(Scene scene) {
    PrallBodyId ball = scene.add_ball(PRALL_DYNAMIC, {}, {1});
    const uint64_t before = scene.hash();
    PrallWorld *world;
    PrallShape *shape;
    size_t count;
    REFUSED(prall_world_new(4, &world), "`dimensions` must be 2 or 3");
    REFUSED(prall_ball(-1, &shape), "`radius` must be positive");
    REFUSED(prall_ball(1, nullptr), "`shape` must not be NULL");
    REFUSED(prall_polygon(nullptr, 3, &shape), "`points` is NULL");
    REFUSED(prall_heightfield(nullptr, 0, 0, 1, &shape), "`");
    REFUSED(prall_bodies(scene.world, &ball, SIZE_MAX, &count), "cannot have the length");
    REFUSED(prall_step(nullptr, 1, nullptr), "`world` must not be NULL");
    REFUSED(prall_step(scene.world, NAN, nullptr), "`dt`");
    REFUSED(prall_add(scene.world, prall_body(PRALL_DYNAMIC, nullptr), nullptr), "`shape` must not be NULL");
    REFUSED(prall_add(scene.world, prall_body(9, scene.ball), nullptr), "`motion` must be one of");
    REFUSED(prall_set_velocity(scene.world, ball, {0, 0, 1}), "z = 0 in 2D");
    REFUSED(prall_set_spin(scene.world, ball, {1}), "only z in 2D");
    REFUSED(prall_teleport(scene.world, ball, {{}, {.w = 1}}), "only an angle");
    REFUSED(prall_add_joint(scene.world, prall_slider_joint(ball, {}, {}), nullptr), "`axis`");
    REFUSED(prall_restore(scene.world, nullptr, 0), "snapshot");
    REFUSED(prall_add_level(scene.world, "nowhere.tmx", nullptr, nullptr), "nowhere.tmx");
    REFUSED(prall_add_level(scene.world, "a.tmx", "{", nullptr), "not JSON");
    EXPECT(prall_remove(scene.world, {}) == PRALL_STALE_ID);

    OK(prall_cylinder(1, 1, &shape));
    REFUSED(prall_add(scene.world, prall_body(PRALL_FIXED, shape), nullptr), "is a 3D shape");
    prall_shape_free(shape);
    EXPECT(scene.hash() == before);
}

static void a_handler_cannot_break_its_step(Scene scene) {
    scene.add_ball(PRALL_FIXED, {2});
    PrallBodyId ball = scene.add_ball(PRALL_DYNAMIC, {}, {1});
    auto handler = [](PrallCollision *collision, void *context) {
        auto *world = static_cast<PrallWorld *>(context);
        EXPECT(prall_step(world, 1, nullptr) == PRALL_BUSY && prall_world_free(world) == PRALL_BUSY);
        collision->b.velocity_after.x = NAN;
    };
    PrallReport report;
    REFUSED(prall_step_with(scene.world, 2, handler, scene.world, &report), "finite");
    EXPECT(report.event_count == 1 && near(scene.state(ball).velocity, {-1}));
}

void test_errors() {
    a_mistake_is_named_and_changes_nothing(Scene(2));
    a_handler_cannot_break_its_step(Scene(2));
}
