/* Types that are made from others, their defaults, and the check that keeps every value shallow and free of cycles. */
#include "vm/draft.h"
#include <string.h>

/* The types of the values inside one of this type. Entities and functions are references, and hold none. */
static uint32_t part_count(const Type *type) {
    if (type->kind == LULL_RECORD) return type->field_count;
    return type->kind == LULL_LIST || type->kind == LULL_MAP;
}

static TypeId part_at(const Type *type, uint32_t index) {
    return type->kind == LULL_RECORD ? type->fields[index].type : type->item;
}

void types_report_depth(Draft *draft, Location location) {
    draft_problem(draft, location, "types are nested more than %u deep, which is the limit on nesting",
                  (unsigned)draft->program->limits.nesting);
    draft->past_limit = true;
}

TypeId type_add(Draft *draft, Type type) {
    lull_program *program = draft->program;
    Checks *checks = draft->checks;
    type.counted = type.kind == LULL_STRING || type.kind == LULL_LIST || type.kind == LULL_MAP ||
                   type.kind == LULL_RECORD || type.kind == LULL_ROUTINE;
    if (draft->exhausted) return TYPE_VOID;
    if (checks->depths.count) { /* a late one, such as that of a list literal */
        uint32_t depth = part_count(&type) ? checks->depths.items[part_at(&type, 0)] + 1 : 0;
        if (depth > program->limits.nesting) {
            types_report_depth(draft, checks->location);
            return TYPE_VOID;
        }
        if (!DRAFT_ADD(draft, checks->depths, depth)) return TYPE_VOID;
    }
    return DRAFT_ADD(draft, program->types, type) ? program->types.count - 1 : TYPE_VOID;
}

/* The type that is written as `name`, which is freed. `made` says whether it is new. */
static TypeId intern(Draft *draft, Type type, lull_text *name, bool *made) {
    lull_program *program = draft->program;
    TypeId id = TYPE_VOID;
    Symbol known = program_find(program, text_string(name), name->size);
    *made = false;
    if (draft_got(draft, !name->failed) && known.kind == SYMBOL_TYPE) {
        id = known.index;
    } else {
        type.name = draft_text(draft, text_string(name), name->size);
        id = type_add(draft, type);
        *made = id && draft_got(draft, names_set(&program->symbols, &draft->allocator, type.name, name->size,
                                                 symbol_pack(SYMBOL_TYPE, id)));
    }
    lull_text_free(name);
    return id;
}

static const char *name_of(const Draft *draft, TypeId type) { return program_type(draft->program, type)->name; }

/* A literal makes a type without writing it out, so a short script could otherwise make any number of long names. */
static bool can_be_item(Draft *draft, TypeId type) {
    enum { LONGEST_TYPE = 8192 };
    if (memchr(name_of(draft, type), '\0', LONGEST_TYPE + 1)) return true;
    draft_problem(draft, draft->checks->location, "the type of these items is longer than the limit of %d characters",
                  LONGEST_TYPE);
    draft->past_limit = true;
    return false;
}

TypeId type_list(Draft *draft, TypeId item) {
    if (!can_be_item(draft, item)) return TYPE_VOID;
    lull_text name = {.allocator = draft->allocator};
    bool made;
    text_printf(&name, "list<%s>", name_of(draft, item));
    return intern(draft, (Type){.kind = LULL_LIST, .item = item}, &name, &made);
}

TypeId type_map(Draft *draft, TypeId key, TypeId value) {
    if (!can_be_item(draft, value)) return TYPE_VOID;
    lull_text name = {.allocator = draft->allocator};
    bool made;
    text_printf(&name, "map<%s, %s>", name_of(draft, key), name_of(draft, value));
    return intern(draft, (Type){.kind = LULL_MAP, .key = key, .item = value}, &name, &made);
}

