/* Child processes, under a time limit. */
#ifndef CHILD_H_
#define CHILD_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ends this process by SIGALRM unless it is done, or calls this again, in time. */
void start_time_limit(void);

/* Runs `action` in a child process. Returns its wait status, and puts its stderr in `errors`. */
int in_child(void (*action)(void*), void* argument, char* errors, size_t capacity);

/* The same, for a child that must exit with `code`. Returning from `action` gives 0. */
void expect_exit(int code, void (*action)(void*), void* argument);

#ifdef __cplusplus
}
#endif

#endif
