// All that the SDK keeps for one Bullet world, and what it does when the hooks call.
#pragma once

#include "casts.h"
#include "reader.h"

namespace physbed::bullet {

class Observer {
public:
    template <class World>
    Observer(World& of, const BulletOptions& options)
        : root(&of, "bullet", detail::typeName<World>()), stream(options), registry(root, stream), reader(of, registry, stream, options), world(of),
          subSteps(options.subSteps) {
        stream.setSettings([&](Settings& settings) {
            const std::string version = std::to_string(btGetVersion());
            settings.engine = "bullet " + version.substr(0, 1) + "." + version.substr(1);
            settings.metersPerUnit = options.metersPerUnit;
            settings.floatBits = 8 * sizeof(btScalar);
            settings.groupNames = {"Default", "Static", "Kinematic", "Debris", "Sensor", "Character"};
        });
        if (options.allowSnooping) allowSnooping();
        Stepping::hookZones();
        const std::lock_guard<std::mutex> lock(everyoneMutex);
        everyone.push_back(this);
    }

    ~Observer() {
        const std::lock_guard<std::mutex> lock(everyoneMutex);
        for (Observer*& observer : everyone) {
            if (observer == this) observer = everyone.back();
        }
        everyone.pop_back();
    }

    // Returns an observer that passes the test, or null.
    template <class Test>
    static Observer* find(Test test) {
        const std::lock_guard<std::mutex> lock(everyoneMutex);
        for (Observer* observer : everyone) {
            if (test(*observer)) return observer;
        }
        return nullptr;
    }

    template <class Step>
    void step(btScalar dt, Step run) {
        {
            const Root::Step odd = root.step();
            const Stepping stepping(*this, stream);
            for (Walker& walker : reader.walkers) walker.beforeStep();
            run();
            for (Walker& walker : reader.walkers) walker.afterStep(dt);
        }
        stream.frame(dt, [&](Frame& frame) {
            reader.read(frame);
            count();
        });
        
    }

    void subStep(std::string_view label, const SolverBodies* solving = nullptr) {
        stream.subStep(label, [&](Frame& frame) { reader.read(frame, solving); });
    }

    bool observes(const btCollisionWorld* other) const { return &world == other; }
    bool wantsSubSteps() const { return subSteps && stream.watched(); }

    void added(const btCollisionObject& object) {
        const btBroadphaseProxy* proxy = object.getBroadphaseHandle();
        if (!proxy) return;
        const std::array<int, 2> filter{proxy->m_collisionFilterGroup, proxy->m_collisionFilterMask};
        registry.with(object, [&](Registry::Entry& entry) {
            stream.event(entry.id, !entry.filter ? "created" : entry.filter != filter ? "filter changed" : "added again", {}, Tag::where());
            entry.filter = filter;
        });
    }

    void removing(const btCollisionObject& object) {
        if (!stream.watched() && !world.getPairCache()->getOverlapFilterCallback()) return;
        const Id id = registry.idOf(&object);
        if (id != noBody) stream.event(id, "removed", {}, Tag::where());
        reader.verdicts.forget(id);
    }

    void contactTest(btCollisionObject* object, btCollisionWorld::ContactResultCallback& callback) {
        if (!stream.watched() || !object->getCollisionShape()->isConvex()) return world.contactTest(object, callback);
        OverlapSpy spy(callback, *object, registry);
        world.contactTest(object, spy);
        const btTransform& pose = object->getWorldTransform();
        const Shape shape = sweptShape(*static_cast<const btConvexShape*>(object->getCollisionShape()), pose, true);
        stream.overlap(Tag::textOr("overlap"), toVec3(pose.getOrigin()), shape, std::move(spy.found), Tag::where());
    }

    void event(const btCollisionObject& object, std::string_view kind, std::string_view text, Caller caller) {
        if (stream.watched()) stream.event(registry.idOf(&object), kind, text, caller);
    }

    // run takes the callback to use.
    template <class Run>
    void ray(const btVector3& from, const btVector3& to, btCollisionWorld::RayResultCallback& callback, Run run) {
        CastReport report(root, stream, registry, castOf("ray", from, to, callback));
        RaySpy spy(callback, report);
        run(spy);
    }

    void sweep(const btConvexShape* shape, const btTransform& from, const btTransform& to, btCollisionWorld::ConvexResultCallback& callback,
               btScalar allowedPenetration) {
        const Shape swept = sweptShape(*shape, from, stream.watched());
        Cast cast = castOf("sweep", from.getOrigin(), to.getOrigin(), callback);
        cast.shape = &swept;
        CastReport report(root, stream, registry, cast);
        SweepSpy spy(callback, report);
        reportedSweep() = &spy;
        world.convexSweepTest(shape, from, to, spy, allowedPenetration);
        reportedSweep() = nullptr;
    }

    // The callback of the sweep that this thread is reporting, which the broad phase must not report again.
    static const void*& reportedSweep() {
        thread_local const void* callback = nullptr;
        return callback;
    }

    Root root;
    Stream stream;
    Registry registry;
    WorldReader reader;

private:
    void count() {
        const int pairs = world.getPairCache()->getNumOverlappingPairs();
        stream.counter("pairs", pairs);
        stream.memory("pair memory", std::size_t(pairs) * sizeof(btBroadphasePair));
        stream.memory("manifold memory", std::size_t(world.getDispatcher()->getNumManifolds()) * sizeof(btPersistentManifold));
    }

    static inline std::mutex everyoneMutex;
    static inline std::vector<Observer*> everyone;

    btDiscreteDynamicsWorld& world;
    const bool subSteps;
};

}  // namespace physbed::bullet
