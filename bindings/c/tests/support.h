#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <prall.h>
#include <string>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == PRALL_OK)

/// The checkout.
inline std::string root;

inline void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        std::fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, text, prall_error_message());
        std::exit(1);
    }
}

inline bool near(double a, double b, double tolerance = 1e-9) { return std::abs(a - b) <= tolerance; }

inline bool near(PrallVector a, PrallVector b, double tolerance = 1e-9) {
    return near(a.x, b.x, tolerance) && near(a.y, b.y, tolerance) && near(a.z, b.z, tolerance);
}

inline bool operator==(PrallBodyId a, PrallBodyId b) { return a.bits == b.bits; }

/// A world, and a ball of radius 0.5 to fill it with.
struct Scene {
    uint32_t dimensions;
    PrallWorld *world = nullptr;
    PrallShape *ball = nullptr;

    explicit Scene(uint32_t axes) : dimensions(axes) {
        OK(prall_world_new(dimensions, &world));
        OK(prall_ball(0.5, &ball));
    }
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene() {
        prall_shape_free(ball);
        OK(prall_world_free(world));
    }

    PrallBodyId add(const PrallBody &body) {
        PrallBodyId id;
        OK(prall_add(world, body, &id));
        return id;
    }

    PrallBodyId add_ball(PrallMotion motion, PrallVector position, PrallVector velocity = {}) {
        PrallBody body = prall_body(motion, ball);
        body.position = position;
        body.velocity = velocity;
        body.mass = 2;
        return add(body);
    }

    /// Takes the shape over.
    PrallBodyId add_fixed(PrallShape *shape) {
        PrallBodyId id = add(prall_body(PRALL_FIXED, shape));
        prall_shape_free(shape);
        return id;
    }

    PrallBodyId add_floor() {
        PrallShape *plane;
        OK(prall_plane(dimensions, {0, 1}, &plane));
        return add_fixed(plane);
    }

    PrallState state(PrallBodyId body) const {
        PrallState state;
        OK(prall_state(world, body, &state));
        return state;
    }

    uint64_t hash() const {
        uint64_t hash;
        OK(prall_state_hash(world, &hash));
        return hash;
    }

    void run(int steps) {
        for (int step = 0; step < steps; step++)
            OK(prall_step(world, 1.0 / 60, nullptr));
    }
};

void test_bodies(uint32_t dimensions);
void test_queries(uint32_t dimensions);
void test_worlds(uint32_t dimensions);
void test_shapes();
void test_level();
void test_errors();
void test_pinned_hash();
