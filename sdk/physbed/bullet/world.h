// A Bullet world that streams itself, and publishes itself for snooping.
#pragma once

#include "observer.h"

#include <list>

namespace physbed {
namespace bullet {

// Runs an action under a tag, since its casts come from inside Bullet.
struct TaggedAction : btActionInterface {
    TaggedAction(btActionInterface* games, std::string_view text, Caller at) : action(games), tag(text), caller(at) {}

    void updateAction(btCollisionWorld* world, btScalar dt) override {
        const Tag scope(tag, caller);
        action->updateAction(world, dt);
    }
    void debugDraw(btIDebugDraw* drawer) override { action->debugDraw(drawer); }

    btActionInterface* action;
    std::string tag;
    Caller caller;
};



// The overrides, which see every call, through whatever pointer it comes.
template <class Base>
class HookedWorld : public Base {
public:
    template <class... Arguments>
    explicit HookedWorld(const BulletOptions& options, Arguments&&... arguments)
        : Base(std::forward<Arguments>(arguments)...), observer(std::make_unique<Observer>(static_cast<Base&>(*this), options)) {}

    void rayTest(const btVector3& from, const btVector3& to, btCollisionWorld::RayResultCallback& callback) const override {
        observer->ray(from, to, callback, [&](RaySpy& spy) { Base::rayTest(from, to, spy); });
    }

    void addCollisionObject(btCollisionObject* object, int group, int mask) override {
        Base::addCollisionObject(object, group, mask);
        observer->added(*object);
    }

    void removeCollisionObject(btCollisionObject* object) override {
        if (!btRigidBody::upcast(object)) observer->removing(*object);
        Base::removeCollisionObject(object);
        if (!btRigidBody::upcast(object)) observer->registry.forget(object);
    }

    void removeRigidBody(btRigidBody* body) override {
        observer->removing(*body);
        Base::removeRigidBody(body);
    }

    void removeConstraint(btTypedConstraint* joint) override {
        Base::removeConstraint(joint);
        observer->registry.forget(joint);
        observer->reader.renamedJoint();
    }

    void addAction(btActionInterface* action) override {
        Base::addAction(&actions.emplace_back(action, Tag::textOr("action"), Tag::where()));
#if defined(__GXX_RTTI) || defined(_CPPRTTI)
        observer->reader.addAction(dynamic_cast<btKinematicCharacterController*>(action));
        observer->reader.addAction(dynamic_cast<btRaycastVehicle*>(action));
#endif
    }

    void removeAction(btActionInterface* action) override {
        observer->reader.removeAction(action);
        for (auto tagged = actions.begin(); tagged != actions.end(); ++tagged) {
            if (tagged->action != action) continue;
            Base::removeAction(&*tagged);
            actions.erase(tagged);
            return;
        }
    }

    void performDiscreteCollisionDetection() override {
        Base::performDiscreteCollisionDetection();
        
        if (observer->wantsSubSteps()) observer->subStep("contacts found");
    }

protected:
    void internalSingleStepSimulation(btScalar dt) override {
        observer->step(dt, [&] { Base::internalSingleStepSimulation(dt); });
    }

    const std::unique_ptr<Observer> observer;

private:
    

    std::list<TaggedAction> actions;
};

}  // namespace bullet

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverloaded-virtual"
#endif

// Base is btDiscreteDynamicsWorld or a class derived from it. The constructor takes
// Base's arguments, after BulletOptions if there are any. Each step is a frame.
template <class Base = btDiscreteDynamicsWorld>
class BulletWorld : public bullet::HookedWorld<Base> {
    using Hooked = bullet::HookedWorld<Base>;

public:
    template <class... Arguments>
    explicit BulletWorld(btDispatcher* dispatcher, Arguments&&... rest) : Hooked({}, dispatcher, std::forward<Arguments>(rest)...) {}
    template <class... Arguments>
    explicit BulletWorld(const BulletOptions& options, Arguments&&... rest) : Hooked(options, std::forward<Arguments>(rest)...) {}

