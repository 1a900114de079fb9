#include "support.h"

#include <bit>
#include <fstream>

static void a_handler_passes_steers_and_removes(Scene scene) {
    PrallBodyId pane = scene.add_ball(PRALL_FIXED, {2}), brick = scene.add_ball(PRALL_FIXED, {6});
    PrallBodyId ball = scene.add_ball(PRALL_DYNAMIC, {}, {1});
    auto handler = [](PrallCollision *collision, void *glass) {
        collision->pass = collision->impact.a == *static_cast<PrallBodyId *>(glass);
        if (!collision->pass) {
            EXPECT(near(collision->b.velocity_before, {1}) && near(collision->b.velocity_after, {-1}));
            collision->b.velocity_after = {0, 2};
            collision->a.remove = true;
        }
    };
    PrallReport report;
    OK(prall_step_with(scene.world, 6, handler, &pane, &report));
    EXPECT(report.event_count == 1 && report.events->a == brick && near(report.events->time, 5));
    EXPECT(near(scene.state(ball).position, {5, 2}) && prall_remove(scene.world, brick) == PRALL_STALE_ID);
}

static void a_snapshot_and_a_copy_go_on_with_the_same_bits(Scene scene) {
    PrallSettings settings;
    OK(prall_settings(scene.world, &settings));
    settings.gravity.y = -10;
    OK(prall_set_settings(scene.world, settings));
    scene.add_floor();
    PrallBodyId ball = scene.add_ball(PRALL_DYNAMIC, {0, 9});
    scene.run(60);
    EXPECT(near(scene.state(ball).position, {0, 4}));

    Scene restored(scene.dimensions), copy(scene.dimensions);
    PrallSnapshot snapshot;
    OK(prall_snapshot(scene.world, &snapshot));
    OK(prall_restore(restored.world, snapshot.bytes, snapshot.length));
    prall_snapshot_free(snapshot);
    OK(prall_copy_from(copy.world, scene.world));
    for (Scene *each : {&scene, &restored, &copy})
        each->run(60);
    EXPECT(restored.hash() == scene.hash() && copy.hash() == scene.hash());
}

static void a_body_comes_back_at_the_other_edge(Scene scene) {
    PrallSettings settings;
    OK(prall_settings(scene.world, &settings));
    settings.wrap = {{}, {10, 10}, {true, false}};
    OK(prall_set_settings(scene.world, settings));
    PrallBodyId ball = scene.add_ball(PRALL_DYNAMIC, {9, 9}, {3, 3});
    scene.run(60);
    OK(prall_settings(scene.world, &settings));
    EXPECT(near(scene.state(ball).position, {2, 12}) && settings.wrap.axes[0] && !settings.wrap.axes[1]);
}

static void a_moon_circles_an_attractor(Scene scene) {
    PrallAttractor planet = {{}, 4, scene.add_ball(PRALL_FIXED, {5})};
    OK(prall_set_attractors(scene.world, &planet, 1));
    PrallBodyId moon = scene.add_ball(PRALL_DYNAMIC, {9}, {0, 1});
    scene.run(60);
    EXPECT(near(scene.state(moon).position, {5 + 4 * std::cos(0.25), 4 * std::sin(0.25)}, 1e-3));
}

void test_worlds(uint32_t dimensions) {
    a_moon_circles_an_attractor(Scene(dimensions));
    a_body_comes_back_at_the_other_edge(Scene(dimensions));
    a_handler_passes_steers_and_removes(Scene(dimensions));
    a_snapshot_and_a_copy_go_on_with_the_same_bits(Scene(dimensions));
}

void test_level() {
    Scene scene(2);
    PrallLevel *level;
    const char *keys = R"({"rule": [{"match": "coin*", "sensor": true}]})";
    OK(prall_add_level(scene.world, (root + "/examples/level.tmx").c_str(), keys, &level));
    PrallBody coin = {};
    for (size_t index = 0; index < level->item_count; index++) {
        if (std::strcmp(level->items[index].name, "coin1") == 0)
            OK(prall_definition(scene.world, level->items[index].body, &coin));
    }
    EXPECT(coin.sensor && std::strcmp(level->layers[0], "default") == 0);
    prall_level_free(level);
}

/// The scene `press` of the engine's `same_bits` example must end in the hash that is pinned there.
void test_pinned_hash() {
    Scene scene(2);
    OK(prall_set_gravity(scene.world, {0, -9.81}));
    const PrallVector corners[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    PrallShape *shapes[4];
    OK(prall_contour(corners, 4, true, &shapes[0]));
    OK(prall_cuboid(2, {1.5, 0.2}, &shapes[1]));
    OK(prall_cuboid(2, {0.25, 0.25}, &shapes[2]));
    OK(prall_ball(0.25, &shapes[3]));
    const PrallMotion motions[] = {PRALL_FIXED, PRALL_KINEMATIC, PRALL_DYNAMIC, PRALL_DYNAMIC};
    const PrallVector places[] = {{}, {2, 1}, {1.5, 0.25}, {2.5, 0.25}};
    for (int index = 0; index < 4; index++) {
        PrallBody body = prall_body(motions[index], shapes[index]);
        body.position = places[index];
        body.velocity.y = body.motion == PRALL_KINEMATIC ? -0.5 : 0;
        body.material.friction = body.motion == PRALL_KINEMATIC ? 0 : 0.5;
        body.material.restitution = body.motion == PRALL_DYNAMIC ? 0.2 : 1;
        scene.add(body);
        prall_shape_free(shapes[index]);
    }

    uint64_t history = 0;
    for (int step = 0; step < 90; step++) {
        PrallReport report;
        OK(prall_step(scene.world, 1.0 / 60, &report));
        for (size_t index = 0; index < report.event_count; index++)
            history = std::rotl(history, 7) ^ std::bit_cast<uint64_t>(report.events[index].time);
    }

    std::string example;
    std::getline(std::ifstream(root + "/crates/prall/examples/same_bits.rs"), example, '\0');
    std::erase(example, '_');
    const uint64_t hash = scene.hash() ^ history;
    std::printf("press %#018llx\n", static_cast<unsigned long long>(hash));
    EXPECT(hash == std::stoull(example.substr(example.find("0x", example.find("(\"press\","))), nullptr, 16));
}
