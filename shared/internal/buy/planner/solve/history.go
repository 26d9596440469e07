package solve

// A history holds how much each side of each cut has raised the bound, for each whole mix that it cut off.
type history struct {
	// own is by stall and then by arc. usual is for all stalls and all arcs, and counts for each unit of stake.
	own   []sides
	usual [2]sides
}

// sides holds a mean for the lower half and one for the upper.
type sides [2]struct{ sum, count float64 }

// records returns a cut's own record, and that of its kind.
func (g *generator) records(c cut) (own, usual *sides) {
	if c.arc < 0 {
		return &g.own[c.stall], &g.usual[0]
	}
	return &g.own[len(g.stalls)+int(c.arc)], &g.usual[1]
}

// side returns the position of one half's mean, and the part of the mix that entering it cuts off.
func (c cut) side(upper bool) (side int, part float64) {
	if upper {
		return 1, 1 - c.upper
	}
	return 0, c.upper
}

// learn notes by how much one half of a cut raised the bound.
func (g *generator) learn(c cut, upper bool, rise float64) {
	if c.pins() || g.nodes < 0 {
		return // It only pinned a purchase down, or the half was never bounded.
	}
	side, part := c.side(upper)
	own, usual := g.records(c)
	rise = max(rise, 0) / max(part, 0.05)
	own[side].sum, own[side].count = own[side].sum+rise, own[side].count+1
	usual[side].sum, usual[side].count = usual[side].sum+rise/c.stake, usual[side].count+1
}

// expected returns by how much one half of a cut is likely to raise the bound.
// What is usual for its kind counts as half a record of its own.
func (g *generator) expected(c cut, upper bool) float64 {
	side, part := c.side(upper)
	own, usual := g.records(c)
	guess := (float64(usual[side].sum*c.stake) + 1) / (usual[side].count + 1)
	return float64(part*(own[side].sum+float64(guess/2))) / (own[side].count + 0.5)
}
