/* What must hold of a world's values, entities, queues and counters: see invariants.h. */
#include "sim/invariants.h"
#include "vm/text.h"
#include <inttypes.h>

bool value_is_sound(const lull_world *world, TypeId type, Slot value) {
    const Type *described = program_type(world->program, type);
    const Object *object =
        described->counted || described->kind == LULL_ENTITY ? world_at(world, slot_ref(value)) : NULL;
    switch (described->kind) {
    case LULL_BOOL: return value.bits <= 1;
    case LULL_ENUM: return value.bits < described->field_count;
    case LULL_FUNCTION:
        return !value.bits || (value.bits <= world->program->functions.count &&
                               world->program->functions.items[value.bits - 1].type == type);
    case LULL_ENTITY:
        return !value.bits || (ticket_id(value.bits) <= world->state->last_entity &&
                               (!object || !entity_exists(world, value.bits) || object->type == type));
    case LULL_ROUTINE:
        if (value.bits && !ticket_is_good(&world->machine.store.heap, value.bits)) return false;
        break;
    default: break;
    }
    if (!object) return true;
    return value.bits ? object->holders && object->type == type : described->kind != LULL_RECORD;
}

static bool values_are_sound(const lull_world *world, const Field *fields, uint32_t count, const Slot *values) {
    for (uint32_t i = 0; i < count; i++)
        if (!value_is_sound(world, fields[i].type, values[i])) return false;
    return true;
}

static bool is_kept_by(const lull_world *world, Ticket entity, Ref routine) {
    for (Ref at = entity_at(world, entity)->keepers; at; at = ring_next(world, at))
        if (link_at(world, at)->routine == routine) return true;
    return false;
}

static const char *pending_flaw(const lull_world *world, const Queue *queue) {
    int64_t before = INT64_MAX;
    for (Ref at = queue->pending; at; at = ring_next(world, at)) {
        Ref action = link_at(world, at)->routine;
        const Ties *ties = ties_at(world, action);
        if (routine_at(world, action)->phase != PHASE_QUEUED || ties->place != at)
            return "a pending action is not queued";
        if (ties->role != ROLE_ACTION) return "an undo or redo cannot be pending";
        if (ties->queue_priority > before) return "the pending actions are not in the order of their priorities";
        before = ties->queue_priority;
    }
    return NULL;
}

const char *queue_flaw(const lull_world *world, Ref ref) {
    const Queue *queue = queue_at(world, ref);
    if (queue->history.count > HISTORY_DEPTH || queue->redo.count > HISTORY_DEPTH) return "the history is too long";
    if (!queue->current && queue->pending) return "actions are pending behind none";
    if (queue->current &&
        (routine_at(world, queue->current)->phase == PHASE_QUEUED || ties_at(world, queue->current)->queue != ref))
        return "the current action is still queued";
    if (queue->entity && entity_at(world, queue->entity)->destroyed) {
        if (queue->pending || queue->history.count || queue->redo.count)
            return "the queue of a destroyed entity has nothing pending and no history";
        if (queue->current && !is_kept_by(world, queue->entity, queue->current))
            return "the action of a destroyed entity is not among its keepers";
    }
    return pending_flaw(world, queue);
}

static const char *flaw_in_queues_of(const lull_world *world, TypeId type, Ticket entity) {
    const char *flaw = NULL;
    const Channel *queues = world->program->queues.items;
    for (uint32_t i = program_type(world->program, type)->first_queue; i != NOT_FOUND && !flaw; i = queues[i].next)
        flaw = queue_flaw(world, queue_find(world, i, entity));
    return flaw;
}

