// Bullet's contacts and pairs. Fetching memory is nearly all that they cost, so as little is touched as can be.
#pragma once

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
        const auto count = std::size_t(dispatcher.getNumManifolds());
        btPersistentManifold** list = count > 0 ? dispatcher.getInternalManifoldPointer() : nullptr;
        manifolds.resize(count);
        frame.listsContacts();
        for (std::size_t i = 0; i < count; i++) {
            
            if (i + 2 * lookAhead < count) {
                const auto [bodies, pointCount] = fields<btPersistentManifold>;
                prefetch(&(list[i + 2 * lookAhead]->*bodies));
                prefetch(&(list[i + 2 * lookAhead]->*pointCount));
                if (list[i + lookAhead]->getNumContacts() > 0) prefetchPoints(*list[i + lookAhead]);
            }
            const btPersistentManifold& manifold = *list[i];
            const int points = btMin(manifold.getNumContacts(), MANIFOLD_CACHE_SIZE);
            if (points <= 0) continue;
            const auto [a, b] = manifolds[i].of(manifold.getBody0(), manifold.getBody1(), idOf);
            if (a == noBody || b == noBody) continue;  // of another world that shares the dispatcher
            for (int n = 0; n < points; n++) {
                const btManifoldPoint& point = manifold.getContactPoint(n);
                frame.contact({a, b, toVec3(point.m_positionWorldOnB), toVec3(point.m_normalWorldOnB), -point.m_distance1, point.m_appliedImpulse});
            }
        }
    }

    template <class IdOf>
    void readPairs(Frame& frame, btOverlappingPairCache& cache, IdOf idOf) {
        const auto count = std::size_t(cache.getNumOverlappingPairs());
        const btBroadphasePair* list = count > 0 ? cache.getOverlappingPairArrayPtr() : nullptr;
        pairs.resize(count);
        frame.listsPairs();
        const auto idOfClient = [&](const btBroadphaseProxy* proxy) { return idOf(static_cast<const btCollisionObject*>(proxy->m_clientObject)); };
        for (std::size_t i = 0; i < count; i++) {
            const auto [a, b] = pairs[i].of(list[i].m_pProxy0, list[i].m_pProxy1, idOfClient);
            frame.pair(a, b);
        }
    }

private:
    using Ids = std::array<Id, 2>;
    

    // Whose the item at one place in a list was in the last frame. The lists seldom change order.
    struct Couple {
        const void *first = nullptr, *second = nullptr;
        Ids ids{noBody, noBody};

        template <class T, class IdOf>
        PHYSBED_INLINE Ids of(const T* one, const T* other, IdOf& idOf) {
            if (one != first || other != second) *this = {one, other, {idOf(one), idOf(other)}};
            return ids;
        }
    };

    

    

    // It asks for the last point several times, which costs less than a branch that can't be foreseen.
    PHYSBED_INLINE static void prefetchPoints(const btPersistentManifold& manifold) {
        for (int i = 0; i < MANIFOLD_CACHE_SIZE; i++) {
            const btManifoldPoint& point = manifold.getContactPoint(btMin(i, manifold.getNumContacts() - 1));
            prefetch(&point.m_positionWorldOnB);
            prefetch(&point.m_distance1);
            prefetch(&point.m_appliedImpulse);
        }
    }

    std::vector<Couple> manifolds, pairs;
    
};

}  // namespace physbed::bullet
