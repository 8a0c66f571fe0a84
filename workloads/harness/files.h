// The only files that a stand-in can reach: noise that it wrote into its own new temporary folder.
// They go by number, so there is no path to aim at, and they are removed at exit.
#pragma once

#include "harness.h"

enum { OWN_FILES = 32, OWN_FILE_BYTES = 64 * KIB };

void create_own_files(void);

// Opens the next of those files in turn, for reading and writing.
int open_next_own_file(void);

// Reads the next file, lets `transform` change its OWN_FILE_BYTES, and writes it back.
void rewrite_next_own_file(void (*transform)(void* data));
