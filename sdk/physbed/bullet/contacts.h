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
        forgetSolved();
    }

    void forgetSolved() { solved.clear(); }

    // Copies a batch that the solver has just left in the cache. By the end of the step that would take four times as long.
    template <class IdOf>
    void readSolved(btPersistentManifold* const* batch, int count, const btDispatcher& dispatcher, IdOf idOf) {
        makeRoom(dispatcher);
        const auto placeOf = [&](int i) { return std::size_t(batch[i]->m_index1a); };
        for (int i = 0; i < count; i++) {
            if (const int later = i + int(lookAhead); later < count && placeOf(later) < solved.size()) prefetchFor(placeOf(later));
            const btPersistentManifold& manifold = *batch[i];
            // A character controller works on its ghost's contacts again, after the solver.
            if (placeOf(i) >= solved.size() || !btRigidBody::upcast(manifold.getBody0()) || !btRigidBody::upcast(manifold.getBody1())) continue;
            copy(manifold, placeOf(i), idOf);
            solved[placeOf(i)] = &manifold;
        }
    }

    // Copies those that readSolved has not, and gives all to the frame.
    template <class IdOf>
    void readContacts(Rows rows, btDispatcher& dispatcher, IdOf idOf) {
        makeRoom(dispatcher);
        const std::size_t count = solved.size();
        btPersistentManifold** list = count > 0 ? dispatcher.getInternalManifoldPointer() : nullptr;
        const auto unread = [&](std::size_t i) { return i < count && solved[i] != list[i]; };
        for (std::size_t i = 0; i < count; i++) {
            if (const std::size_t later = i + 2 * lookAhead; unread(later)) {
                prefetch(&(list[later]->*std::get<0>(fields<btPersistentManifold>)));
                prefetch(&(list[later]->*std::get<1>(fields<btPersistentManifold>)));
            }
            if (const std::size_t next = i + lookAhead; unread(next) && list[next]->getNumContacts() > 0) {
                prefetchPoints(*list[next]);
                prefetchFor(next);
            }
            if (unread(i)) copy(*list[i], i, idOf);
        }
        rows.contacts(runs);
        forgetSolved();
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
    using Row = detail::ContactRow<btScalar>;
    static constexpr std::size_t runSize = MANIFOLD_CACHE_SIZE * sizeof(Row);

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

    void makeRoom(const btDispatcher& dispatcher) {
        const auto count = std::size_t(dispatcher.getNumManifolds());
        manifolds.resize(count);
        solved.resize(count);
        runs.resize(count, sizeof(Row), MANIFOLD_CACHE_SIZE);
    }

    template <class IdOf>
    PHYSBED_INLINE void copy(const btPersistentManifold& manifold, std::size_t place, IdOf& idOf) {
        const int points = btMin(manifold.getNumContacts(), MANIFOLD_CACHE_SIZE);
        runs.lengths[place] = 0;
        if (points <= 0) return;
        const Ids ids = manifolds[place].of(manifold.getBody0(), manifold.getBody1(), idOf);
        if (ids[0] == noBody || ids[1] == noBody) return;  // of another world that shares the dispatcher
        runs.lengths[place] = std::uint8_t(points);
        unsigned char* next = runs.rows.data() + place * runSize;
        for (int i = 0; i < points; i++, next += sizeof(Row)) {
            const btManifoldPoint& point = manifold.getContactPoint(i);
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

    PHYSBED_INLINE void prefetchFor(std::size_t place) const {
        prefetch(&manifolds[place]);
        prefetch(runs.rows.data() + place * runSize, runSize);
    }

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
    detail::Runs runs;                                // one for each place in the dispatcher's list
    std::vector<const btPersistentManifold*> solved;  // whose contacts each run holds already, if any
};

}  // namespace physbed::bullet
