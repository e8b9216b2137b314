// Package classroom releases and grades assignments.
//
// A [Master] is one notebook with everything in it, marked as below. [Master.Release] makes of it the student's copy,
// the solution, an nbgrader course, a Gradescope autograder and a [Key], which is all that grading needs. A [Grader]
// compiles a submission's declarations without Jupyter, and runs each exercise's check in a process of its own.
//
//	// BEGIN SOLUTION … // END SOLUTION          in a function's body: a stub takes its place
//	// Check: viterbi, 4 points                  below a %% line: this cell checks an exercise; see package check
//	// May use: graph, xla                       in a check: packages that the answer may use besides the standard ones
//	// Blind: 1000 sentences of conll2000        in a check: it reads blind.txt, which students do not get
//	// BEGIN HIDDEN TESTS … // END HIDDEN TESTS  in a check: left out of the student's copy
//	**Answer: errors, 3 points.**                starts a Markdown cell that holds the model answer to a written question
//
// The grader stops accidents and lazy cheating. It is no sandbox: docs/teaching.md says what it does not protect against.
//
// An init function of the submission runs in every exercise, as it does in a notebook. To ship a master with Trellis, put
// it in notebooks/assignments, and its typical mistakes in submissions_test.go there.
package classroom