static Flaw entity_flaw(const lull_world *world, Ticket ticket) {
    const Entity *entity = entity_at(world, ticket);
    const Type *type = program_type(world->program, entity->object.type);
    if (!values_are_sound(world, type->fields, type->field_count, entity->fields))
        return (Flaw){.cause = "a value is not of its type", .part = "fields"};
    if (!entity->holder != !entity->holds) return (Flaw){.cause = "its holder and its count of claims disagree"};
    if (entity->line && !entity->holder) return (Flaw){.cause = "there is a line, but nobody holds it", .part = "line"};
    if (entity->keepers && !entity->destroyed)
        return (Flaw){.cause = "only a destroyed entity has keepers", .part = "keepers"};
    if (entity->destroyed && (entity->line || entity->owned))
        return (Flaw){.cause = "a destroyed entity has no line and owns nothing", .part = "destroyed"};
    if (entity->destroyed && entity->holder && !is_kept_by(world, ticket, entity->holder))
        return (Flaw){.cause = "the holder of a destroyed entity is not among its keepers", .part = "destroyed"};
    return (Flaw){.cause = type->cell_count ? flaw_in_queues_of(world, entity->object.type, ticket) : NULL};
}

/* What the entities and the routines must agree on. */
typedef struct Totals {
    uint64_t holds_of_entities, holds_of_routines, unkept;
} Totals;

static Flaw roster_flaw(lull_world *world, lull_kind kind, Totals *totals) {
    const Vector *roster = kind == LULL_ENTITY ? &world->state->entities : &world->state->routines;
    uint32_t last = kind == LULL_ENTITY ? world->state->last_entity : world->state->last_routine;
    uint32_t before = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
        Ticket ticket = vector_words(world, roster)[i];
        Flaw flaw = {0};
        if (ticket_id(ticket) <= before || ticket_id(ticket) > last) {
            flaw = (Flaw){.cause = "the id is out of order, or lies in the future", .part = "id"};
        } else if (kind == LULL_ROUTINE && ticket_is_good(world_heap(world), ticket)) {
            flaw = routine_flaw(world, ticket_ref(ticket), &totals->holds_of_routines);
        } else if (kind == LULL_ENTITY && entity_exists(world, ticket)) {
            const Entity *entity = entity_at(world, ticket);
            totals->holds_of_entities += entity->holds;
            totals->unkept += entity->destroyed && !entity->keepers;
            flaw = entity_flaw(world, ticket);
        }
        before = ticket_id(ticket);
        if (flaw.cause) return (Flaw){flaw.cause, flaw.part, kind, before};
    }
    return (Flaw){0};
}

static const char *top_level_flaw(lull_world *world, const Totals *totals) {
    const State *state = world->state;
    const lull_program *program = world->program;
    if (state->tick < 0 || state->tick > LAST_TICK) return "the clock is out of range";
    if (!(state->remainder >= 0 && state->remainder < 1)) return "the remainder is not a part of a tick";
    for (uint32_t i = 0; i < program->groups.count; i++)
        if (world->groups[i].clock < 0 || world->groups[i].clock > state->tick)
            return "a group's clock is ahead of the world's";
    if (!values_are_sound(world, program->globals.items, program->globals.count, world->machine.globals))
        return "a global is not of its type";
    if (state->to_cancel.count) return "a cancel was left undone";
    if (totals->holds_of_entities != totals->holds_of_routines)
        return "an entity is held by a claim that no routine has";
    if (totals->unkept != state->to_reap.count) return "a destroyed entity that nothing keeps is not due to go";
    return flaw_in_queues_of(world, TYPE_VOID, 0);
}

Flaw world_flaw(lull_world *world) {
    Totals totals = {0};
    Flaw flaw = roster_flaw(world, LULL_ROUTINE, &totals);
    if (!flaw.cause) flaw = roster_flaw(world, LULL_ENTITY, &totals);
    return flaw.cause ? flaw : (Flaw){.cause = top_level_flaw(world, &totals)};
}

bool world_is_sound(lull_world *world, lull_text *problem) {
    Flaw flaw = world_flaw(world);
    if (!flaw.cause) return true;
    if (flaw.kind) text_printf(problem, "%s#%" PRIu32 ": ", flaw.kind == LULL_ENTITY ? "entity" : "routine", flaw.id);
    text_put(problem, flaw.cause);
    return false;
}
