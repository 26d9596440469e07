package source

// ask makes a problem of each question about a catalog's columns that concerns a row which the request could use.
func (b *builder) ask(c Catalog) {
	if c.Reading == nil {
		return
	}
	for _, q := range c.Reading.Questions {
		for i := range c.Offers {
			if o := &c.Offers[i]; q.Concerns(o.Line) && b.itemsOf(b.seller(o.Supplier), &o.Names) != nil {
				p := c.Reading.Problem(q)
				p.File = c.Label
				b.Problems = append(b.Problems, p)
				break
			}
		}
	}
}
