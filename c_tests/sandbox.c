#include "sandbox.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "support.h"

static void report(int signal, siginfo_t* info, void* context) {
  (void)signal, (void)context;
  CHECK_THAT(false, "system call %d is forbidden", info->si_syscall);
}

static void allow(struct sock_fprog* program, int call) {
  program->filter[program->len++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1);
  program->filter[program->len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
}

void enter_sandbox(const int* allowed, size_t count) {
  struct sock_filter filter[128] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  struct sock_fprog program = {1, filter};
  CHECK(2 * (count + 3) <= COUNT_OF(filter));
  for (size_t i = 0; i < count; i++) allow(&program, allowed[i]);
  allow(&program, SYS_write);
  allow(&program, SYS_exit_group);
  filter[program.len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_TRAP);
  const struct sigaction handler = {.sa_sigaction = report, .sa_flags = SA_SIGINFO};
  CHECK(sigaction(SIGSYS, &handler, NULL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}
