/* Queues of actions, with their histories of what can be undone and redone. */
#include "sim/scheduler.h"
#include <string.h>

const Queue *queue_at(const lull_world *world, Ref queue) {
    static const Queue unused;
    return queue ? world_at(world, queue) : &unused;
}

Ref queue_find(const lull_world *world, uint32_t index, Ticket entity) {
    const Channel *channel = &world->program->queues.items[index];
    bool exists = channel->entity == TYPE_VOID || entity_exists(world, entity);
    return exists ? cell_at(world, channel_cell(world, channel, entity)) : 0;
}

Ref queue_make(lull_world *world, uint32_t index, Ticket entity) {
    const Channel *channel = &world->program->queues.items[index];
    Ref queue = queue_find(world, index, entity);
    if (queue) return queue;
    queue = heap_allocate(world_heap(world), sizeof(Queue));
    if (queue) *queue_edit(world, queue) = (Queue){.entity = channel->entity == TYPE_VOID ? 0 : entity, .index = index};
    cell_set(world, channel_cell(world, channel, entity), queue);
    return queue;
}

static void clear_deeds(lull_world *world, Vector *deeds) {
    for (uint32_t i = 0; i < deeds->count; i++)
        value_release(world_store(world), deed_kept(vector_words(world, deeds)[i]));
    vector_free(world, deeds);
}

void queue_forget(lull_world *world, Ref queue) {
    clear_deeds(world, &queue_edit(world, queue)->history);
    clear_deeds(world, &queue_edit(world, queue)->redo);
}

/* Takes the deed, and lets the oldest go if there are too many. */
static void add_deed(lull_world *world, Vector *deeds, Deed deed) {
    if (deeds->count >= HISTORY_DEPTH) {
        Deed *words = vector_edit(world, deeds);
        value_release(world_store(world), deed_kept(words[0]));
        memmove(words, words + 1, --deeds->count * sizeof deed);
    }
    vector_add(world, deeds, deed);
}

static int64_t priority_at(const lull_world *world, Ref link) {
    return ties_at(world, link_at(world, link)->routine)->queue_priority;
}

static void join_pending(lull_world *world, Ref queue, Ref routine, Ref before) {
    Link link = {.ring = queue + (Ref)offsetof(Queue, pending), .routine = routine, .kind = LINK_PENDING};
    ties_edit(world, routine)->place = link_new(world, &link, before);
}

/* Each search starts from the end at which it is usually over at once. */
static void insert_pending(lull_world *world, Ref queue, Ref routine, bool first_of_its_priority) {
    int64_t priority = ties_at(world, routine)->queue_priority;
    Ref first = queue_at(world, queue)->pending, before = 0;
    uint64_t passed = 0;
    if (first && (first_of_its_priority || priority > priority_at(world, first))) {
        for (before = first; before && priority_at(world, before) > priority; passed++)
            before = ring_next(world, before);
    } else if (first) {
        for (Ref at = link_at(world, first)->previous; priority_at(world, at) < priority; passed++) {
            before = at;
            at = link_at(world, at)->previous;
        }
    }
    world_store(world)->steps -= (int64_t)(passed / ITEMS_COMPARED_PER_STEP);
    join_pending(world, queue, routine, before);
}

static bool join(lull_world *world, Ref queue, Ref routine, int64_t priority, Role role) {
    Ties *ties = ties_edit(world, routine);
    if (!ties) return false;
    ties->queue = queue;
    ties->queue_priority = priority;
    ties->role = role;
    return true;
}

void queue_append(lull_world *world, Ref queue, Ref routine, int64_t priority, Role role) {
    if (!join(world, queue, routine, priority, role)) return;
    if (queue_at(world, queue)->current)
        join_pending(world, queue, routine, 0);
    else
        queue_edit(world, queue)->current = routine;
}

static void advance(lull_world *world, Ref queue) {
    Queue *actions = queue_edit(world, queue);
    if (actions->current || !actions->pending) return;
    actions->current = link_at(world, actions->pending)->routine;
    link_free(world, actions->pending);
    ties_edit(world, actions->current)->place = 0;
    schedule_ready(world, actions->current);
}

void queue_push(lull_world *world, Ref queue, Ref routine, int64_t priority, bool interrupt) {
    if (!join(world, queue, routine, priority, ROLE_ACTION)) return;
    Queue *actions = queue_edit(world, queue);
    Ref displaced = actions->current;
    if (displaced && !interrupt && priority <= ties_at(world, displaced)->queue_priority) displaced = 0;
    if (displaced && !(routine_at(world, displaced)->flags & (IS_STARTED | CANCEL_DUE)) &&
        ties_at(world, displaced)->role == ROLE_ACTION) {
        routine_edit(world, displaced)->phase = PHASE_QUEUED;
        insert_pending(world, queue, displaced, true);
        actions->current = displaced = 0;
    }
    insert_pending(world, queue, routine, interrupt);
    advance(world, queue);
    routine_announce(world, routine);
    if (displaced) routine_cancel(world, displaced);
    clear_deeds(world, &actions->redo);
}

