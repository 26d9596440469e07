package quote

// RunOut ends the time of an Asker that has begun to ask.
func (a *Asker) RunOut() { a.deadline = a.began }
