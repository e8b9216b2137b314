// Package loss holds the local and global losses. Each is minimised, and is in nats summed over its batch.
//
// [WLL] and [SLL] are graph code, so a tagger that trains with them never leaves the device.
//
// [CRF], [Partial], [Hinge] and [Perceptron] are plain Go, and work on any structure.Space. [Host] ties them to a
// network's scores, for nn.Adam's StepThrough. The gradient of each is expected counts minus gold counts; they differ
// only in what they expect.
package loss