void queue_leave(lull_world *world, Ref routine) {
    const Ties *ties = ties_at(world, routine);
    link_free(world, ties->place);
    if (queue_at(world, ties->queue)->current == routine) queue_edit(world, ties->queue)->current = 0;
    advance(world, ties->queue);
}

void queue_note_start(lull_world *world, Ref routine) {
    Ties *ties = ties_edit(world, routine);
    value_release(world_store(world), deed_kept(ties->deed));
    ties->deed = 0;
}

static void remember(lull_world *world, Queue *actions, const Routine *action, const Function *function) {
    Store *store = world_store(world);
    const Type *type = program_type(world->program, function->kept_type);
    const Slot *frame = fiber_slots(store, &action->fiber);
    Slot kept, *values = list_new(store, function->kept_type, type->field_count, &kept);
    if (!values) return;
    for (uint32_t i = 0; i < type->field_count; i++)
        values[i] = value_keep(store, type->fields[i].type, frame[function->kept_slots[i]]);
    add_deed(world, &actions->history, deed_of((uint32_t)(function - world->program->functions.items), kept));
}

/* An undo's entry is the newest of the redo list, unless a push has dropped that list since. */
static void put_back(lull_world *world, Queue *actions, Ties *ties) {
    if (ties->role == ROLE_UNDO && actions->redo.count)
        value_release(world_store(world), deed_kept(vector_words(world, &actions->redo)[--actions->redo.count]));
    add_deed(world, ties->role == ROLE_UNDO ? &actions->history : &actions->redo, ties->deed);
    ties->deed = 0;
}

void queue_note_ending(lull_world *world, Ref routine) {
    const Routine *action = routine_at(world, routine);
    const Function *function = routine_function(world, routine);
    Ties *ties = ties_edit(world, routine);
    Queue *actions = queue_edit(world, ties->queue);
    bool failed = action->flags & ENDS_FAILED;
    if (ties->deed) put_back(world, actions, ties);
    if (action->flags & IS_STARTED && ties->role != ROLE_UNDO) {
        if (!failed && function && function->undo != NOT_FOUND)
            remember(world, actions, action, function);
        else
            clear_deeds(world, &actions->history);
    }
    if (failed) clear_deeds(world, &actions->redo);
    if (actions->entity && !entity_is_alive(world, actions->entity)) queue_forget(world, ties->queue);
}

bool queue_can_revisit(const lull_world *world, Ref queue, Role role) {
    const Queue *actions = queue_at(world, queue);
    return !actions->current && (role == ROLE_UNDO ? actions->history : actions->redo).count;
}

bool queue_revisit(lull_world *world, Ref queue, Role role, Ticket *routine) {
    *routine = 0;
    if (!queue_can_revisit(world, queue, role)) return true;
    Store *store = world_store(world);
    Queue *actions = queue_edit(world, queue);
    Vector *deeds = role == ROLE_UNDO ? &actions->history : &actions->redo;
    Deed deed = vector_words(world, deeds)[deeds->count - 1];
    const Function *functions = world->program->functions.items;
    Start start = {.function = role == ROLE_UNDO ? functions[deed_function(deed)].undo : deed_function(deed),
                   .arguments = list_at(store, deed_kept(deed))->items,
                   .group = GROUP_GAME};
    for (uint32_t i = 0; i < functions[start.function].parameter_count; i++)
        value_keep(store, functions[start.function].parameters[i].type, start.arguments[i]);
    *routine = routine_begin(world, &start);
    if (!*routine || !join(world, queue, ticket_ref(*routine), 0, role)) return false;
    deeds->count--;
    ties_edit(world, ticket_ref(*routine))->deed = deed;
    if (role == ROLE_UNDO) {
        value_retain(store, deed_kept(deed));
        add_deed(world, &actions->redo, deed);
    }
    actions->current = ticket_ref(*routine);
    schedule_ready(world, actions->current);
    routine_announce(world, actions->current);
    return true;
}

bool queue_list_pending(lull_world *world, Ref queue, TypeId list_type, Slot *list) {
    Store *store = world_store(world);
    Ref first = queue_at(world, queue)->pending;
    uint32_t count = 0;
    for (Ref at = first; at; at = ring_next(world, at)) count++;
    Slot *items = store_spend(store, count / ITEMS_COMPARED_PER_STEP) ? list_new(store, list_type, count, list) : NULL;
    for (Ref at = first; items && at; at = ring_next(world, at))
        *items++ = value_retain(store, (Slot){routine_ticket(world, link_at(world, at)->routine)});
    return items != NULL;
}
