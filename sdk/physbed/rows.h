// For an adapter that fills in a frame's rows itself, straight from an engine whose reals are Real.
#pragma once

#include "basis.h"
#include "frame.h"

namespace physbed::detail {

template <class Real>
class Rows {
public:
    // Make it before anything is added to the frame.
    explicit Rows(Frame& of) : frame(of), capture(of.capture) { capture.wide = sizeof(Real) == 8; }

    // As Frame::body. The row has only its id and definition so far.
    template <class Describe>
    PHYSBED_INLINE BodyRow<Real>& body(Id id, Describe& describe, std::uint64_t revision) {
        return frame.addBody<Real>(id, describe, revision);
    }

    // Gives the last body its rotation, as three rows of four reals. The stream's thread converts it.
    PHYSBED_INLINE void basis(const void* rows) {
        auto& copy = capture.bases.addRow<Basis<Real>>();
        copy.rowEnd = capture.bodies.size();
        std::memcpy(copy.rows, rows, sizeof copy.rows);
    }

    // Takes runs of ContactRow, and leaves empty ones. The stream's thread packs them.
    void contacts(Runs& runs) {
        frame.listsContacts();
        capture.contactRuns.swap(runs);
    }

    Bytes& pairs() {
        frame.listsPairs();
        return capture.pairs;
    }

private:
    Frame& frame;
    Capture& capture;
};

}  // namespace physbed::detail
