// prall: a 2D and 3D collision engine in which nothing tunnels and energy is conserved.
// MIT or Apache-2.0. This file is generated from the library's source.
//
// - A call that can fail returns a PrallStatus, and then changes nothing. prall_error_message() tells why.
// - Results go to the last parameters. Where one may be NULL, its function says so.
// - A list goes to an array with room for `capacity` items. `count` gets the length of the whole list.
// - In 2D a vector has z = 0, a spin or torque has only z, and a rotation only its angle.
// - Units are your own, and angles are radians.

#ifndef PRALL_H
#define PRALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How many of its hits a slide holds.
#define PRALL_SLIDE_HITS 8

// How a call ended.
typedef enum {
  PRALL_OK = 0,
  // A value, file or snapshot was refused.
  PRALL_INVALID = 1,
  // An id names nothing in this world: it was removed, or never there.
  PRALL_STALE_ID = 2,
  // The world is in a step or a query, in another thread or around this callback. A world never waits.
  PRALL_BUSY = 3,
  // A bug in prall. If the call was changing a world, that world can only be freed.
  PRALL_BUG = 4,
} PrallStatus;

// The form of a body. It never changes, so use one for many bodies. They keep it alive: free yours at any time.
typedef struct PrallShape PrallShape;

// Bodies, and the time that moves them. Many threads may ask one world at once, while none changes it.
typedef struct PrallWorld PrallWorld;

// What moves a body: gravity, forces and collisions; nothing; or you.
typedef uint32_t PrallMotion;

// Axes of the world along which a body does not move, or about which it does not turn, one bit each.
typedef uint32_t PrallLock;

// A point or direction, with z = 0 in 2D. Or a spin or torque, which in 2D has only z.
typedef struct {
  double x;
  double y;
  double z;
} PrallVector;

// In 2D the angle, counter-clockwise. In 3D the quaternion x, y, z, w. All zeros are no rotation.
typedef struct {
  double angle;
  double x;
  double y;
  double z;
  double w;
} PrallRotation;

// How two restitutions or frictions combine. Of two bodies' rules, the higher number wins.
typedef uint32_t PrallCombine;

// What a body or one of its parts is made of. Where no default is named, it is 0.
typedef struct {
  // Mass per volume, or per area in 2D. Default 1.
  double density;
  // The share of the closing speed that an impact gives back. Default 1; more kicks.
  double restitution;
  // Coulomb's coefficient.
  double friction;
  // The share of the slip that a rough impact reverses, up to 1.
  double tangential_restitution;
  // The torque against rolling, over normal force times radius.
  double rolling_friction;
  // The same against spin about the normal.
  double twist_friction;
  // That of a conveyor's surface, in the body's frame.
  PrallVector surface_velocity;
  PrallCombine combine;
  PrallCombine friction_combine;
} PrallMaterial;

// Names a body in its world and in copies of that world. It never names a later body. 0 is no body.
typedef struct {
  uint64_t bits;
} PrallBodyId;

// What one part of a body has of its own. Start from `prall_part`.
typedef struct {
  // The number of the shape's child, segment or triangle.
  uint32_t number;
  PrallMaterial material;
  uint64_t layers;
  uint64_t hits;
  bool sensor;
} PrallPart;

// A body to be added to a world. Start from `prall_body`. Where no default is named, it is 0.
typedef struct {
  PrallMotion motion;
  PrallLock lock;
  const PrallShape *shape;
  // Of the shape's origin.
  PrallVector position;
  PrallRotation rotation;
  // Of the shape's origin.
  PrallVector velocity;
  PrallVector spin;
  PrallMaterial material;
  // With 0, it follows from the density.
  double mass;
  // In the body's frame, if `has_centre_of_mass`.
  PrallVector centre_of_mass;
  // The tensor about the centre of mass; in 2D only its last number. With all 0, it follows from the shape.
  double inertia[9];
  // Velocity decays as exp(-damping * time).
  double damping;
  double spin_damping;
  // A factor on the world's gravity. Default 1.
  double gravity_scale;
  // Unless it is zero, the body blocks only what arrives from this side.
  PrallVector one_way;
  // One bit per layer. Two bodies meet if each is on a layer that the other hits. Default 1.
  uint64_t layers;
  // Default: all.
  uint64_t hits;
  // Your own number or pointer.
  uint64_t user_data;
  // The only moving body that this one meets.
  PrallBodyId target;
  // Bodies that this one never meets.
  const PrallBodyId *ignores;
  size_t ignore_count;
  const PrallPart *parts;
  size_t part_count;
  bool has_centre_of_mass;
  // It keeps its rotation whatever hits it.
  bool lock_rotation;
  // It only reports what enters and leaves it.
  bool sensor;
} PrallBody;

