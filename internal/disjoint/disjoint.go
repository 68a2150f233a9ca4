// Package disjoint keeps sets of indices that can be joined.
package disjoint

import "slices"

// Sets is a forest, in which each set's root is its first member.
type Sets []int32

// Reset makes n sets of one.
func (p *Sets) Reset(n int) {
	*p = slices.Grow((*p)[:0], n)[:n]
	for i := range *p {
		(*p)[i] = int32(i)
	}
}

// Root is the first member of the set that holds i.
func (p Sets) Root(i int32) int32 {
	for p[i] != i {
		p[i] = p[p[i]]
		i = p[i]
	}
	return i
}

// Join reports whether the two were apart.
func (p Sets) Join(a, b int32) bool {
	a, b = p.Root(a), p.Root(b)
	p[max(a, b)] = min(a, b)
	return a != b
}
