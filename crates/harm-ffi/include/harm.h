// harm: plays tabletop harm systems that are written as data. Licence: MIT OR Apache-2.0.
//
// Requests and replies are JSON. The calls and their fields are listed in harm-host's README.
//
// All text is UTF-8 and ends in a zero byte. The library keeps no pointer that it is given.
// Each string that it gives back is the caller's, to be freed with harm_string_free.
// A game may be used from any thread, by one at a time; everything else, by any number.

#ifndef HARM_H
#define HARM_H

// Written by cbindgen. To change it, change src/ and run ./header.

// How a call went. Unless it is `HARM_STATUS_OK`, the reply is a failure:
// `{"kind", "message", "problems", "missing_files"}`.
typedef enum {
  // The call was answered. That includes an event that was refused, or that asks a question.
  HARM_STATUS_OK = 0,
  // Something that was given is wrong. Nothing has changed.
  HARM_STATUS_FAILED = 1,
  // A fault in harm itself. A game that met it is as it was before the call, and takes more calls.
  HARM_STATUS_PANICKED = 2,
} HarmStatus;

// Some characters under one ruleset.
typedef struct HarmGame HarmGame;

// Is given `{"states", "trials", "spent"}`, which it must not keep or free, and the caller's own
// `context`. It returns 0 to go on. Anything else makes the call fail, with the kind `cancelled`.
typedef int (*HarmWatch)(const char *progress, void *context);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a call that needs no game: `version`, `bundled`, `check`, `outline`, `rulebook`, `run`,
// `odds` or `sim`. It sets `*reply`, however it went.
//
// # Safety
//
// `name` and `request` are strings, and `reply` can be written to. `request` may be NULL if it has
// no fields, and `reply` if it is not wanted.
HarmStatus harm_call(const char *name, const char *request, char **reply);

// The same as `harm_call`, but while it solves or samples, `watch` is called many times a second.
// That may be on any thread, though on one at a time, and never after this has returned.
//
// # Safety
//
// `watch` is NULL, or can be called so with `context`. The rest are as for `harm_call`.
HarmStatus harm_call_watched(const char *name, const char *request, HarmWatch watch, void *context, char **reply);

// Starts a game from a `seed`, or resumes one from a `save`. It sets `*game` to a game that the
// caller must free with `harm_game_free`, or else to NULL. It sets `*reply` to `null` or a failure.
//
// # Safety
//
// `request` is a string, and `game` and `reply` can be written to. `reply` may be NULL.
HarmStatus harm_game_open(const char *request, HarmGame **game, char **reply);

// Makes a call on a game, such as `add_character`, `apply`, `answer`, `wait`, `value` or `save`.
// It sets `*reply`, however it went.
//
// # Safety
//
// `game` is from `harm_game_open`, has not been freed, and is in use by no other thread. The rest
// are as for `harm_call`.
HarmStatus harm_game_call(HarmGame *game, const char *name, const char *request, char **reply);

// Frees a game.
//
// # Safety
//
// `game` is NULL, or is from `harm_game_open` and is not used again.
void harm_game_free(HarmGame *game);

// Frees a string that this library gave. `free` will not do.
//
// # Safety
//
// `string` is NULL, or is from this library, has the length that it came with, and is not used again.
void harm_string_free(char *string);

// Gives text as a JSON string, with its quotes, to be put in a request. Gives NULL if it is NULL
// or not UTF-8.
//
// # Safety
//
// `string` is a string or NULL.
char *harm_json_quote(const char *string);

// Gives the part of a reply that a JSON pointer names, such as `"/question/options/0/value"`, or
// `""` for all of it. A string comes as its text, with no quotes, and anything else as JSON. Gives
// NULL if there is no such part, or it is `null`, or it is text that holds a zero byte.
//
// # Safety
//
// `json` and `pointer` are strings or NULL.
char *harm_json_get(const char *json, const char *pointer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HARM_H */
