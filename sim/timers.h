/* Timers. Each group has a wheel with an array of tickets for each of the next WHEEL_SIZE ticks, and a ranking of the
 * later ones, so a sleeper costs nothing until it wakes.
 *
 * Most timers are plain: all that a routine of priority 0 waits for. When their tick begins, their array simply becomes
 * the list of ready routines, and no routine is touched before its turn. So during a settle, a routine whose `wake` has
 * come and that still HAS_TIMER is on that list already. */
#ifndef SIM_TIMERS_H
#define SIM_TIMERS_H

#include "sim/scheduler.h"

typedef struct Wheel {
    Vector buckets[WHEEL_SIZE];
    uint64_t occupied[WHEEL_SIZE / 64];
} Wheel;

/* A group's clock and wheel, neither of which changes or moves during a settle. */
typedef struct Dial {
    int64_t clock;
    Vector *buckets;
    Ref wheel;
} Dial;

static inline Dial dial_of(lull_world *world, const Group *group) {
    return (Dial){group->clock, ((Wheel *)heap_at(world_heap(world), group->wheel))->buckets, group->wheel};
}

/* Adds a plain timer if that needs no memory, and else does nothing. The routine is marked, and `ticks` is from 1 to
 * below WHEEL_SIZE. */
static inline bool timer_try_plain(Heap *heap, const Dial *dial, Routine *routine, Ticket ticket, int64_t ticks) {
    int64_t wake = dial->clock + ticks;
    Vector *bucket = &dial->buckets[(uint64_t)wake % WHEEL_SIZE];
    Ref bucket_ref = dial->wheel + (Ref)((uint64_t)wake % WHEEL_SIZE * sizeof(Vector));
    uint32_t index = bucket->count;
    if (UNLIKELY(index == bucket->capacity || wake > LAST_TICK)) return false;
    Ref word = bucket->words + index * (Ref)sizeof ticket;
    uint8_t *marks = heap->marks;
    *(Ticket *)heap_at(heap, word) = ticket;
    bucket->count = index + 1;
    routine->wake = wake;
    routine->timer_index = index;
    marks[word >> LINE_BITS] = 1;
    marks[(bucket_ref + offsetof(Vector, count)) >> LINE_BITS] = 1;
    return true;
}

void timer_stop(lull_world *world, Routine *routine);

/* In how many ticks the group's next timer is due, or 0 if it has none. */
int64_t timers_next_due(lull_world *world, Group *group);

/* Makes ready whoever is due at the group's present tick. */
void timers_fire(lull_world *world, Group *group);

#endif
