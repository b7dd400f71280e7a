/* Reading the limits that a container puts on this process. Safe to call from any thread. */
#ifndef TSR_BASE_CONTROL_GROUPS_H
#define TSR_BASE_CONTROL_GROUPS_H

/* Calls `visit` with the folder of the process's control group, and of each above it. `controller` is such
 * as "cpu". `root` holds proc/ and sys/, and is "" but in tests. */
void tsr_visit_control_groups(const char *root, const char *controller,
                              void (*visit)(const char *folder, void *context), void *context);

/* From the first line of a file that starts with `key`, the number at `place` after the key, counted from
 * 0. It is negative if there is none, as for a limit of "max". */
long long tsr_read_system_number(const char *folder, const char *name, const char *key, int place);

#endif
