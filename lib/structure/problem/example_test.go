package problem_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/trellis/trellis/lib/structure/problem"
)

func Example() {
	p, err := problem.Read(strings.NewReader(`{"structure": "projective", "arcs": [[null, 0.1, 0.3], [null, null, 0.2], [null, 0, null]]}`), "example")
	if err != nil {
		log.Fatal(err)
	}
	answer, err := p.Solve(1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Write(os.Stdout))
	// Output:
	// {
	//   "log_z": 0.99314718056,
	//   "entropy": 0.69314718056,
	//   "count": 2,
	//   "best": [
	//     {
	//       "score": 0.3,
	//       "structure": [0, 1]
	//     }
	//   ],
	//   "marginals": {
	//     "arcs": [
	//       [0, 0.5, 0.5],
	//       [0, 0, 0.5],
	//       [0, 0.5, 0]
	//     ]
	//   }
	// }
	// <nil>
}