// A body at the moment when it was read.
typedef struct {
  // Of the shape's origin.
  PrallVector position;
  PrallRotation rotation;
  // Of the shape's origin.
  PrallVector velocity;
  PrallVector spin;
  // The centre of mass of a dynamic body, and the origin of any other.
  PrallVector centre;
  // Infinite unless the body is dynamic.
  double mass;
  double kinetic_energy;
  uint64_t user_data;
  PrallMotion motion;
  bool is_asleep;
} PrallState;

// A rotation about the origin, followed by a translation.
typedef struct {
  PrallVector position;
  PrallRotation rotation;
} PrallPose;

// Chooses the bodies that a query sees. A body must pass every rule. With all 0, or with NULL in the place of a
// filter, all but the sensors do.
typedef struct {
  // Layers that do not count, one bit each: `~mask` sees only the bodies on a layer of `mask`.
  uint64_t hidden_layers;
  // Asks on behalf of this body: leaves out the body, and whatever it cannot meet.
  PrallBodyId like;
  // Bodies to leave out.
  const PrallBodyId *except;
  size_t except_count;
  // Leaves out the bodies for which it is false. It runs on the calling thread, and must return.
  bool (*only)(PrallBodyId body, uint64_t user_data, void *context);
  void *context;
  // Whether sensors count.
  bool sensors;
} PrallFilter;

// What an explosion gave a body.
typedef struct {
  PrallBodyId body;
  PrallVector impulse;
} PrallPush;

// An everyday material, with its density relative to water.
typedef uint32_t PrallPreset;

// One point at which two bodies are in lasting contact.
typedef struct {
  PrallBodyId a;
  PrallBodyId b;
  PrallVector point;
  // From `a` to `b`.
  PrallVector normal;
  // On `b` during the last step, with friction.
  PrallVector force;
  uint32_t part_a;
  uint32_t part_b;
} PrallContact;

// What a joint leaves free. The function that makes each kind describes it.
typedef uint32_t PrallJointKind;

// The same for a joint.
typedef struct {
  uint64_t bits;
} PrallJointId;

// What can change in a joint at any time. Where no default is named, it is 0.
typedef struct {
  // The least and the greatest angle or travel, if `has_limits`.
  double limits[2];
  // The speed that the motor tries to keep, if `has_motor`.
  double motor_speed;
  // The greatest force or torque that it uses for that.
  double motor_max_force;
  // The spring's force per length, or torque per radian.
  double stiffness;
  // The spring's force per speed, or torque per spin.
  double damping;
  // The angle or travel at which the spring is slack.
  double rest;
  // The greatest force or torque against the free motion.
  double friction;
  // At a limit, and when a rope comes taut.
  double restitution;
  // The greatest angle by which a ball joint's axis swings. Default: infinite.
  double cone;
  // The least and the greatest angle by which a ball joint turns about its axis, if `has_twist`.
  double twist[2];
  // Of a rod, rope or spring. Default: the distance between the anchors.
  double length;
  // Of a spring joint. Default: infinite.
  double max_force;
  // Of a gear.
  double ratio;
  // Default: infinite.
  double break_force;
  // Default: infinite.
  double break_torque;
  uint64_t user_data;
  bool has_limits;
  bool has_motor;
  bool has_twist;
  // Whether the two bodies meet. By default only those of a rod, rope or spring do.
  bool collide;
} PrallJointSettings;

