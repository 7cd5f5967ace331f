
/* A flag that caps the threads of one loop, and keeps their ids below `n`, which is at most 65,535.
 * Zero means no cap. A nested loop keeps its thread's id. Other implementations ignore the flag. */
#define PTHREADPOOL_FLAG_MAX_THREADS(n) ((uint32_t)(n) << 16)
