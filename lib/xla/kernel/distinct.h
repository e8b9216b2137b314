// Finds the distinct rows of a matrix. Without dropout, a word has one vector wherever it occurs, and so has the padding.
// About half of a batch's vectors are then repeats, which a product need not compute again.

typedef struct {
	long count;
	float *rows;    // [count, columns], in the order of their first occurrence
	int32_t *place; // for each row of the matrix, its place among those
} Distinct;

INLINE uint32_t hash_of(const float *row, long columns) {
	Bits hashes = {0};
	for (long j = 0; j < columns; j += WIDTH) hashes = hashes * 31 + (Bits)load_some(row + j, columns - j);
	uint32_t hash = 0;
	for (int i = 0; i < WIDTH; i++) hash = (hash ^ hashes[i] ^ hash >> 15) * 0x85ebca6b;
	return hash ^ hash >> 16;
}

static Distinct find_distinct(const float *x, long rows, long columns) {
	Distinct d = {0, trellis_allocate(4 * rows * columns), trellis_allocate(4 * rows)};
	long slots = 2 * rows;
	int32_t *table = memset(trellis_allocate(4 * slots), -1, 4 * slots); // places, by open addressing
	for (long i = 0; i < rows; i++) {
		const float *row = x + i * columns;
		long slot = hash_of(row, columns) % slots;
		while (table[slot] >= 0 && memcmp(row, d.rows + table[slot] * columns, 4 * columns) != 0) slot = (slot + 1) % slots;
		if (table[slot] < 0) {
			table[slot] = d.count++;
			memcpy(d.rows + table[slot] * columns, row, 4 * columns);
		}
		d.place[i] = table[slot];
	}
	free(table);
	return d;
}