// A joint to be added between the bodies `a` and `b`. With the id 0 for `b`, it joins `a` to the world.
//
// Points and axes are in world coordinates, with the bodies where they are when the joint is added. Angles and
// travel are those of `a` against `b`, and 0 at that moment.
typedef struct {
  PrallJointKind kind;
  // Without one, a slider has its anchor at the position of `a`.
  bool has_anchor;
  PrallBodyId a;
  PrallBodyId b;
  // What a gear joins.
  PrallJointId geared[2];
  // For a rod, rope or spring, the end on `a`.
  PrallVector anchor;
  PrallVector anchor_b;
  // Unless it is zero: what a 3D hinge turns about (default +z), or the middle of a ball joint's cone.
  PrallVector axis;
  // Unless it is zero: what a 3D wheel turns about (default +z).
  PrallVector axle;
  PrallJointSettings settings;
} PrallJoint;

// A joint at the moment when it was read.
typedef struct {
  PrallJointKind kind;
  bool is_broken;
  PrallBodyId a;
  PrallBodyId b;
  // On `a` and on `b`.
  PrallVector anchors[2];
  // The angle, travel or length.
  double value;
  // How fast the value changes.
  double speed;
  // About the axis or axle, with whole turns.
  double angle;
  double spin;
  // How far the anchors are from where the joint would have them.
  double gap;
  // On `a`, as a mean over the last step.
  PrallVector force;
  PrallVector torque;
  PrallJointSettings settings;
} PrallJointState;

// A body of a level, or a place that its designer marked, such as a spawn point.
typedef struct {
  // Its own name, or else its class, or else its layer's name. A second body `coin` is `coin_2`.
  const char *name;
  // Empty if it has none.
  const char *class_name;
  // Its custom properties, as a JSON object.
  const char *properties;
  // 0 for a marker.
  PrallBodyId body;
  PrallVector position;
} PrallLevelItem;

// What a level became. Its texts are UTF-8.
typedef struct {
  // The bodies, and then the markers.
  const PrallLevelItem *items;
  size_t item_count;
  // The name of each bit of the bodies' `layers` and `hits`, from the lowest.
  const char *const *layers;
  size_t layer_count;
  // What was left out or assumed, a line for each.
  const char *warnings;
} PrallLevel;

// The rules by which a character moves. Start from `prall_mover`. Where no default is named, it is 0.
typedef struct {
  // Default +y.
  PrallVector up;
  // The character's velocity. The slide tells what is left of it.
  PrallVector velocity;
  // The gap kept from every surface.
  double skin;
  // The steepest slope that is ground. Default: 45 degrees.
  double max_slope;
  // The highest ledge that a character on the ground walks onto.
  double step_height;
  // The deepest drop that a character on the ground follows.
  double snap;
  // The length of the coming step, during which platforms carry and push the character.
  double ride;
  // The heaviest dynamic body that `prall_drive` pushes. Default: infinite.
  double max_push_mass;
  // The force with which `prall_drive` presses on dynamic ground.
  double weight;
  // The greatest force with which `prall_drive` pushes. It needs `ride`. Default: infinite.
  double strength;
  // There is no ground: for games seen from above, and for flying.
  bool floats;
  // One-way surfaces let the character through from every side.
  bool drops;
} PrallMover;

// What a query found. For nothing, all of it is 0.
typedef struct {
  PrallBodyId body;
  // Of a ray or a cast: in lengths of the direction or the velocity.
  double time;
  // Of the nearest body: the gap, or minus the depth of an overlap.
  double distance;
  // On the body.
  PrallVector point;
  // Out of the body.
  PrallVector normal;
  // The segment, triangle or child of the body's shape; 0 for a simple shape.
  uint32_t part;
} PrallHit;

// Where a character got, and what it met.
typedef struct {
  PrallVector position;
  // What is left of the mover's velocity: the ground stops a fall, a ceiling a jump and a wall a run.
  PrallVector velocity;
  // The part of the movement that platforms gave.
  PrallVector carried;
  // What it ends up standing on.
  PrallHit ground;
  // The first of the surfaces that it ran into, in order. The rest of the array is 0.
  PrallHit hits[PRALL_SLIDE_HITS];
  // How many of the `hits` are set.
  size_t hit_count;
  bool is_grounded;
  // Whether it ends in an overlap for want of room, as under a press.
  bool is_stuck;
  // Whether it met so many surfaces in one spot that it gave up part of the move.
  bool is_cut_short;
} PrallSlide;

// The points `origin + direction * time`, for times from 0 to `until`, which may be infinite.
typedef struct {
  PrallVector origin;
  PrallVector direction;
  double until;
} PrallRay;

