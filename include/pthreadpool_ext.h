/* Made from src/ffi by `make headers`. Do not edit. */

#ifndef PTHREADPOOL_EXT_H_
#define PTHREADPOOL_EXT_H_

#include "pthreadpool.h"

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Returns this library's version, such as "1.2.3". The string is static.
 *
 * No other implementation has this function, so looking it up with `dlsym` tells whether a
 * preload took effect.
 */
const char *pthreadpool_get_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* PTHREADPOOL_EXT_H_ */
