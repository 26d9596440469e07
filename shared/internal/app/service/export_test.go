package service

// AddKind adds an entry to the map that [New] makes.
func (s *Service) AddKind(name string, k kind) { s.kinds[name] = k }