// A shape in steady motion, for times from 0 to `until`.
typedef struct {
  const PrallShape *shape;
  PrallPose pose;
  PrallVector velocity;
  PrallVector spin;
  double until;
} PrallSweep;

// A box at whose edges the world wraps, as if it were repeated without end. Positions are told within it.
typedef struct {
  PrallVector lower;
  PrallVector upper;
  // Whether it wraps on x, y and z. With none, the world is endless.
  bool axes[3];
} PrallWrap;

// How a step keeps bodies apart. Only prediction keeps the engine's promises.
typedef uint32_t PrallMethod;

// What holds for a whole world.
typedef struct {
  // The acceleration of every dynamic body. Default: none.
  PrallVector gravity;
  // Default: none.
  PrallWrap wrap;
  // The work that one step may spend, in impacts of two balls. Past it, bodies lose time. Default 200,000.
  uint32_t work_limit;
  // Default `PRALL_PREDICT`.
  PrallMethod method;
  // Whether bodies at rest may sleep. Default true.
  bool sleep;
} PrallSettings;

// Gives every dynamic body an acceleration of strength / distance squared towards it.
typedef struct {
  // In the world, or in the frame of `body`.
  PrallVector position;
  // Newton's G times a mass. A negative one repels.
  double strength;
  // Unless it is 0, the body that carries it, and that it does not pull.
  PrallBodyId body;
} PrallAttractor;

// One of the shapes of a compound.
typedef struct {
  const PrallShape *shape;
  PrallPose pose;
} PrallChild;

typedef uint32_t PrallEventKind;

// Something that happened in a step. What its kind lacks is 0.
typedef struct {
  // On the world's clock.
  double time;
  PrallBodyId a;
  PrallBodyId b;
  PrallJointId joint;
  PrallVector point;
  // Of unit length, from `a` to `b`.
  PrallVector normal;
  // The momentum that they exchanged along the normal.
  double impulse;
  PrallEventKind kind;
  // The segment, triangle or child of `a`'s shape that was hit, or that senses.
  uint32_t part_a;
  uint32_t part_b;
  // Whether a protruding corner or edge or a round surface was hit, and not a face or an inside corner.
  bool is_convex;
} PrallEvent;

// The events of a step, and a count of every limit that it reached.
typedef struct {
  // In time order. They belong to the world, and are valid until its next step.
  const PrallEvent *events;
  size_t event_count;
  // How often a body lost time to the work limit. It was held where it was, and kept its velocity.
  uint64_t stalls;
  // How often a body in lasting contact was stopped by more load than the solver could carry.
  uint64_t squeezes;
  // How often a kinematic body pressed into a dynamic one that could not give way.
  uint64_t crushes;
  // How often a restitution above 1 counted as 1, because the speed would have passed 1e30.
  uint64_t runaways;
  // How often the joints of a mechanism could not all be met, and gave way.
  uint64_t strains;
  // The bodies that were too fast for the method, and so may have tunnelled. Zero under `PRALL_PREDICT`.
  uint64_t too_fast;
} PrallReport;

// One of the two bodies of a collision. Velocities are those of its centre of mass.
typedef struct {
  uint64_t user_data;
  PrallVector centre;
  PrallVector velocity_before;
  PrallVector spin_before;
  // The handler may change it for a dynamic body. If the two then still close in, they pass.
  PrallVector velocity_after;
  // The handler may change it for a dynamic body.
  PrallVector spin_after;
  // The handler sets it to remove the body right after this impact.
  bool remove;
} PrallSide;

// An impact that is about to happen. Left alone, the two bodies bounce.
typedef struct {
  PrallEvent impact;
  PrallSide a;
  PrallSide b;
  // The handler sets it to let the two fly on as they came. The report then has no impact for them.
  bool pass;
} PrallCollision;

// Decides an impact by changing `collision`. It may not use the world, and must return: no exception, no longjmp.
typedef void (*PrallHandler)(PrallCollision *collision, void *context);

// Sums over a whole world.
typedef struct {
  // Of all steps so far.
  double time;
  // Kinetic, rotational and potential.
  double energy;
  PrallVector momentum;
  // About the origin.
  PrallVector angular_momentum;
} PrallTotals;

// A whole world as bytes, which prall opens in every language and every later release.
typedef struct {
  uint8_t *bytes;
  size_t length;
} PrallSnapshot;

