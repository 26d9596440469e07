package api

import (
	"net/http"
)

// maxMatchBody has room for a thousand items with their offers, or for as many answers as one call may give.
const maxMatchBody = 4 << 20

func (s *server) matchRoutes() {
	propose := operation(http.MethodPost, "/matches/propose", "proposeMatches", "Rank the offers of several catalogs for each item of a list")
	propose.MaxBodyBytes = maxMatchBody
	route(s, propose, ofBody(s.Service.ProposeMatches))

	proposeFile := operation(http.MethodPost, "/matches/propose-file", "matchRequestFile", "Rank the offers for each item of a request file, with the files that it names")
	proposeFile.MaxBodyBytes = maxMatchBody
	route(s, proposeFile, ofBody(s.Service.MatchRequest))

	remember := operation(http.MethodPost, "/matches", "answerMatches", "Confirm or reject offers for items, for the whole organisation")
	remember.MaxBodyBytes = maxMatchBody
	route(s, remember, ofBody(s.Service.AnswerMatches))

	route(s, operation(http.MethodGet, "/matches", "listMatches", "List the remembered matches, by item"), ofPage(s.Service.Matches))

	route(s, operation(http.MethodPost, "/matches/forget", "forgetMatches", "Forget remembered matches"), ofBody(s.Service.ForgetMatches))
}
