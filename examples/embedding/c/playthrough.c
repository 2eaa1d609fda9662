// `playthrough SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

#define _GNU_SOURCE // asprintf, getdelim
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <harm.h>

// The exit statuses of `harm run`.
enum { PLAYED = 0, CHECK_FAILED = 1, WRONG_INPUT = 2 };

// A file's text as a JSON string, or NULL if it cannot be read as text.
static char *read_quoted(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;

    // It stops at the first zero byte, so a file that holds any never reaches its end.
    char *text = NULL;
    size_t room = 0;
    ssize_t length = getdelim(&text, &room, '\0', file);
    char *quoted = NULL;
    if (feof(file)) quoted = harm_json_quote(length > 0 ? text : "");

    free(text);
    fclose(file);
    return quoted;
}

// Adds `"path": "text"` to the members of a JSON object, and says whether there was such a text.
static bool add_file(char **members, const char *path) {
    char *key = harm_json_quote(path);
    char *value = read_quoted(path);
    bool is_read = key && value;
    if (is_read) {
        const char *comma = **members ? ", " : "";
        char *longer;
        if (asprintf(&longer, "%s%s%s: %s", *members, comma, key, value) < 0) abort();
        free(*members);
        *members = longer;
    }
    harm_string_free(key);
    harm_string_free(value);
    return is_read;
}

// Adds the first file that a failure says is missing, and says whether there was one to add.
static bool add_missing_file(char **members, const char *failure) {
    char *path = harm_json_get(failure, "/missing_files/0");
    if (!path) return false;

    bool is_added = add_file(members, path);
    if (!is_added) fprintf(stderr, "`%s` cannot be read as UTF-8 text\n", path);
    harm_string_free(path);
    return is_added;
}

static HarmStatus run_once(const char *scenario, const char *seed, const char *files, char **reply) {
    const char *form = "{\"scenario\": %s, \"seed\": %s, \"files\": {%s}}";
    char *request;
    if (asprintf(&request, form, scenario, seed, files) < 0) abort();
    HarmStatus status = harm_call("run", request, reply);
    free(request);
    return status;
}

// The library reads no files. It says which one it lacks, and is asked again with that one too.
static HarmStatus run(const char *scenario, const char *seed, char **reply) {
    char *files = strdup("");
    if (!files) abort();

    HarmStatus status = run_once(scenario, seed, files, reply);
    while (status != HARM_STATUS_OK && add_missing_file(&files, *reply)) {
        harm_string_free(*reply);
        status = run_once(scenario, seed, files, reply);
    }
    free(files);
    return status;
}

// Prints the error at this place in a reply, if there is one, and gives the exit status.
static int report_error(const char *reply, const char *pointer) {
    char *message = harm_json_get(reply, pointer);
    if (!message) return PLAYED;
    fprintf(stderr, "%s\n", message);
    harm_string_free(message);

    char *severity = harm_json_get(reply, "/error/problems/0/severity");
    bool is_failed_check = severity && strcmp(severity, "failure") == 0;
    harm_string_free(severity);
    return is_failed_check ? CHECK_FAILED : WRONG_INPUT;
}

// Both arguments are JSON strings. Gives the exit status.
static int play(const char *scenario, const char *seed) {
    char *reply;
    int exit_status;
    if (run(scenario, seed, &reply) == HARM_STATUS_OK) {
        puts(reply);
        exit_status = report_error(reply, "/error/problems/0/message");
    } else {
        exit_status = report_error(reply, "/message");
    }
    harm_string_free(reply);
    return exit_status;
}

static int usage(void) {
    fputs("usage: playthrough SCENARIO SEED\n", stderr);
    return WRONG_INPUT;
}

int main(int count, char **arguments) {
    if (count != 3) return usage();

    char *scenario = harm_json_quote(arguments[1]);
    char *seed = harm_json_quote(arguments[2]);
    int exit_status = scenario && seed ? play(scenario, seed) : usage();
    harm_string_free(scenario);
    harm_string_free(seed);
    return exit_status;
}
