/* A binary heap of tickets, for ready routines that come out of order and for far timers. */
#include "sim/scheduler.h"

static void put(lull_world *world, const Vector *ranking, uint32_t at, Ranked item) {
    *(Ranked *)heap_edit(world_heap(world), ranking->words + at * (Ref)sizeof item, sizeof item) = item;
}

void ranking_add(lull_world *world, Vector *ranking, Ranked item) {
    if (!vector_reserve(world, ranking, (uint64_t)ranking->count + 2)) return;
    const Ranked *items = ranking_items(world, ranking);
    uint32_t at = ranking_count(ranking);
    ranking->count += 2;
    for (; at > 0 && ranks_before(item, items[(at - 1) / 2]); at = (at - 1) / 2)
        put(world, ranking, at, items[(at - 1) / 2]);
    put(world, ranking, at, item);
}

Ranked ranking_take(lull_world *world, Vector *ranking) {
    const Ranked *items = ranking_items(world, ranking);
    ranking->count -= 2;
    uint32_t count = ranking_count(ranking), at = 0;
    Ranked first = items[0], last = items[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && ranks_before(items[child + 1], items[child])) child++;
        if (!ranks_before(items[child], last)) break;
        put(world, ranking, at, items[child]);
    }
    put(world, ranking, at, last);
    return first;
}
