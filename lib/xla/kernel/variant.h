// All the kernels. A file that includes this one has defined the size of a vector (WIDTH), the rows of a tile of a matrix
// product (ROWS, so that 3·ROWS sums and four more vectors fit in the registers), and the instructions to compile for.

#include "vector.h"

#include "distinct.h"
#include "dropout.h"
#include "matmul.h"

#include "attention.h"
#include "chain.h"
#include "gelu.h"
#include "lstm.h"
#include "norm.h"
#include "pooling.h"
#include "rows.h"
#include "spans.h"

#define LIST(kernel) .kernel = kernel,
#define KERNELS EACH_KERNEL(LIST) LIST(adam) LIST(adam_rows) LIST(add_rows) LIST(squared_norm)
