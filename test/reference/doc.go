// Package reference checks rehearsals against one of UCP's reference merchants, which you start
// yourself on 127.0.0.1 with its flower shop's data. Run it with "make test-reference".
package reference
