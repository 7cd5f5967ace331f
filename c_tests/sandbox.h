#ifndef SANDBOX_H_
#define SANDBOX_H_

#include <stddef.h>

/* From now on, the test fails if this thread, or one that it starts, makes a system call other than
 * these, `write` and `exit_group`. */
void enter_sandbox(const int* allowed, size_t count);

#endif
