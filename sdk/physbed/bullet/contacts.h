// Bullet's contacts and pairs. Fetching memory is nearly all that they cost, so as little is touched as can be.
#pragma once

#include "../frame.h"
#include "engine.h"

namespace physbed::bullet {

class ContactReader {
public:
    // Call it when an address may have come to mean another body.
    void forgetIds() {
        manifolds.clear();
        pairs.clear();
    }

    template <class IdOf>
    void readContacts(Frame& frame, btDispatcher& dispatcher, IdOf idOf) {
        frame.listsContacts();
        const auto count = std::size_t(dispatcher.getNumManifolds());
        btPersistentManifold** list = count > 0 ? dispatcher.getInternalManifoldPointer() : nullptr;
        manifolds.resize(count);
        for (std::size_t i = 0; i < count; i++) {
            if (i + 2 * lookAhead < count) {
                prefetch(&(list[i + 2 * lookAhead]->*std::get<0>(fields<btPersistentManifold>)));
                prefetchPoints(*list[i + lookAhead]);
            }
            const btPersistentManifold& manifold = *list[i];
            if (manifold.getNumContacts() == 0) continue;
            const Couple& ids = manifolds[i].of(manifold.getBody0(), manifold.getBody1(), idOf);
            if (ids.a == noBody || ids.b == noBody) continue;  // of another world that shares the dispatcher
            for (int j = 0; j < manifold.getNumContacts(); j++) {
                const btManifoldPoint& p = manifold.getContactPoint(j);
                frame.contact({ids.a, ids.b, toVec3(p.m_positionWorldOnB), toVec3(p.m_normalWorldOnB), -p.m_distance1, p.m_appliedImpulse});
            }
        }
    }

    template <class IdOf>
    void readPairs(Frame& frame, btOverlappingPairCache& cache, IdOf idOf) {
        frame.listsPairs();
        pairs.resize(std::size_t(cache.getNumOverlappingPairs()));
        const btBroadphasePair* list = pairs.empty() ? nullptr : cache.getOverlappingPairArrayPtr();
        const auto idOfClient = [&](const btBroadphaseProxy* proxy) { return idOf(static_cast<const btCollisionObject*>(proxy->m_clientObject)); };
        for (std::size_t i = 0; i < pairs.size(); i++) {
            const Couple& ids = pairs[i].of(list[i].m_pProxy0, list[i].m_pProxy1, idOfClient);
            frame.pair(ids.a, ids.b);
        }
    }

private:
    // Whose the item at one place in a list was in the last frame. The lists seldom change order.
    struct Couple {
        const void *first = nullptr, *second = nullptr;
        Id a = noBody, b = noBody;

        template <class T, class IdOf>
        const Couple& of(const T* one, const T* other, IdOf& idOf) {
            if (one != first || other != second) *this = {one, other, idOf(one), idOf(other)};
            return *this;
        }
    };

    static void prefetchPoints(const btPersistentManifold& manifold) {
        for (int i = 0; i < manifold.getNumContacts(); i++) {
            const btManifoldPoint& point = manifold.getContactPoint(i);
            prefetch(&point.m_positionWorldOnB);
            prefetch(&point.m_distance1);
            prefetch(&point.m_appliedImpulse);
        }
    }

    std::vector<Couple> manifolds, pairs;
};

}  // namespace physbed::bullet