TypeId type_function(Draft *draft, const TypeId *parameters, uint32_t count, TypeId result) {
    lull_text name = {.allocator = draft->allocator};
    text_put(&name, "fn(");
    for (uint32_t i = 0; i < count; i++) text_printf(&name, "%s%s", i ? ", " : "", name_of(draft, parameters[i]));
    text_put(&name, ")");
    if (result != TYPE_VOID) text_printf(&name, " -> %s", name_of(draft, result));

    bool made;
    TypeId id = intern(draft, (Type){.kind = LULL_FUNCTION, .item = result}, &name, &made);
    if (!made || !count) return id;
    Field *fields = arena_zeroed(&draft->program->arena, count * sizeof *fields);
    if (!draft_got(draft, fields != NULL)) return TYPE_VOID;
    for (uint32_t i = 0; i < count; i++) fields[i] = (Field){.name = "", .type = parameters[i]};
    draft->program->types.items[id].fields = fields;
    draft->program->types.items[id].field_count = count;
    return id;
}

bool type_can_be_key(const lull_program *program, TypeId type) {
    lull_kind kind = program_type(program, type)->kind;
    return kind == LULL_INT || kind == LULL_STRING || kind == LULL_ENUM || kind == LULL_ENTITY;
}

Slot type_default(Draft *draft, TypeId type) {
    Type *record = &draft->program->types.items[type];
    if (record->kind != LULL_RECORD || record->initial.bits || draft_is_exhausted(draft)) return record->initial;

    Store *store = &draft->program->store;
    for (uint32_t i = 0; i < record->field_count; i++) draft_settle(draft, &record->fields[i]);
    Slot *items = list_new(store, type, record->field_count, &record->initial);
    if (!items) {
        if (!draft_is_exhausted(draft)) draft_problem(draft, record->location, "%s", text_string(&store->fault));
        return record->initial;
    }
    for (uint32_t i = 0; i < record->field_count; i++) {
        const Field *field = &record->fields[i];
        items[i] =
            value_keep(store, field->type, field->has_initial ? field->initial : type_default(draft, field->type));
    }
    return record->initial;
}

#define UNSEEN NOT_FOUND
#define OPEN (NOT_FOUND - 1)

typedef struct Visit {
    TypeId type;
    uint32_t parts_seen, depth;
} Visit;

typedef ARRAY(Visit) Path;

/* A cycle or too great a depth is blamed on the field through which the path leaves its last record. */
static void report_path(Draft *draft, const Path *path, bool cycle) {
    for (uint32_t i = path->count; i--;) {
        const Type *record = program_type(draft->program, path->items[i].type);
        if (record->kind != LULL_RECORD) continue;
        const Field *field = &record->fields[path->items[i].parts_seen];
        if (cycle) {
            draft_problem(draft, field->location, "record `%s` contains itself, through its field `%s`", record->name,
                          field->name);
            draft_note(draft, (Location){0}, "a record is a value; use an entity for what refers to its own kind");
        } else {
            types_report_depth(draft, field->location);
        }
        return;
    }
    types_report_depth(draft, (Location){0});
}

/* Walks down from the type on the path without recursion, since a chain of records can be of any length. */
static bool measure(Draft *draft, Path *path) {
    uint32_t *depths = draft->checks->depths.items;
    bool sound = true;
    while (path->count) {
        Visit *visit = &path->items[path->count - 1];
        const Type *type = program_type(draft->program, visit->type);
        if (visit->parts_seen == part_count(type)) {
            depths[visit->type] = visit->depth;
            path->count--;
            continue;
        }
        depths[visit->type] = OPEN;
        TypeId part = part_at(type, visit->parts_seen);
        if (depths[part] == UNSEEN) {
            if (!DRAFT_ADD(draft, *path, ((Visit){.type = part}))) return false;
            continue;
        }
        if (depths[part] == OPEN || depths[part] == draft->program->limits.nesting) {
            report_path(draft, path, depths[part] == OPEN);
            sound = false;
        }
        if (depths[part] != OPEN && depths[part] >= visit->depth) visit->depth = depths[part] + 1;
        visit->parts_seen++;
    }
    return sound;
}

bool types_check_nesting(Draft *draft) {
    uint32_t count = draft->program->types.count;
    for (TypeId type = 0; type < count; type++)
        if (!DRAFT_ADD(draft, draft->checks->depths, UNSEEN)) return false;

    Path path = {0};
    bool sound = true;
    for (TypeId type = 0; type < count && !draft->exhausted; type++)
        if (draft->checks->depths.items[type] == UNSEEN)
            sound = DRAFT_ADD(draft, path, ((Visit){.type = type})) && measure(draft, &path) && sound;
    memory_free(&draft->allocator, path.items);
    return sound;
}
