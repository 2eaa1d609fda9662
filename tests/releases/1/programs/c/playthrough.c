// `playthrough SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

#define _GNU_SOURCE // asprintf, getdelim
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <harm.h>

// Adds `"path": "text"` to the members of a JSON object, and says whether there was such a text.
static int add_file(char **files, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return 0;
    char *text = NULL;
    size_t room = 0;
    // It stops at the first zero byte, so one that holds any never reaches its end.
    ssize_t length = getdelim(&text, &room, '\0', file);
    char *key = harm_json_quote(path);
    char *value = feof(file) ? harm_json_quote(length > 0 ? text : "") : NULL;
    int added = key && value;
    if (added) {
        char *more;
        if (asprintf(&more, "%s%s%s: %s", *files ? *files : "", *files ? ", " : "", key, value) < 0) abort();
        free(*files);
        *files = more;
    }
    harm_string_free(key);
    harm_string_free(value);
    free(text);
    fclose(file);
    return added;
}

// The library reads no files. It says which one it lacks, and is asked again with that one too.
static HarmStatus run(const char *scenario, const char *seed, char **reply) {
    char *files = NULL;
    for (;;) {
        char *request;
        const char *form = "{\"scenario\": %s, \"seed\": %s, \"files\": {%s}}";
        if (asprintf(&request, form, scenario, seed, files ? files : "") < 0) abort();
        HarmStatus status = harm_call("run", request, reply);
        free(request);
        char *missing = status == HARM_STATUS_OK ? NULL : harm_json_get(*reply, "/missing_files/0");
        int again = missing && add_file(&files, missing);
        if (missing && !again) fprintf(stderr, "`%s` cannot be read as UTF-8 text\n", missing);
        harm_string_free(missing);
        if (!again) {
            free(files);
            return status;
        }
        harm_string_free(*reply);
    }
}

int main(int count, char **arguments) {
    char *scenario = count == 3 ? harm_json_quote(arguments[1]) : NULL;
    char *seed = scenario ? harm_json_quote(arguments[2]) : NULL;
    if (!seed) {
        fputs("usage: playthrough SCENARIO SEED\n", stderr);
        harm_string_free(scenario);
        return 2;
    }
    char *reply;
    int played = run(scenario, seed, &reply) == HARM_STATUS_OK;
    if (played) puts(reply);

    char *message = harm_json_get(reply, played ? "/error/problems/0/message" : "/message");
    char *severity = harm_json_get(reply, "/error/problems/0/severity");
    int exit_status = !message ? 0 : severity && strcmp(severity, "failure") == 0 ? 1 : 2;
    if (message) fprintf(stderr, "%s\n", message);

    char *strings[] = {scenario, seed, reply, message, severity};
    for (size_t at = 0; at < sizeof strings / sizeof *strings; at++) harm_string_free(strings[at]);
    return exit_status;
}
