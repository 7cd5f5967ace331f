#ifndef ROUND_TRIP_H_
#define ROUND_TRIP_H_

/* Of a cache line between the first two allowed processors; 0 if there is one. */
double round_trip_ns(void);

#endif
