#ifndef CMD_STANDARD_FILES_H
#define CMD_STANDARD_FILES_H

/* Keeps a picture from taking the number of a closed standard stream, and so its messages. Using such a
 * stream still fails. Call it before any file is opened. */
void reserve_standard_files(void);

#endif