#define PRALL_DYNAMIC 0

#define PRALL_FIXED 1

#define PRALL_KINEMATIC 2

// The smaller restitution, and the larger friction.
#define PRALL_COMBINE_DEFAULT 0

#define PRALL_COMBINE_MEAN 1

#define PRALL_COMBINE_MIN 2

#define PRALL_COMBINE_PRODUCT 3

#define PRALL_COMBINE_MAX 4

#define PRALL_WOOD 0

#define PRALL_STONE 1

#define PRALL_STEEL 2

#define PRALL_RUBBER 3

#define PRALL_ICE 4

#define PRALL_LOCK_X 1

#define PRALL_LOCK_Y 2

#define PRALL_LOCK_Z 4

#define PRALL_LOCK_SPIN_X 8

#define PRALL_LOCK_SPIN_Y 16

#define PRALL_LOCK_SPIN_Z 32

#define PRALL_HINGE 0

#define PRALL_SLIDER 1

#define PRALL_BALL 2

#define PRALL_WELD 3

#define PRALL_WHEEL 4

#define PRALL_ROD 5

#define PRALL_ROPE 6

#define PRALL_SPRING 7

#define PRALL_GEAR 8

#define PRALL_PREDICT 0

#define PRALL_CORRECT 1

#define PRALL_UNCORRECTED 2

#define PRALL_PENALTY_SPRING 3

// `a` and `b` have struck each other.
#define PRALL_IMPACT 0

// `b` begins to overlap the sensor `a`.
#define PRALL_ENTER 1

// `b` has left the sensor `a`, or one of the two was removed.
#define PRALL_EXIT 2

// `a` and `b` have come into lasting contact.
#define PRALL_BEGIN 3

// Their lasting contact is over, or one of the two was removed.
#define PRALL_END 4

// `b` has gone through a portal of a restored world.
#define PRALL_PORTAL 5

// `joint` has carried more than it can, and acts no more.
#define PRALL_BREAK 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds a body. If it overlaps others, they part gently. `id` may be NULL.
PrallStatus prall_add(PrallWorld *world, PrallBody body, PrallBodyId *id);

// The definition of a body as it is now, for `prall_edit`. Its `shape`, `ignores` and `parts` are NULL.
PrallStatus prall_definition(const PrallWorld *world, PrallBodyId id, PrallBody *body);

// Changes a body in place. It keeps its id and its joints, and its shape, ignores and parts where those are NULL.
PrallStatus prall_edit(PrallWorld *world, PrallBodyId id, PrallBody body);

// Removes a body and its joints, and wakes what rested on it.
PrallStatus prall_remove(PrallWorld *world, PrallBodyId body);

// A body's shape. Free it like any other.
PrallStatus prall_shape_of(const PrallWorld *world, PrallBodyId body, PrallShape **shape);

PrallStatus prall_state(const PrallWorld *world, PrallBodyId body, PrallState *state);

// Puts a body somewhere else at once, past whatever is between. It keeps its velocity.
PrallStatus prall_teleport(PrallWorld *world, PrallBodyId body, PrallPose pose);

// Drives a kinematic body steadily to `pose` during the next step. It stops there.
PrallStatus prall_move_to(PrallWorld *world, PrallBodyId body, PrallPose pose);

// Takes back a `prall_move_to` or a `prall_drive` before the step.
PrallStatus prall_cancel_move(PrallWorld *world, PrallBodyId body);

PrallStatus prall_set_velocity(PrallWorld *world, PrallBodyId body, PrallVector velocity);

PrallStatus prall_set_spin(PrallWorld *world, PrallBodyId body, PrallVector spin);

// Adds momentum at a point of the world; with NULL, at the centre of mass.
PrallStatus prall_apply_impulse(PrallWorld *world, PrallBodyId body, PrallVector impulse, const PrallVector *point);

// Pushes throughout the next step, at a point of the world; with NULL, at the centre of mass. Forces add up.
PrallStatus prall_apply_force(PrallWorld *world, PrallBodyId body, PrallVector force, const PrallVector *point);

// Turns a dynamic body throughout the next step.
PrallStatus prall_apply_torque(PrallWorld *world, PrallBodyId body, PrallVector torque);

