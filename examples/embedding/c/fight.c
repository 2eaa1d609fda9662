// Plays a few events, saves while a question is waiting, and answers it after resuming.

#define _GNU_SOURCE // asprintf
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <harm.h>

// Its argument as a string, so that the quotes in a request need no escapes.
#define JSON(...) #__VA_ARGS__

// Prints one part of a reply, and says whether it was there.
static bool print_part(const char *label, const char *reply, const char *pointer) {
    char *text = harm_json_get(reply, pointer);
    bool found = text != NULL;
    if (found) printf("%s%s\n", label, text);
    harm_string_free(text);
    return found;
}

// Prints one field of each item of a list in a reply.
static void print_each(const char *label, const char *reply, const char *list, const char *field) {
    for (int index = 0;; index++) {
        char pointer[64];
        snprintf(pointer, sizeof pointer, "%s/%d/%s", list, index, field);
        if (!print_part(label, reply, pointer)) return;
    }
}

// A real game would show the failure's "message" and carry on.
static char *checked(HarmStatus status, char *reply) {
    if (status == HARM_STATUS_OK) return reply;
    fprintf(stderr, "%s\n", reply);
    exit(2);
}

static HarmGame *open_game(const char *request) {
    HarmGame *game;
    char *reply;
    HarmStatus status = harm_game_open(request, &game, &reply);
    harm_string_free(checked(status, reply));
    return game;
}

// The caller frees the reply.
static char *call(HarmGame *game, const char *name, const char *request) {
    char *reply;
    HarmStatus status = harm_game_call(game, name, request, &reply);
    return checked(status, reply);
}

// Prints an outcome, which has a trace, a reason or a question, and frees it.
static void show(char *outcome) {
    print_each("", outcome, "/trace", "text");
    print_part("refused: ", outcome, "/reason");
    print_part("asked: ", outcome, "/question/name");
    print_each("- ", outcome, "/question/options", "value");
    harm_string_free(outcome);
}

int main(void) {
    HarmGame *game = open_game(JSON({"ruleset": "keepers", "seed": 7}));
    harm_string_free(call(game, "add_character", JSON({"name": "Ada", "values": {"stress": 2}})));

    show(call(game, "apply", JSON({
        "event": "harm",
        "arguments": {"level": "standard", "name": "Deep cut", "area": "body"}
    })));
    show(call(game, "apply", JSON({"event": "tend", "arguments": {"name": "Deep cut"}})));
    show(call(game, "apply", JSON({
        "event": "harm",
        "arguments": {"level": "extreme", "name": "Impaled", "area": "body"}
    })));

    // This text is all that another process would need, tomorrow. It comes as a JSON string, which
    // can go straight into a request. harm_json_get(save, "") gives it as a file should hold it.
    char *save = call(game, "save", NULL);
    harm_game_free(game);

    char *request;
    if (asprintf(&request, JSON({"ruleset": "keepers", "save": %s}), save) < 0) abort();
    game = open_game(request);
    free(request);
    harm_string_free(save);

    char *misfits = call(game, "misfits", NULL);
    print_each("", misfits, "", "message");
    harm_string_free(misfits);

    show(call(game, "answer", JSON({"value": "resist"})));
    char *count = call(game, "value", JSON({"expression": "count(harms)"}));
    printf("harms: %s\n", count);
    harm_string_free(count);
    harm_game_free(game);
    return 0;
}
