#include "import/choice.h"

#include <stdlib.h>
#include <string.h>
#include <tessera/guess.h>

bool tsr_choose(const tsr_model_choice *choice, const char *const *names, size_t count, const char *noun,
                size_t *index, tsr_error *err) {
    for (*index = 0; *index < count && !choice->is_index; ++*index)
        if (names[*index] && !strcmp(names[*index], choice->text)) return true;
    const size_t digits = strspn(choice->text, "0123456789");
    *index = strtoul(choice->text, NULL, 10);
    if (digits && !choice->text[digits] && *index < count) return true;

    if (!count)
        return tsr_fail(err, TSR_ERR_INVALID, "no %s \"%.100s\"; the file has none", noun, choice->text);
    tsr_guess guess = {.wrong = choice->text};
    for (size_t i = 0; i < count && !choice->is_index; i++)
        if (names[i] && names[i][0]) tsr_guess_consider(&guess, names[i]);
    return tsr_fail(err, TSR_ERR_INVALID, "no %s \"%.100s\" among the file's %zu, counted from 0%s%s", noun,
                    guess.wrong, count, guess.options[0] ? "; " : "",
                    guess.options[0] ? tsr_guess_advice(&guess) : "");
}
