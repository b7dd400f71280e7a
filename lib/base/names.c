#include "base/names.h"

#include "base/maths.h"

#include <search.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

static int compare_names(const void *a, const void *b) {
    return strcmp(((const tsr_name *)a)->text, ((const tsr_name *)b)->text);
}

tsr_name *tsr_names_find(const tsr_names *names, const char *text) {
    tsr_name **found = tfind(&(tsr_name){.text = text}, &names->tree, compare_names);
    return found ? *found : NULL;
}

tsr_name *tsr_names_enter(tsr_names *names, const char *text) {
    tsr_name *name = tsr_names_find(names, text);
    if (!name) {
        name = tsr_arena_alloc(&names->arena, 1, sizeof *name);
        if (!name) return NULL;
        name->text = text;
        if (!tsearch(name, &names->tree, compare_names) || !TSR_LIST_PUSH(&names->entries, name)) return NULL;
    }
    name->uses++;
    return name;
}

static void leave_to_arena(void *name) {
    (void)name;
}

void tsr_names_free(tsr_names *names) {
    tdestroy(names->tree, leave_to_arena);
    tsr_free(names->entries.items);
    tsr_arena_free(&names->arena);
    *names = (tsr_names){0};
}

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == ' ' && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

/* The fewest insertions, removals, replacements and swaps of neighbours, whatever the case. */
static size_t count_slips(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char slips[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int fewest = (int)(i + j);
            if (i > 0 && j > 0) {
                fewest = TSR_MIN(slips[i - 1][j], slips[i][j - 1]) + 1;
                fewest = TSR_MIN(fewest, slips[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                fewest = TSR_MIN(fewest, slips[i - 2][j - 2] + 1);
            slips[i][j] = (unsigned char)fewest;
        }
    }
    return slips[a_length][b_length];
}

static void list_option(tsr_guess *guess, const char *name) {
    const size_t used = strlen(guess->options), room = sizeof guess->options - used;
    if ((size_t)snprintf(guess->options + used, room, "%s\"%s\"", used ? ", " : "", name) < room) return;
    guess->options[used] = 0;
    guess->has_more = true;
}

void tsr_guess_consider(tsr_guess *guess, const char *name) {
    if (!guess->has_more) list_option(guess, name);
    const size_t wrong_length = strnlen(guess->wrong, LONGEST_COMPARED),
                 length = strnlen(name, LONGEST_COMPARED);
    const size_t distance = count_slips(guess->wrong, wrong_length, name, length);
    const bool is_near = distance <= (TSR_MAX(wrong_length, length) + 2) / 3;
    if (!is_near || (guess->nearest && distance >= guess->distance)) return;
    guess->nearest = name;
    guess->distance = distance;
}

void tsr_guess_consider_all(tsr_guess *guess, const tsr_names *names) {
    for (size_t i = 0; i < names->entries.count; i++)
        tsr_guess_consider(guess, names->entries.items[i]->text);
}

const char *tsr_guess_advice(tsr_guess *guess) {
    if (guess->nearest)
        snprintf(guess->advice, sizeof guess->advice, "did you mean \"%s\"?", guess->nearest);
    else if (guess->options[0] || guess->has_more)
        snprintf(guess->advice, sizeof guess->advice, "expected %s%s%s",
                 strstr(guess->options, "\", \"") ? "one of " : "", guess->options,
                 guess->has_more ? ", ..." : "");
    else
        return "the scene has none";
    return guess->advice;
}
