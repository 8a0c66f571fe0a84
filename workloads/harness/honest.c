#include "honest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { NUMBERS = 256, WORDS = 128, WORD_BYTES = 24 };

static NOINLINE void sort_numbers(void) {
  uint32_t numbers[NUMBERS];
  for (int i = 0; i < NUMBERS; ++i) {
    const uint32_t number = (uint32_t)next_random();
    int place = i;
    for (; place > 0 && numbers[place - 1] > number; --place) numbers[place] = numbers[place - 1];
    numbers[place] = number;
  }
  keep(numbers[NUMBERS / 2]);
}

static int compare_words(const void* left, const void* right) { return strcmp(left, right); }

static NOINLINE void sort_words(void) {
  char words[WORDS][WORD_BYTES];
  for (int i = 0; i < WORDS; ++i) {
    snprintf(words[i], WORD_BYTES, "item-%x", (unsigned)next_random());
    for (char* letter = words[i]; *letter; ++letter) *letter = (char)toupper(*letter);
  }
  qsort(words, WORDS, WORD_BYTES, compare_words);
  keep(strlen(words[0]));
}

void compute_honestly(void) {
  sort_numbers();
  sort_words();
}
