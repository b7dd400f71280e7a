/* The script needs only bash itself, not the bash-completion package. */
#include "completion.h"

static const char *action(offer what) {
    switch (what.kind) {
    case OFFER_FILES: return "compopt -o default";
    case OFFER_FOLDERS: return "compopt -o dirnames";
    case OFFER_WORDS: return lasting_text("choices='%s'", what.words);
    default: return ":";
    }
}

static void print_cases(const command *self) {
    const char *names = help_option.name;
    FOR_EACH_GROUP (group, self) {
        FOR_EACH_OPTION (o, group) {
            names = lasting_text("%s %s", names, o->name);
            if (!o->value_name) continue;
            printf("    '%s %s '*", self->name, o->name);
            if (o->short_name) printf(" | '%s %s '*", self->name, o->short_name);
            printf(") %s ;;\n", action(offer_for_option(o)));
        }
    }
    printf("    '%s '*' -') choices='%s' ;;\n", self->name, names);
    printf("    '%s '*) %s ;;\n", self->name, action(offer_for_operands(self)));
}

void print_bash_completion(void) {
    const char *names = offer_of_commands().words;
    printf("# bash completion for tessera " TSR_VERSION "\n"
           "_tessera() {\n"
           "    local word=$2 before=$3 command='' choices=''\n"
           "    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}\n"
           "    # bash splits --name=value into three words.\n"
           "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case \"$command $before ${word:0:1}\" in\n"
           "    ' '*' -') choices='--help --version' ;;\n"
           "    ' '*) choices='%s help' ;;\n"
           "    'help help '*) choices='%s' ;;\n",
           names, names);
    for (const command *const *c = commands; *c; c++)
        print_cases(*c);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
         "}\n"
         "complete -F _tessera tessera");
}
