package api

func (s *server) matchRoutes() {}
