// Package sequence holds only a test. It drives a server through random sequences of all that a
// team can do, and after each step holds what the routes say to the merchants' ledgers and to a
// model of its own. Time is virtual, and neither the server nor a merchant opens a socket.
//
//	go test ./shared/internal/app/api/sequence -seeds 2000
//	go test ./shared/internal/app/api/sequence -seed 17 -v
package sequence
