/* `container` holds the files of one whose quota is a processor and a half. */
#include <libgen.h>
#include <string.h>

#include "cases.h"
#include "seam.h"

OWN_CASE(the_default_count_follows_the_cgroups_quota) {
  char folder[sizeof __FILE__ + sizeof "/container"] = __FILE__;
  CHECK(has_second_processor());
  set_root(strcat(dirname(folder), "/container"));
  const pthreadpool_t usual = pthreadpool_create(0), wide = pthreadpool_create(3);
  CHECK(pthreadpool_get_threads_count(usual) == 1 && pthreadpool_get_threads_count(wide) == 3);
  meet(wide, 0, NULL, NULL);
  pthreadpool_destroy(usual);
  pthreadpool_destroy(wide);
}
