#include "support.h"

static void pushes_and_drives_move_bodies(Scene scene) {
    PrallBodyId bodies[] = {scene.add_ball(PRALL_DYNAMIC, {}), scene.add_ball(PRALL_KINEMATIC, {9})};
    OK(prall_apply_impulse(scene.world, bodies[0], {2}, nullptr));
    OK(prall_apply_force(scene.world, bodies[0], {0, 4}, nullptr));
    OK(prall_set_spin(scene.world, bodies[0], {0, 0, 3}));
    OK(prall_move_to(scene.world, bodies[1], {{9, 3}}));
    OK(prall_step(scene.world, 1, nullptr));
    EXPECT(near(scene.state(bodies[0]).velocity, {1, 2}) && near(scene.state(bodies[0]).spin, {0, 0, 3}));

    PrallRotation turn = scene.dimensions == 2 ? PrallRotation{.angle = 0.6} : PrallRotation{.z = 0.6, .w = 0.8};
    OK(prall_teleport(scene.world, bodies[0], {{-5}, turn}));
    PrallPose poses[2];
    OK(prall_poses(scene.world, bodies, 2, poses));
    EXPECT(near(poses[0].rotation.angle + poses[0].rotation.z, 0.6) && near(poses[1].position, {9, 3}));

    PrallPush push;
    size_t count;
    OK(prall_explode(scene.world, {-6}, 2, 1, nullptr, &push, 1, &count));
    EXPECT(count == 1 && push.body == bodies[0] && push.impulse.x > 0);
}

static void an_edit_keeps_the_parts(Scene scene) {
    PrallShape *pair;
    PrallChild children[] = {{scene.ball, {{-1}}}, {scene.ball, {{1}}}};
    OK(prall_compound(scene.dimensions, children, 2, &pair));
    PrallBody body = prall_body(PRALL_DYNAMIC, pair);
    OK(prall_material(PRALL_ICE, &body.material));
    PrallPart heavy = prall_part(1, body);
    heavy.material.density *= 3;
    body.parts = &heavy;
    body.part_count = 1;
    body.lock = PRALL_LOCK_Y;
    PrallBodyId id = scene.add(body);
    prall_shape_free(pair);

    OK(prall_definition(scene.world, id, &body));
    EXPECT(body.lock == PRALL_LOCK_Y && body.material.friction_combine == PRALL_COMBINE_MIN);
    body.user_data = 7;
    body.inertia[8] = 4;
    body.inertia[0] = body.inertia[4] = scene.dimensions == 3 ? 4 : 0;
    body.spin.z = 1;
    OK(prall_edit(scene.world, id, body));
    PrallTotals totals;
    OK(prall_totals(scene.world, &totals));
    EXPECT(near(scene.state(id).centre, {0.5}) && scene.state(id).user_data == 7);
    EXPECT(near(totals.angular_momentum.z, 4));
}

static void a_floor_carries_the_weight_on_it(Scene scene) {
    OK(prall_set_gravity(scene.world, {0, -10}));
    PrallBodyId floor = scene.add_floor(), ball = scene.add_ball(PRALL_DYNAMIC, {0, 0.5});
    scene.run(20);
    PrallContact contact;
    size_t count;
    OK(prall_contacts(scene.world, ball, &contact, 1, &count));
    EXPECT(count == 1 && contact.a == floor && near(contact.force, {0, 20}, 1e-3));
}

static void a_motor_turns_a_hinge_and_a_weak_rod_breaks(Scene scene) {
    PrallJoint joint = prall_hinge_joint(scene.add_ball(PRALL_DYNAMIC, {1}), {}, {});
    joint.settings.has_limits = true;
    joint.settings.limits[1] = 1;
    PrallJointId hinge, rod;
    OK(prall_add_joint(scene.world, joint, &hinge));
    OK(prall_set_motor(scene.world, hinge, 2, 100));
    scene.run(60);
    PrallJointState state;
    OK(prall_joint_state(scene.world, hinge, &state));
    EXPECT(state.kind == PRALL_HINGE && near(state.value, 1, 1e-6));

    PrallBodyId weight = scene.add_ball(PRALL_DYNAMIC, {9, -2});
    OK(prall_add_joint(scene.world, prall_rod_joint(weight, {}, {9, -2}, {9}), &rod));
    OK(prall_joint_state(scene.world, rod, &state));
    EXPECT(state.settings.length == 2);
    state.settings.break_force = 5;
    OK(prall_edit_joint(scene.world, rod, state.settings));
    OK(prall_apply_force(scene.world, weight, {0, -50}, nullptr));
    PrallReport report;
    OK(prall_step(scene.world, 1.0 / 60, &report));
    EXPECT(report.event_count == 1 && report.events->kind == PRALL_BREAK && report.events->joint.bits == rod.bits);

    size_t count;
    OK(prall_remove_joint(scene.world, rod));
    OK(prall_joints(scene.world, nullptr, 0, &count));
    EXPECT(count == 1);
}

void test_bodies(uint32_t dimensions) {
    pushes_and_drives_move_bodies(Scene(dimensions));
    an_edit_keeps_the_parts(Scene(dimensions));
    a_floor_carries_the_weight_on_it(Scene(dimensions));
    a_motor_turns_a_hinge_and_a_weak_rod_breaks(Scene(dimensions));
}
