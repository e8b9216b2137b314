// The threads that share a kernel's work. One kernel has them at a time, and any other runs on its caller's thread alone.
//
// No result depends on which thread takes which task, or on how many there are.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kernel.h"

int trellis_threads = 1;

// A step calls kernels in quick succession, and waking a thread takes as long as a small one runs.
// So a thread that has run out of tasks looks for more for this long before it sleeps.
enum { WAKEFUL_NANOSECONDS = 400 * 1000 };

static struct {
	pthread_mutex_t owner; // held by the caller whose tasks these are
	void (*task)(void *, long);
	void *context;
	long count;
	atomic_long unclaimed, unfinished;

	int started; // threads
	atomic_int asleep;
	pthread_mutex_t bed;
	pthread_cond_t alarm;
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER, .bed = PTHREAD_MUTEX_INITIALIZER, .alarm = PTHREAD_COND_INITIALIZER};

#if defined(__x86_64__)
static const unsigned long FLUSH_DENORMALS = 0x8040;
static unsigned long get_mode(void) { return __builtin_ia32_stmxcsr(); }
static void set_mode(unsigned long mode) { __builtin_ia32_ldmxcsr(mode); }
#elif defined(__aarch64__)
static const unsigned long FLUSH_DENORMALS = 1 << 24;
static unsigned long get_mode(void) {
	unsigned long mode;
	__asm__ volatile("mrs %0, fpcr" : "=r"(mode));
	return mode;
}
static void set_mode(unsigned long mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
static const unsigned long FLUSH_DENORMALS = 0;
static unsigned long get_mode(void) { return 0; }
static void set_mode(unsigned long mode) { (void)mode; }
#endif

// work runs tasks until none is left. A claim that succeeds is of the current kernel, which cannot end before that task has.
static void work(void) {
	for (long left = atomic_load(&pool.unclaimed); left > 0;) {
		if (atomic_compare_exchange_weak(&pool.unclaimed, &left, left - 1)) {
			pool.task(pool.context, pool.count - left);
			atomic_fetch_sub(&pool.unfinished, 1);
			left = atomic_load(&pool.unclaimed);
		}
	}
}

static long now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000L + t.tv_nsec;
}

static void wait_for_tasks(void) {
	for (long end = now() + WAKEFUL_NANOSECONDS; now() < end; sched_yield()) {
		if (atomic_load(&pool.unclaimed) > 0) return;
	}
	pthread_mutex_lock(&pool.bed);
	atomic_fetch_add(&pool.asleep, 1);
	while (atomic_load(&pool.unclaimed) == 0) pthread_cond_wait(&pool.alarm, &pool.bed);
	atomic_fetch_sub(&pool.asleep, 1);
	pthread_mutex_unlock(&pool.bed);
}

static void *serve(void *unused) {
	set_mode(get_mode() | FLUSH_DENORMALS);
	for (;;) {
		wait_for_tasks();
		work();
	}
	return unused;
}

// start_threads leaves signals to Go's threads. If the system refuses a thread, the others do its share.
static void start_threads(void) {
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	for (; pool.started < trellis_threads - 1; pool.started++) {
		pthread_t thread;
		if (pthread_create(&thread, NULL, serve, NULL) == 0) pthread_detach(thread);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void share(long count, void (*task)(void *, long), void *context) {
	if (pool.started < trellis_threads - 1) start_threads();
	pool.task = task;
	pool.context = context;
	pool.count = count;
	atomic_store(&pool.unfinished, count);
	atomic_store(&pool.unclaimed, count);
	if (atomic_load(&pool.asleep) > 0) {
		pthread_mutex_lock(&pool.bed);
		pthread_cond_broadcast(&pool.alarm);
		pthread_mutex_unlock(&pool.bed);
	}
	work();
	while (atomic_load(&pool.unfinished) > 0) sched_yield();
}

void trellis_parallel(long count, void (*task)(void *, long), void *context) {
	unsigned long mode = get_mode();
	set_mode(mode | FLUSH_DENORMALS);
	if (count > 1 && trellis_threads > 1 && pthread_mutex_trylock(&pool.owner) == 0) {
		share(count, task, context);
		pthread_mutex_unlock(&pool.owner);
	} else {
		for (long i = 0; i < count; i++) task(context, i);
	}
	set_mode(mode);
}

void *trellis_allocate(size_t bytes) {
	void *memory;
	if (posix_memalign(&memory, 64, bytes ? bytes : 1) != 0) {
		fputs("trellis: out of memory: lower the setting batch, or the model's sizes\n", stderr);
		_Exit(1);
	}
	return memory;
}
