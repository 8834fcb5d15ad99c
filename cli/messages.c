/* What the command says on standard error. Standard output is kept for what was asked for. */
#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_line(const char *speaker, const char *format, va_list arguments) {
    fflush(stdout);
    if (speaker) fprintf(stderr, "%s: ", speaker);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void cli_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(NULL, format, arguments);
    va_end(arguments);
}

bool cli_complain(const Request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(request->host.name, format, arguments);
    va_end(arguments);
    return false;
}

bool cli_succeeded(const Request *request, lull_status status, const char *cause) {
    if (status == LULL_OK) return true;
    if (!cause || !*cause) cause = lull_status_text(status);
    return cli_complain(request, "%.*s", (int)strlen(cause) - cli_has_ending(cause, "\n"), cause);
}

bool cli_output_works(const Request *request) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    cli_complain(request, "cannot write to standard output");
    clearerr(stdout);
    return false;
}

bool cli_has_ending(const char *path, const char *ending) {
    size_t size = strlen(path);
    return size >= strlen(ending) && strcmp(path + size - strlen(ending), ending) == 0;
}
