#include "files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder_path[] = P_tmpdir "/telltale-standin-XXXXXX";
static int folder = -1;
static _Alignas(LINE_BYTES) char contents[OWN_FILE_BYTES];

static const char* file_name(int number) {
  static char name[16];
  snprintf(name, sizeof name, "%d", number);
  return name;
}

static void remove_own_files(void) {
  for (int number = 0; number < OWN_FILES; ++number) unlinkat(folder, file_name(number), 0);
  rmdir(folder_path);
}

static void store_and_close(int file) {
  check(pwrite(file, contents, sizeof contents, 0) == sizeof contents, "write a temporary file");
  close(file);
}

void create_own_files(void) {
  check(mkdtemp(folder_path) != NULL, "create a temporary folder");
  atexit(remove_own_files);
  folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  check(folder >= 0, "open the temporary folder");
  for (int number = 0; number < OWN_FILES; ++number) {
    const int file = openat(folder, file_name(number), O_WRONLY | O_CREAT | O_EXCL, 0600);
    check(file >= 0, "create a temporary file");
    fill_random(contents, sizeof contents);
    store_and_close(file);
  }
}

int open_next_own_file(void) {
  static unsigned opened;
  const int file = openat(folder, file_name(opened++ % OWN_FILES), O_RDWR | O_NOFOLLOW);
  check(file >= 0, "open a temporary file");
  return file;
}

void rewrite_next_own_file(void (*transform)(void* data)) {
  const int file = open_next_own_file();
  check(read(file, contents, sizeof contents) == sizeof contents, "read a temporary file");
  transform(contents);
  store_and_close(file);
}