// Pushes the surfaces that `centre` can see, by an impulse of `strength` per area that fades out at `radius`.
// Lists the moving bodies that it reaches. `filter` may be NULL.
PrallStatus prall_explode(PrallWorld *world,
                          PrallVector centre,
                          double radius,
                          double strength,
                          const PrallFilter *filter,
                          PrallPush *pushes,
                          size_t capacity,
                          size_t *count);

// A body at the origin and at rest, perfectly elastic and without friction.
PrallBody prall_body(PrallMotion motion, const PrallShape *shape);

// A part that is like its body, so far.
PrallPart prall_part(uint32_t number, PrallBody body);

PrallStatus prall_material(PrallPreset preset, PrallMaterial *material);

// Lists every body, fixed ones too.
PrallStatus prall_bodies(const PrallWorld *world, PrallBodyId *bodies, size_t capacity, size_t *count);

// Reads the poses of `count` bodies into as many `poses`, for drawing.
PrallStatus prall_poses(const PrallWorld *world, const PrallBodyId *bodies, size_t count, PrallPose *poses);

// Lists the points of lasting contact of a body, which is `b` in each. With the id 0, it lists all.
PrallStatus prall_contacts(const PrallWorld *world,
                           PrallBodyId body,
                           PrallContact *contacts,
                           size_t capacity,
                           size_t *count);

// Leaves the turn about `anchor` free.
PrallJoint prall_hinge_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor);

// Leaves travel along `axis` free.
PrallJoint prall_slider_joint(PrallBodyId a, PrallBodyId b, PrallVector axis);

// Leaves every turn about `anchor` free, within the cone and the twist. 3D only.
PrallJoint prall_ball_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor);

// Leaves nothing free.
PrallJoint prall_weld_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor);

// Lets the wheel `a` travel along `axis` on the spring, and turn by the motor.
PrallJoint prall_wheel_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor, PrallVector axis);

// Keeps two points exactly its length apart.
PrallJoint prall_rod_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor_a, PrallVector anchor_b);

// Keeps two points at most its length apart.
PrallJoint prall_rope_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor_a, PrallVector anchor_b);

// Pulls and pushes two points towards its length.
PrallJoint prall_spring_joint(PrallBodyId a, PrallBodyId b, PrallVector anchor_a, PrallVector anchor_b);

// Ties two hinges or sliders together: `second` moves `ratio` times as far as `first`.
PrallJoint prall_gear_joint(PrallJointId first, PrallJointId second, double ratio);

// Adds a joint. If its bodies are not where it wants them, they get there gently. `id` may be NULL.
PrallStatus prall_add_joint(PrallWorld *world, PrallJoint joint, PrallJointId *id);

// Removes a joint, and the gears on it.
PrallStatus prall_remove_joint(PrallWorld *world, PrallJointId joint);

PrallStatus prall_joint_state(const PrallWorld *world, PrallJointId joint, PrallJointState *state);

// Takes the `settings` of a joint's state, with your changes.
PrallStatus prall_edit_joint(PrallWorld *world, PrallJointId joint, PrallJointSettings settings);

// Gives a joint a motor, or changes it.
PrallStatus prall_set_motor(PrallWorld *world, PrallJointId joint, double speed, double max_force);

// Drives the world's end of a joint steadily to `anchor` during the next step.
PrallStatus prall_move_anchor(PrallWorld *world, PrallJointId joint, PrallVector anchor);

// Lists every joint, broken ones too.
PrallStatus prall_joints(const PrallWorld *world, PrallJointId *joints, size_t capacity, size_t *count);

// Adds the bodies of a Tiled, LDtk, SVG, glTF, OBJ or STL file, all or none.
//
// `keys` is NULL, or the other keys of a scene's `level` as JSON: `{"scale": [1, -1], "cells": true}`.
// `level` may be NULL; else free the result with `prall_level_free`.
PrallStatus prall_add_level(PrallWorld *world, const char *path, const char *keys, PrallLevel **level);

// Frees a level's names, and leaves its bodies in the world. It may be NULL.
void prall_level_free(PrallLevel *level);

PrallMover prall_mover(void);

// Where a convex shape gets when it tries to move `by` from `pose`. The world does not change.
PrallStatus prall_slide(const PrallWorld *world,
                        PrallMover mover,
                        const PrallShape *shape,
                        PrallPose pose,
                        PrallVector by,
                        const PrallFilter *filter,
                        PrallSlide *slide);

