/* Opening a save for a tool: see inspect_document.h. */
#include "serialize/inspect_document.h"
#include <inttypes.h>
#include <lull/save.h>
#include <string.h>

enum { MOST_KNOWN_KEYS = 32, LONGEST_KEY = 1024 };

const cJSON *item_member(const cJSON *object, const char *key) {
    const cJSON *item = item_first(object);
    for (int i = 0; item && i < MOST_KNOWN_KEYS; i++, item = item->next)
        if (strcmp(item_key(item), key) == 0) return item;
    return NULL;
}

const char *item_text(const cJSON *item) { return item && cJSON_IsString(item) ? item->valuestring : ""; }

int64_t item_int(const cJSON *item) {
    int64_t value = 0;
    return json_to_int(item, &value) ? value : 0;
}

bool document_fail(Document *document, lull_status status, const char *format, ...) {
    if (document->json.status) return false;
    document->json.status = status;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(document->json.problem, format, arguments);
    va_end(arguments);
    return false;
}

/* False if the name is too long to be worth looking up again and again. */
static bool make_key(Document *document, const cJSON *shelf, const char *name) {
    size_t size = 0;
    while (size < LONGEST_KEY && name[size]) size++;
    uintptr_t address = (uintptr_t)shelf;
    text_clear(&document->key);
    text_add(&document->key, (const char *)&address, sizeof address);
    text_add(&document->key, name, size);
    return document->key.failed ? json_fail_memory(&document->json) : size < LONGEST_KEY;
}

const cJSON *document_find(Document *document, const cJSON *shelf, const char *name) {
    if (!shelf || !make_key(document, shelf, name)) return NULL;
    uint32_t index = names_get(&document->index, document->key.bytes, document->key.size);
    return index == NOT_FOUND ? NULL : document->indexed.items[index];
}

void document_file(Document *document, const cJSON *shelf, const char *name, const cJSON *item) {
    if (!make_key(document, shelf, name)) return;
    const lull_allocator *allocator = &document->json.allocator;
    const char *key = arena_copy(&document->arena, document->key.bytes, document->key.size);
    if (!key || !names_set(&document->index, allocator, key, document->key.size, document->indexed.count) ||
        !ARRAY_ADD(allocator, document->indexed, item))
        json_fail_memory(&document->json);
}

void document_file_members(Document *document, const cJSON *object) {
    for (const cJSON *item = item_first(object); item && item->string && !document->json.status; item = item->next) {
        if (document_find(document, object, item->string))
            document_fail(document, LULL_BAD_DATA, "the key \"%.80s\" is repeated", item->string);
        document_file(document, object, item->string, item);
    }
}

uint32_t document_shared_index(const Document *document, const cJSON *item) {
    const cJSON *first = item_first(item);
    int64_t index = 0;
    bool refers = first && strcmp(item_key(first), "$shared") == 0 && json_to_int(first, &index);
    return refers && index >= 0 && index < document->shared.count ? (uint32_t)index : NOT_FOUND;
}

cJSON *document_parse(Document *document, const Record *record) { return json_parse(&document->json, record->span); }