    // For timers, counters, log lines, debug lines, the camera and further addresses.
    Stream& stream() { return this->observer->stream; }

    // Like Bullet's own calls that change the world, it must not overlap a step on another thread.
    void name(const btCollisionObject* object, std::string_view name, std::string_view asset = {}, std::string_view owner = {}) {
        this->observer->registry.with(*object, [&](bullet::Registry::Entry& entry) { label(entry, object, name, asset, owner); });
        this->observer->reader.renamed(*object);
    }

    void name(const btTypedConstraint* joint, std::string_view name) {
        this->observer->registry.withJoint(joint, [&](bullet::Registry::Entry& entry) { label(entry, joint, name, {}, {}); });
        this->observer->reader.renamedJoint();
    }

    void event(const btCollisionObject* object, std::string_view kind, std::string_view text = {}, Caller caller = Caller::here()) {
        this->observer->event(*object, kind, text, caller);
    }

    // add is called with (Frame&, const btCollisionObject&) for each body of each frame, to call Frame::property and Frame::flags.
    template <class Add>
    void addProperties(Add add) {
        this->observer->reader.addProperties = std::move(add);
    }

    // Shows the world as it is now, as a sub-step of the next frame.
    void subStep(std::string_view label) { this->observer->subStep(label); }

    // Call it after changing vertices or heights in place, which nothing else gives away.
    void rereadShapes() { this->observer->reader.rereadShapes(); }

    // These hide Bullet's own, only to learn the caller's file and line.

    void rayTest(const btVector3& from, const btVector3& to, btCollisionWorld::RayResultCallback& callback, Caller caller = Caller::here()) const {
        const Tag scope(Tag::textOr({}), caller);
        static_cast<const Base*>(this)->rayTest(from, to, callback);
    }

    void convexSweepTest(const btConvexShape* shape, const btTransform& from, const btTransform& to,
                         btCollisionWorld::ConvexResultCallback& callback, btScalar allowedPenetration = 0, Caller caller = Caller::here()) const {
        const Tag scope(Tag::textOr({}), caller);
        this->observer->sweep(shape, from, to, callback, allowedPenetration);
    }

    void contactTest(btCollisionObject* object, btCollisionWorld::ContactResultCallback& callback, Caller caller = Caller::here()) {
        const Tag scope(Tag::textOr({}), caller);
        this->observer->contactTest(object, callback);
    }

    void addRigidBody(btRigidBody* body, Caller caller = Caller::here()) {
        const Tag scope({}, caller);
        static_cast<Base*>(this)->addRigidBody(body);
    }

    void addRigidBody(btRigidBody* body, int group, int mask, Caller caller = Caller::here()) {
        const Tag scope({}, caller);
        static_cast<Base*>(this)->addRigidBody(body, group, mask);
    }

    void addCollisionObject(btCollisionObject* object, int group = btBroadphaseProxy::StaticFilter,
                            int mask = btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter, Caller caller = Caller::here()) {
        const Tag scope({}, caller);
        static_cast<Base*>(this)->addCollisionObject(object, group, mask);
    }

    template <class Action>
    void addAction(Action* action, Caller caller = Caller::here()) {
        const char* kind = std::is_base_of_v<btCharacterControllerInterface, Action> ? "character controller"
                           : std::is_base_of_v<btRaycastVehicle, Action>             ? "vehicle"
                                                                                     : "action";
        const Tag scope(Tag::textOr(kind), caller);
        static_cast<Base*>(this)->addAction(action);
        this->observer->reader.addAction(action);
    }

private:
    void label(bullet::Registry::Entry& entry, const void* object, std::string_view name, std::string_view asset, std::string_view owner) {
        entry.name = name;
        entry.asset = asset;
        entry.owner = owner;
        entry.revision++;
        this->observer->root.name(object, name);
    }
};

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

}  // namespace physbed
