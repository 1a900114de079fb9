// Jolt, for `mod.rs`. The C interface of `joltc-sys` has no meshes, gravity or bounce threshold, so this uses the
// library that it builds directly.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <malloc.h>

using namespace JPH;

// As in `mod.rs`.
struct Settings { Float3 gravity; uint32 bodies, pairs, contacts; bool fast, sleep; };
struct Motion { Float3 position; Float4 rotation; Float3 velocity, spin; };
struct Matter { float mass, restitution, friction; uint8 layers, hits; };

namespace {

ptrdiff_t held_bytes = 0;

void *counted(void *block) { held_bytes += malloc_usable_size(block); return block; }
void release(void *block) { held_bytes -= malloc_usable_size(block); free(block); }

// Jolt's stack for one step, of which only the part that is ever used counts as held.
class Stack final : public TempAllocator {
    static constexpr size_t SIZE = size_t(1) << 31;
    uint8 *base = static_cast<uint8 *>(aligned_alloc(JPH_RVECTOR_ALIGNMENT, SIZE));
    size_t top = 0, peak = 0;

public:
    ~Stack() override { free(base); held_bytes -= peak; }
    void Free(void *, uint size) override { top -= AlignUp(size, JPH_RVECTOR_ALIGNMENT); }
    void *Allocate(uint size) override {
        void *block = base + top;
        top += AlignUp(size, JPH_RVECTOR_ALIGNMENT);
        if (top > SIZE) std::abort();
        if (top > peak) held_bytes += top - std::exchange(peak, top);
        return size > 0 ? block : nullptr;
    }
};

// Fixed bodies are in tree 0, and those of layer n in tree n + 1, so that bullets never look for bullets.
// An object layer holds the body's tree in its high byte, and a bit for each tree that it meets in its low one.
struct Layers final : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    static ObjectLayer of(const Matter &matter) {
        return (matter.mass > 0 ? 1 + CountTrailingZeros(matter.layers) : 0) << 8 | uint8(matter.hits << 1 | 1);
    }
    uint GetNumBroadPhaseLayers() const override { return 3; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(layer >> 8); }
    bool ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const override { return layer >> uint8(tree) & 1; }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override { return a >> (b >> 8) & b >> (a >> 8) & 1; }
};

Float3 stored(Vec3 vector) { return {vector.GetX(), vector.GetY(), vector.GetZ()}; }

}

struct World {
    Settings settings;
    Layers layers;
    Stack stack;
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    Array<RefConst<Shape>> shapes;
    // Jolt is fastest when bodies come and go in batches, so they wait for the next step.
    Array<BodyID> added, removed;
    bool has_stepped = false;

    const Shape *keep(const Shape *shape) { return shapes.emplace_back(shape); }
};

extern "C" {

ptrdiff_t jolt_bytes() { return held_bytes; }

World *jolt_new(const Settings &settings) {
    if (!Factory::sInstance) {
        Allocate = [](size_t size) { return counted(malloc(size)); };
        AlignedAllocate = [](size_t size, size_t alignment) { return counted(memalign(alignment, size)); };
        Free = AlignedFree = release;
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    World *world = new World;
    world->settings = settings;
    world->system.Init(settings.bodies, 1, settings.pairs, settings.contacts, world->layers, world->layers, world->layers);
    world->system.SetGravity(Vec3(settings.gravity));
    PhysicsSettings tuning;
    tuning.mMinVelocityForRestitution = 0;
    tuning.mAllowSleeping = settings.sleep;
    // Both only cost time on one thread.
    tuning.mDeterministicSimulation = false;
    tuning.mUseLargeIslandSplitter = false;
    world->system.SetPhysicsSettings(tuning);
    return world;
}

void jolt_delete(World *world) { delete world; }

const Shape *jolt_ball(World &world, float radius) { return world.keep(new SphereShape(radius)); }

const Shape *jolt_cuboid(World &world, const Float3 &half) { return world.keep(new BoxShape(Vec3(half))); }

// Null if Jolt refuses the mesh.
const Shape *jolt_mesh(World &world, const Float3 (*corners)[3], size_t count) {
    TriangleList triangles;
    for (size_t index = 0; index < count; ++index) {
        triangles.emplace_back(corners[index][0], corners[index][1], corners[index][2]);
    }
    Shape::ShapeResult mesh = MeshShapeSettings(triangles).Create();
    return mesh.IsValid() ? world.keep(mesh.Get()) : nullptr;
}

// Null if there is no room for the body.
Body *jolt_add(World &world, const Shape *shape, const Motion &motion, const Matter &matter) {
    EMotionType type = matter.mass > 0 ? EMotionType::Dynamic : EMotionType::Static;
    Quat rotation(Vec4::sLoadFloat4(&motion.rotation));
    BodyCreationSettings settings(shape, Vec3(motion.position), rotation, type, Layers::of(matter));
    settings.mLinearVelocity = Vec3(motion.velocity);
    settings.mAngularVelocity = Vec3(motion.spin);
    settings.mMotionQuality = world.settings.fast ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
    settings.mAllowSleeping = world.settings.sleep;
    settings.mRestitution = matter.restitution;
    settings.mFriction = matter.friction;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = 1e9;
    settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = matter.mass;
    Body *body = world.system.GetBodyInterfaceNoLock().CreateBody(settings);
    if (body) world.added.push_back(body->GetID());
    return body;
}

void jolt_remove(World &world, const Body &body) { world.removed.push_back(body.GetID()); }

// Returns whether the step had room for all pairs and contacts.
bool jolt_step(World &world, float dt) {
    BodyInterface &bodies = world.system.GetBodyInterfaceNoLock();
    if (int count = world.added.size()) {
        BodyID *ids = world.added.data();
        bodies.AddBodiesFinalize(ids, count, bodies.AddBodiesPrepare(ids, count), EActivation::Activate);
        world.added.clear();
    }
    if (int count = world.removed.size()) {
        bodies.RemoveBodies(world.removed.data(), count);
        bodies.DestroyBodies(world.removed.data(), count);
        world.removed.clear();
    }
    if (!std::exchange(world.has_stepped, true)) world.system.OptimizeBroadPhase();
    return world.system.Update(dt, 1, &world.stack, &world.jobs) == EPhysicsUpdateError::None;
}

void jolt_sum_of_positions(const World &world, Float3 &result) {
    const BodyID *active = world.system.GetActiveBodiesUnsafe(EBodyType::RigidBody);
    Vec3 sum = Vec3::sZero();
    for (uint32 index = 0, count = world.system.GetNumActiveBodies(EBodyType::RigidBody); index < count; ++index) {
        sum += world.system.GetBodyLockInterfaceNoLock().TryGetBody(active[index])->GetCenterOfMassPosition();
    }
    result = stored(sum);
}

void jolt_velocity(const Body &body, Float3 &velocity) { velocity = stored(body.GetLinearVelocity()); }

void jolt_set_velocity(Body &body, const Float3 &velocity) { body.SetLinearVelocity(Vec3(velocity)); }

void jolt_motion(const Body &body, Motion &motion) {
    motion.position = stored(body.GetPosition());
    body.GetRotation().GetXYZW().StoreFloat4(&motion.rotation);
    motion.velocity = stored(body.GetLinearVelocity());
    motion.spin = stored(body.GetAngularVelocity());
}

}