uint32_t records_find(const Records *records, const cJSON *item) {
    int64_t id = item_int(item);
    uint32_t low = 0, high = records->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (records->items[middle].id == id) return middle;
        if (records->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NOT_FOUND;
}

/* Makes `child` the parent's newest member, or else frees it. */
static bool adopt(Json *json, cJSON *parent, const cJSON *key, cJSON *child) {
    if (child && (key ? cJSON_AddItemToObject(parent, item_text(key), child) : cJSON_AddItemToArray(parent, child)))
        return true;
    cJSON_Delete(child);
    return json_fail_memory(json);
}

/* A part of a save can have more values than cJSON may be handed at once. */
static cJSON *parse_by_members(Json *json, JsonSpan span) {
    char open = *span.start;
    if (open != '{' && open != '[') return json_parse(json, span);
    cJSON *container = open == '{' ? cJSON_CreateObject() : cJSON_CreateArray();
    if (!container) json_fail_memory(json);
    for (JsonCursor cursor = json_enter(json, span, open); json_next(json, &cursor);) {
        cJSON *key = open == '{' ? json_parse_member(json, cursor.key) : NULL;
        adopt(json, container, key, json->status ? NULL : json_parse_unique(json, cursor.value));
        cJSON_Delete(key);
    }
    return container;
}

static bool read_parts(Document *document, JsonSpan *entities, JsonSpan *routines) {
    Json *json = &document->json;
    document->tree = cJSON_CreateObject();
    if (!document->tree) return json_fail_memory(json);
    for (JsonCursor cursor = json_enter(json, json->text, '{'); json_next(json, &cursor);) {
        cJSON *key = json_parse_member(json, cursor.key);
        if (!key) break;
        JsonSpan *later = strcmp(item_text(key), "entities") == 0   ? entities
                          : strcmp(item_text(key), "routines") == 0 ? routines
                                                                    : NULL;
        if (later) *later = cursor.value;
        adopt(json, document->tree, key, later ? cJSON_CreateNull() : parse_by_members(json, cursor.value));
        cJSON_Delete(key);
    }
    document_file_members(document, document->tree);
    return !json->status;
}

static bool check_head(Document *document) {
    if (strcmp(item_text(document_part(document, "format")), "lull") != 0)
        return document_fail(document, LULL_BAD_DATA, "this is not a Lull save: it has no \"format\": \"lull\"");
    int64_t version = item_int(document_part(document, "version"));
    if (version > LULL_FORMAT_VERSION)
        return document_fail(document, LULL_INCOMPATIBLE,
                             "the save has format version %" PRId64 ", and this release reads up to %d", version,
                             LULL_FORMAT_VERSION);
    return true;
}

/* This comes last, since a stray quote can hide a part, and the parse of a record then says where it is. */
static bool check_whole(Document *document) {
    static const char *const needed[] = {"version", "tick", "rate", "globals", "entities", "routines"};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!document_part(document, needed[i]))
            return document_fail(document, LULL_BAD_DATA, "the save has no \"%s\"", needed[i]);
    return true;
}

static void read_records(Document *document, JsonSpan span, const char *name, Records *records) {
    Json *json = &document->json;
    int64_t last = 0;
    if (!span.start) return;
    for (JsonCursor cursor = json_enter(json, span, '['); json_next(json, &cursor);) {
        cJSON *tree = json_parse_unique(json, cursor.value);
        const char *type = item_text(item_member(tree, "type"));
        Record record = {item_int(item_member(tree, "id")), cursor.value,
                         *type ? arena_text(&document->arena, type, strlen(type)) : ""};
        cJSON_Delete(tree);
        if (record.id <= last)
            document_fail(document, LULL_BAD_DATA, "%s[%" PRIu32 "].id: expected an id above %" PRId64, name,
                          records->count, last);
        if (!record.type || !ARRAY_ADD(&json->allocator, *records, record)) json_fail_memory(json);
        last = record.id;
    }
}

bool document_open(Document *document, const char *bytes, size_t size, const lull_limits *limits, lull_text *problem) {
    lull_allocator allocator = problem->allocator;
    *document = (Document){
        .json = {.allocator = allocator, .problem = problem}, .arena.allocator = allocator, .key.allocator = allocator};
    uint64_t most = limits_with_defaults(limits).save_bytes;
    if (size && !bytes) return document_fail(document, LULL_BAD_ARGUMENT, "the save is null");
    if (!size) return document_fail(document, LULL_BAD_DATA, "the save is empty");
    if (size > most)
        return document_fail(document, LULL_LIMIT, "the save is larger than the limit `save_bytes`, %" PRIu64 " bytes",
                             most);
    JsonSpan entities = {0}, routines = {0};
    if (!json_open(&document->json, bytes, size) || !read_parts(document, &entities, &routines) ||
        !check_head(document))
        return false;
    for (const cJSON *part = document->tree->child; part; part = part->next) document_file_members(document, part);
    for (const cJSON *entry = item_first(document_part(document, "shared")); entry; entry = entry->next)
        if (!ARRAY_ADD(&allocator, document->shared, item_member(entry, "value")))
            return json_fail_memory(&document->json);
    read_records(document, entities, "entities", &document->entities);
    read_records(document, routines, "routines", &document->routines);
    return !document->json.status && check_whole(document);
}

void document_close(Document *document) {
    const lull_allocator *allocator = &document->json.allocator;
    cJSON_Delete(document->tree);
    memory_free(allocator, document->entities.items);
    memory_free(allocator, document->routines.items);
    memory_free(allocator, (void *)document->shared.items);
    memory_free(allocator, (void *)document->indexed.items);
    names_free(&document->index, allocator);
    lull_text_free(&document->key);
    arena_free(&document->arena);
}
