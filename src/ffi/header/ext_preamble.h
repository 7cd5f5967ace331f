
/* A flag that caps the threads of one loop, and keeps their ids below `n`, which is at most 65,535.
 * Zero means no cap. Other implementations ignore it. */
#define PTHREADPOOL_FLAG_MAX_THREADS(n) ((uint32_t)(n) << 16)
