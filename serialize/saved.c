/* Reading the parts of a save, and naming the place of what is wrong: see saved.h. */
#include "serialize/saved.h"
#include <inttypes.h>
#include <string.h>

/* Paths are worked out only after a failure, by looking for the item in its record. */
static bool print_path_to(lull_text *path, const cJSON *from, const cJSON *item) {
    if (from == item) return true;
    size_t size = path->size;
    unsigned long index = 0;
    for (const cJSON *child = from->child; child && !path->failed; child = child->next, index++) {
        if (child != item && !child->child) continue;
        if (child->string)
            text_printf(path, ".%s", child->string);
        else
            text_printf(path, "[%lu]", index);
        if (print_path_to(path, child, item) || path->failed) return true;
        path->bytes[path->size = size] = '\0';
    }
    return false;
}

bool saved_fail(Saved *saved, const cJSON *item, const char *format, ...) {
    if (saved_failed(saved)) return false;
    saved->json.status = LULL_BAD_DATA;
    lull_text *problem = saved->json.problem;
    const Record *record = &saved->record;
    text_put(problem, section_key(record->section));
    if (record->index != NOT_FOUND) text_printf(problem, "[%" PRIu32 "]", record->index);
    if (record->key) text_printf(problem, ".%s", record->key);
    if (record->item != NOT_FOUND) text_printf(problem, "[%" PRIu32 "]", record->item);
    if (item && record->tree) print_path_to(problem, record->tree, item);
    text_put(problem, ": ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(problem, format, arguments);
    va_end(arguments);
    return false;
}

void saved_leave(Saved *saved) {
    if (!saved->record.borrowed) cJSON_Delete(saved->record.tree);
    saved->record.tree = NULL;
}

void saved_at(Saved *saved, Section section, uint32_t index) {
    saved_leave(saved);
    saved->record = (Record){.section = section, .index = index, .item = NOT_FOUND};
}

const cJSON *saved_parse(Saved *saved, JsonSpan span) {
    saved_leave(saved);
    if (!span.start) saved_fail(saved, NULL, "this is missing");
    return saved->record.tree = saved_failed(saved) ? NULL : json_parse_member(&saved->json, span);
}

const cJSON *saved_section(Saved *saved, Section section) {
    saved_at(saved, section, NOT_FOUND);
    return saved_parse(saved, saved->sections[section]);
}

JsonCursor saved_enter(Saved *saved, Section section) {
    JsonSpan span = saved->sections[section];
    saved_at(saved, section, NOT_FOUND);
    if (span.start && *span.start == '[') return json_enter(&saved->json, span, '[');
    saved_fail(saved, NULL, span.start ? "expected an array" : "this is missing");
    return (JsonCursor){0};
}

const cJSON *saved_next(Saved *saved, Section section, JsonCursor *cursor) {
    saved_at(saved, section, cursor->count);
    return json_next(&saved->json, cursor) ? saved_parse(saved, cursor->value) : NULL;
}

static uint32_t index_among(const char *text, const char *const *words) {
    for (uint32_t i = 0; words[i]; i++)
        if (same_key(text, words[i])) return i;
    return NOT_FOUND;
}

uint32_t saved_key_among(Saved *saved, const JsonCursor *cursor, const char *const *keys) {
    const char *letters = cursor->key.start + 1;
    size_t size = (size_t)(cursor->key.end - letters) - 1;
    for (uint32_t i = 0; keys[i]; i++)
        if (strncmp(keys[i], letters, size) == 0 && !keys[i][size]) return i;
    cJSON *key = memchr(letters, '\\', size) ? json_parse_member(&saved->json, cursor->key) : NULL;
    uint32_t index = key ? index_among(key->valuestring, keys) : NOT_FOUND;
    cJSON_Delete(key);
    return index;
}

static const cJSON *first_in(Saved *saved, const cJSON *container, int type) {
    if (container && container->type != type)
        saved_fail(saved, container, "expected an %s", type == cJSON_Array ? "array" : "object");
    return container && !saved_failed(saved) ? container->child : NULL;
}

const cJSON *saved_items(Saved *saved, const cJSON *array) { return first_in(saved, array, cJSON_Array); }
const cJSON *saved_members(Saved *saved, const cJSON *object) { return first_in(saved, object, cJSON_Object); }

uint32_t saved_count(const cJSON *first) {
    uint32_t count = 0;
    for (; first; first = first->next) count++;
    return count;
}

bool saved_keys(Saved *saved, const cJSON *object, const char *const *keys) {
    uint32_t seen = 0;
    for (const cJSON *member = saved_members(saved, object); member; member = member->next) {
        uint32_t index = index_among(member->string, keys);
        if (index == NOT_FOUND) return saved_fail(saved, member, "this key does not belong here");
        if (seen & 1U << index) return saved_fail(saved, member, "this key is repeated");
        seen |= 1U << index;
    }
    return !saved_failed(saved);
}

const cJSON *saved_optional(const cJSON *object, const char *key) {
    const cJSON *member = object && object->type == cJSON_Object ? object->child : NULL;
    while (member && !same_key(member->string, key)) member = member->next;
    return member;
}

const cJSON *saved_member(Saved *saved, const cJSON *object, const char *key) {
    const cJSON *member = saved_members(saved, object) ? saved_optional(object, key) : NULL;
    if (!member) saved_fail(saved, object, "\"%s\" is missing", key);
    return member;
}

int64_t saved_int(Saved *saved, const cJSON *item, int64_t least, int64_t most) {
    int64_t value = 0;
    if (!item) return 0;
    if (!json_to_int(item, &value))
        saved_fail(saved, item, "expected an int: a whole number, or a string of digits if it is 2^53 or more");
    else if (value < least || value > most)
        saved_fail(saved, item, "%" PRId64 " is not between %" PRId64 " and %" PRId64, value, least, most);
    return saved_failed(saved) ? 0 : value;
}

bool saved_bool(Saved *saved, const cJSON *item) {
    if (item && !cJSON_IsBool(item)) saved_fail(saved, item, "expected true or false");
    return cJSON_IsTrue(item);
}

const char *saved_text(Saved *saved, const cJSON *item) {
    if (item && item->type == cJSON_String) return item->valuestring;
    if (item) saved_fail(saved, item, "expected a string");
    return NULL;
}

const char *saved_name(Saved *saved, const cJSON *object, const char *key) {
    const char *text = saved_text(saved, saved_member(saved, object, key));
    return text ? text : "";
}

uint32_t saved_word(Saved *saved, const cJSON *item, const char *const *words) {
    const char *text = saved_text(saved, item);
    uint32_t index = text ? index_among(text, words) : 0;
    if (index != NOT_FOUND) return index;
    saved_fail(saved, item, "\"%s\" has no meaning here", text);
    return 0;
}

uint64_t saved_hex_word(Saved *saved, const cJSON *item) {
    const char *text = saved_text(saved, item);
    uint64_t bits = 0;
    size_t size = 0;
    for (; text && hex_digit_value(text[size]) >= 0; size++) bits = bits << 4 | (uint64_t)hex_digit_value(text[size]);
    if (text && (size != 16 || text[size])) saved_fail(saved, item, "expected 16 hex digits");
    return bits;
}