// Slides a kinematic body, and sends it along that path during the next step. `slide` may be NULL.
PrallStatus prall_drive(PrallWorld *world,
                        PrallMover mover,
                        PrallBodyId body,
                        PrallVector by,
                        const PrallFilter *filter,
                        PrallSlide *slide);

// The first body that the ray meets.
PrallStatus prall_ray(const PrallWorld *world, PrallRay ray, const PrallFilter *filter, PrallHit *hit);

// Lists every body that the ray meets, nearest first.
PrallStatus prall_ray_all(const PrallWorld *world,
                          PrallRay ray,
                          const PrallFilter *filter,
                          PrallHit *hits,
                          size_t capacity,
                          size_t *count);

// The first body that a moving shape hits. The bodies hold still.
PrallStatus prall_cast(const PrallWorld *world, PrallSweep sweep, const PrallFilter *filter, PrallHit *hit);

// As `prall_cast`, but every body keeps its present velocity and spin.
PrallStatus prall_cast_ahead(const PrallWorld *world, PrallSweep sweep, const PrallFilter *filter, PrallHit *hit);

// Lists every body that the shape hits as it passes through them all, earliest first.
PrallStatus prall_cast_all(const PrallWorld *world,
                           PrallSweep sweep,
                           const PrallFilter *filter,
                           PrallHit *hits,
                           size_t capacity,
                           size_t *count);

// The body that is nearest to a shape, if there is one `within` that gap, which may be infinite.
PrallStatus prall_nearest(const PrallWorld *world,
                          const PrallShape *shape,
                          PrallPose pose,
                          double within,
                          const PrallFilter *filter,
                          PrallHit *hit);

// The same for a point.
PrallStatus prall_nearest_point(const PrallWorld *world,
                                PrallVector point,
                                double within,
                                const PrallFilter *filter,
                                PrallHit *hit);

// Lists the bodies that have the point in or on them.
PrallStatus prall_containing(const PrallWorld *world,
                             PrallVector point,
                             const PrallFilter *filter,
                             PrallBodyId *bodies,
                             size_t capacity,
                             size_t *count);

// Lists the bodies that touch or overlap a shape.
PrallStatus prall_overlapping(const PrallWorld *world,
                              const PrallShape *shape,
                              PrallPose pose,
                              const PrallFilter *filter,
                              PrallBodyId *bodies,
                              size_t capacity,
                              size_t *count);

// Lists the bodies whose shapes reach into the box between two corners.
PrallStatus prall_in_region(const PrallWorld *world,
                            PrallVector lower,
                            PrallVector upper,
                            const PrallFilter *filter,
                            PrallBodyId *bodies,
                            size_t capacity,
                            size_t *count);

PrallStatus prall_settings(const PrallWorld *world, PrallSettings *settings);

// Takes what `prall_settings` gave, with your changes.
PrallStatus prall_set_settings(PrallWorld *world, PrallSettings settings);

// Sets the acceleration of every dynamic body, and wakes them.
PrallStatus prall_set_gravity(PrallWorld *world, PrallVector gravity);

// The most threads that the world uses. 0, the default, means all cores. It never changes a result.
PrallStatus prall_set_threads(PrallWorld *world, size_t threads);

// Replaces the attractors, of which there are none at first.
PrallStatus prall_set_attractors(PrallWorld *world, const PrallAttractor *attractors, size_t count);

// Frees a shape, which may be NULL.
void prall_shape_free(PrallShape *shape);

// A circle or sphere about the origin. It serves in 2D and 3D.
PrallStatus prall_ball(double radius, PrallShape **shape);

// All points within `radius` of the y axis between -`half_length` and `half_length`. It serves in 2D and 3D.
PrallStatus prall_capsule(double radius, double half_length, PrallShape **shape);

// A cylinder along the y axis, in 3D.
PrallStatus prall_cylinder(double radius, double half_length, PrallShape **shape);

// An exact circle or sphere without thickness, solid from both sides. It serves in 2D and 3D.
PrallStatus prall_hollow_ball(double radius, PrallShape **shape);

// Part of a hollow ball, in 2D: from one angle counter-clockwise to another, where +x is 0.
PrallStatus prall_arc(double radius, double from, double to, PrallShape **shape);

