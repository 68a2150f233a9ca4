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
    void readContacts(detail::Bytes& rows, btDispatcher& dispatcher, IdOf idOf) {
        using Row = detail::ContactRow<btScalar>;
        const auto count = std::size_t(dispatcher.getNumManifolds());
        btPersistentManifold** list = count > 0 ? dispatcher.getInternalManifoldPointer() : nullptr;
        manifolds.resize(count);
        Couple* known = manifolds.data();
        unsigned char* next = rows.room(count * MANIFOLD_CACHE_SIZE * sizeof(Row));
        for (std::size_t i = 0; i < count; i++) {
            if (i + 2 * lookAhead < count) {
                prefetch(&(list[i + 2 * lookAhead]->*std::get<0>(fields<btPersistentManifold>)));
                prefetch(&(list[i + 2 * lookAhead]->*std::get<1>(fields<btPersistentManifold>)));
                prefetch(&known[i + 2 * lookAhead]);
                prefetchPoints(*list[i + lookAhead]);
            }
            const btPersistentManifold& manifold = *list[i];
            const int points = btMin(manifold.getNumContacts(), MANIFOLD_CACHE_SIZE);
            if (points == 0) continue;
            const Ids ids = known[i].of(manifold.getBody0(), manifold.getBody1(), idOf);
            if (ids[0] == noBody || ids[1] == noBody) continue;  // of another world that shares the dispatcher
            for (int j = 0; j < points; j++, next += sizeof(Row)) {
                const btManifoldPoint& point = manifold.getContactPoint(j);
                prefetch(next + detail::Bytes::ahead, sizeof(Row));
                Row& row = *new (next) Row;
                row.a = ids[0];
                row.b = ids[1];
                spill(&row, offsetof(Row, position), point.m_positionWorldOnB);
                spill(&row, offsetof(Row, normal), point.m_normalWorldOnB);
                row.depth = -point.m_distance1;
                row.impulse = point.m_appliedImpulse;
                row.flags = Row::depthKnown | Row::impulseKnown;
            }
        }
        rows.truncate(std::size_t(next - rows.data()));
    }

    template <class IdOf>
    void readPairs(detail::Bytes& rows, btOverlappingPairCache& cache, IdOf idOf) {
        const auto count = std::size_t(cache.getNumOverlappingPairs());
        const btBroadphasePair* list = count > 0 ? cache.getOverlappingPairArrayPtr() : nullptr;
        pairs.resize(count);
        Couple* known = pairs.data();
        const auto idOfClient = [&](const btBroadphaseProxy* proxy) { return idOf(static_cast<const btCollisionObject*>(proxy->m_clientObject)); };
        unsigned char* next = rows.extend(count * sizeof(Ids));
        for (std::size_t i = 0; i < count; i++, next += sizeof(Ids)) new (next) Ids(known[i].of(list[i].m_pProxy0, list[i].m_pProxy1, idOfClient));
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
        const int last = btMax(manifold.getNumContacts() - 1, 0);
        for (int i = 0; i < MANIFOLD_CACHE_SIZE; i++) {
            const btManifoldPoint& point = (manifold.*std::get<2>(fields<btPersistentManifold>))[btMin(i, last)];
            prefetch(&point.m_positionWorldOnB);
            prefetch(&point.m_distance1);
            prefetch(&point.m_appliedImpulse);
        }
    }

    std::vector<Couple> manifolds, pairs;
};

}  // namespace physbed::bullet
