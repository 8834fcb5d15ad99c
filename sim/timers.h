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

/* A group's clock and wheel, neither of which changes or moves during a settle, and the bucket that was used last. */
typedef struct Dial {
    int64_t clock, ticks;
    Ref wheel;
    Vector *buckets, *bucket; /* `bucket` is marked, and is for a wait of `ticks` */
} Dial;

static inline Dial dial_of(const Heap *heap, const Group *group) {
    Vector *buckets = ((Wheel *)heap_at(heap, group->wheel))->buckets;
    /* The present tick's bucket has no room, so a wait of no ticks is turned away. */
    return (Dial){group->clock, 0, group->wheel, buckets, &buckets[(uint64_t)group->clock % WHEEL_SIZE]};
}

/* Adds a plain timer if it is near and needs no memory, and else does nothing. The caller marks the routine. */
static inline bool timer_try_plain(Heap *heap, Dial *dial, Routine *routine, Ticket ticket, int64_t ticks) {
    if (ticks != dial->ticks) {
        if ((uint64_t)ticks >= WHEEL_SIZE || dial->clock + ticks > LAST_TICK) return false;
        size_t index = (size_t)((uint64_t)(dial->clock + ticks) % WHEEL_SIZE);
        dial->ticks = ticks;
        dial->bucket = &dial->buckets[index];
        heap_mark_word(heap, dial->wheel + index * sizeof(Vector) + offsetof(Vector, count));
    }
    Vector *bucket = dial->bucket;
    uint32_t count = bucket->count;
    if (UNLIKELY(count == bucket->capacity)) return false;
    Ref word = bucket->words + count * (Ref)sizeof ticket;
    *(Ticket *)heap_at(heap, word) = ticket;
    bucket->count = count + 1;
    routine->wake = dial->clock + ticks;
    routine->timer_index = count;
    heap_mark_word(heap, word);
    return true;
}

void timer_stop(lull_world *world, Routine *routine);

/* In how many ticks the group's next timer is due, or 0 if it has none. */
int64_t timers_next_due(lull_world *world, Group *group);

/* Makes ready whoever is due at the group's present tick. */
void timers_fire(lull_world *world, Group *group);

#endif