// A tube along the y axis without thickness and with open ends, in 3D.
PrallStatus prall_hollow_cylinder(double radius, double half_length, PrallShape **shape);

// An exact ellipse or ellipsoid about the origin, with these radii along the axes.
PrallStatus prall_ellipsoid(uint32_t dimensions, PrallVector radii, PrallShape **shape);

// A solid box about the origin, by half its size on each axis.
PrallStatus prall_cuboid(uint32_t dimensions, PrallVector half_extents, PrallShape **shape);

// Everything behind `normal`, through the origin.
PrallStatus prall_plane(uint32_t dimensions, PrallVector normal, PrallShape **shape);

// The convex hull of the points.
PrallStatus prall_hull(uint32_t dimensions, const PrallVector *points, size_t count, PrallShape **shape);

// A solid polygon, in 2D. It may be concave and wind either way, but not cross itself.
PrallStatus prall_polygon(const PrallVector *points, size_t count, PrallShape **shape);

// A chain of segments without thickness, solid from both sides, in 2D. A closed one is hollow.
PrallStatus prall_contour(const PrallVector *points, size_t count, bool closed, PrallShape **shape);

// Triangles without thickness, solid from both sides, in 3D. Each is three of the `indices` into `vertices`.
PrallStatus prall_mesh(const PrallVector *vertices,
                       size_t vertex_count,
                       const uint32_t *indices,
                       size_t triangle_count,
                       PrallShape **shape);

// Terrain with y up. `heights[row * columns + column]` is at x = column * spacing, z = row * spacing.
// With one row it is in 2D.
PrallStatus prall_heightfield(const double *heights, size_t rows, size_t columns, double spacing, PrallShape **shape);

// Several shapes as one. Hits name a part by its place among the children.
PrallStatus prall_compound(uint32_t dimensions, const PrallChild *children, size_t count, PrallShape **shape);

// `original`, stretched about its origin by one factor per axis. A negative factor mirrors.
PrallStatus prall_scaled(uint32_t dimensions, const PrallShape *original, PrallVector scale, PrallShape **shape);

// Lists the points that draw a shape in its own frame: with 2 `corners` those of segments, and with 3 those of
// triangles. A plane is drawn out to `plane_reach`.
PrallStatus prall_drawing(uint32_t dimensions,
                          const PrallShape *shape,
                          uint32_t corners,
                          double plane_reach,
                          PrallVector *points,
                          size_t capacity,
                          size_t *count);

// Why this thread's last failed call failed, in UTF-8. It is never NULL, and is valid until the next failure.
const char *prall_error_message(void);

// The library's version, such as "0.1.0". A program must use the header of the same one.
const char *prall_version(void);

// Moves everything on by `dt`, and tells what happened. `report` may be NULL.
PrallStatus prall_step(PrallWorld *world, double dt, PrallReport *report);

// As `prall_step`, but `handler` decides each impact as it happens, on this thread and in time order.
//
// If a decision is refused, the step ends without the handler and gives its report, and then fails.
PrallStatus prall_step_with(PrallWorld *world, double dt, PrallHandler handler, void *context, PrallReport *report);

// Makes an empty world in 2 or 3 dimensions, at time zero and without gravity.
PrallStatus prall_world_new(uint32_t dimensions, PrallWorld **world);

// Frees a world, which may be NULL. It fails only in a callback of that world.
PrallStatus prall_world_free(PrallWorld *world);

PrallStatus prall_totals(const PrallWorld *world, PrallTotals *totals);

// A digest of the time and of every body's pose and motion. It is the same on every machine.
PrallStatus prall_state_hash(const PrallWorld *world, uint64_t *hash);

// Free the result with `prall_snapshot_free`.
PrallStatus prall_snapshot(const PrallWorld *world, PrallSnapshot *snapshot);

void prall_snapshot_free(PrallSnapshot snapshot);

// Makes the world that of a snapshot, with its ids. The limit on threads is the default again.
PrallStatus prall_restore(PrallWorld *world, const uint8_t *bytes, size_t length);

// Makes the world a copy of another, with its ids. It is much faster than a snapshot, and so suits rollback.
PrallStatus prall_copy_from(PrallWorld *world, const PrallWorld *other);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PRALL_H */
