#include <stdio.h>
#include <stdlib.h>

typedef struct {
  long attacks, defences, draws;
} Tally;

static int descending(const void *x, const void *y) {
  return *(const int *)y - *(const int *)x;
}

// Faces run from 0 to 5: only their order matters.
static void throw_dice(int *dice, size_t n) {
  for (size_t i = 0; i < n; i++) dice[i] = rand() % 6;
  qsort(dice, n, sizeof *dice, descending);
}

static Tally simulate(unsigned seed, long rounds) {
  Tally t = {0, 0, 0};
  srand(seed);
  while (rounds-- > 0) {
    int red[3], white[2];
    throw_dice(red, 3);
    throw_dice(white, 2);
    if (red[0] > white[0] && red[1] > white[1]) t.attacks++;
    else if (red[0] <= white[0] && red[1] <= white[1]) t.defences++;
    else t.draws++;
  }
  return t;
}

static void report(const char *what, long part, long whole) {
  printf("%s: %ld, %.3f%%\n", what, part, (double)part / whole * 100);
}

int main(void) {
  char line[80];
  FILE *f = fopen("risk1.txt", "r");
  if (!f) return EXIT_FAILURE;
  while (fgets(line, sizeof line, f)) {
    unsigned seed;
    long rounds;
    if (sscanf(line, "%u %ld", &seed, &rounds) != 2) continue;
    Tally t = simulate(seed, rounds);
    printf("Seed: %u, number of simulations: %ld\n", seed, rounds);
    report("Successful attacks", t.attacks, rounds);
    report("Successful defences", t.defences, rounds);
    report("Draws", t.draws, rounds);
  }
  fclose(f);
  return EXIT_SUCCESS;
}
