#include "child.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

/* Only a hang comes near it, even under emulation. */
enum { TIME_LIMIT_SECONDS = 120 };

void start_time_limit(void) { alarm(TIME_LIMIT_SECONDS); }

int in_child(void (*action)(void*), void* argument, char* errors, size_t capacity) {
  /* Not a pipe, which the children of other threads would hold open. */
  const int output = memfd_create("errors", 0);
  CHECK(output >= 0 && fflush(stdout) == 0);
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    dup2(output, STDERR_FILENO);
    start_time_limit();
    action(argument);
    _exit(0);
  }
  int status;
  CHECK(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
  const ssize_t length = pread(output, errors, capacity - 1, 0);
  CHECK(length >= 0 && close(output) == 0);
  errors[length] = '\0';
  return status;
}

void expect_exit(int code, void (*action)(void*), void* argument) {
  char errors[4096];
  const int status = in_child(action, argument, errors, sizeof errors);
  CHECK_THAT(WIFEXITED(status) && WEXITSTATUS(status) == code, "the child's status is %#x: %s",
             status, errors);
}
