package corpus

// The limits on input, far above what real corpora hold. They bound the memory and time that one sentence can take.
const (
	maxLineBytes     = 1 << 20
	maxWords         = 10_000        // in a sentence
	maxTextBytes     = 20 * maxWords // in a sentence that is to be tokenised
	maxSentenceLines = 100_000       // with the comments and blank lines around it
	maxSentenceBytes = 16 << 20
	maxTreeDepth     = 1000
	maxTreeItems     = 20 * maxWords // brackets, labels and words
	maxLabels        = 2000          // of one layer in a training file
)
