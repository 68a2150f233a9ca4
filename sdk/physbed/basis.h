// Rotation matrices as quaternions.
#pragma once

#include "wire.h"

namespace physbed::detail {

// m[row][column]. A NaN stays a NaN, and a matrix that is no rotation gives a quaternion that is not of unit length.
template <class Real, class Matrix>
std::array<Real, 4> quaternionOf(const Matrix& m) {
    // Row i is the quaternion times four of its component i. It is chosen with no branch, which would seldom be foreseen.
    const Real xx = m[0][0], yy = m[1][1], zz = m[2][2];
    const Real xy = m[0][1] + m[1][0], xz = m[0][2] + m[2][0], yz = m[1][2] + m[2][1];
    const Real xw = m[2][1] - m[1][2], yw = m[0][2] - m[2][0], zw = m[1][0] - m[0][1];
    const Real rows[4][4] = {
        {1 + xx - yy - zz, xy, xz, xw}, {xy, 1 + yy - xx - zz, yz, yw}, {xz, yz, 1 + zz - xx - yy, zw}, {xw, yw, zw, xx + yy + zz + 1}};
    const int i = ((xx + yy + zz > 0) * 3) | (!((xx >= yy) & (xx >= zz)) * (2 - (yy >= zz)));
    const Real scale = Real(0.5) / std::sqrt(rows[i][i]);
    return {rows[i][0] * scale, rows[i][1] * scale, rows[i][2] * scale, rows[i][3] * scale};
}

// A body's rotation as the game's thread copied it.
template <class Real>
struct Basis {
    Real rows[3][4];
    std::size_t rowEnd;  // of the body, in the frame's bodies
};

// Gives those bodies their rotations.
template <class Real>
void convertBases(const Bytes& bases, Bytes& bodies) {
    for (std::size_t at = 0; at < bases.size(); at += sizeof(Basis<Real>)) {
        const auto basis = load<Basis<Real>>(bases.data() + at);
        const std::array<Real, 4> rotation = quaternionOf<Real>(basis.rows);
        std::memcpy(bodies.data() + basis.rowEnd - sizeof(BodyRow<Real>) + offsetof(BodyRow<Real>, rotation), &rotation, sizeof rotation);
    }
}

}  // namespace physbed::detail
