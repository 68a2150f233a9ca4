// physbed_bullet.h with PHYSBED_OFF: Bullet's own classes, and calls that do nothing.
#pragma once

#include "../off.h"
#include "options.h"

#include <btBulletDynamicsCommon.h>

namespace physbed {

template <class Base = btDbvtBroadphase>
using BulletBroadphase = Base;

template <class Base = btSequentialImpulseConstraintSolver>
using BulletSolver = Base;

using BulletBody = btRigidBody;

struct Tag : detail::Scope {
    explicit Tag(std::string_view, Caller = {}) {}
};

template <class Base = btDiscreteDynamicsWorld>
class BulletWorld : public Base {
public:
    using Base::Base;
    template <class... Arguments>
    explicit BulletWorld(const BulletOptions&, Arguments&&... rest) : Base(std::forward<Arguments>(rest)...) {}

    Stream& stream() {
        static Stream nothing;
        return nothing;
    }
    void name(const void*, std::string_view, std::string_view = {}, std::string_view = {}) {}
    void event(const btCollisionObject*, std::string_view, std::string_view = {}, Caller = {}) {}
    template <class Add>
    void addProperties(Add) {}
    void subStep(std::string_view) {}
    void rereadShapes() {}
};

}  // namespace physbed
