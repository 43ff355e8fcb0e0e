#include <stdio.h>
#include <stdlib.h>

#define SIDES 6

void bubble(int v[], int n)
{
  int pass, i, t;
  for (pass = 1; pass < n; pass++)
    for (i = 0; i < n - pass; i++)
      if (v[i] < v[i+1]) { t = v[i]; v[i] = v[i+1]; v[i+1] = t; }
}

void experiment(int seed, int n)
{
  int dice[5], i, k, att = 0, def = 0;

  srand(seed);
  for (k = 0; k < n; k++) {
    for (i = 0; i < 5; i++) dice[i] = rand() % SIDES + 1;
    bubble(dice, 3);      /* attacker */
    bubble(dice + 3, 2);  /* defender */
    att += dice[0] > dice[3] && dice[1] > dice[4];
    def += dice[0] <= dice[3] && dice[1] <= dice[4];
  }
  printf("Seed: %d, number of simulations: %d\n", seed, n);
  printf("Successful attacks: %d, %.3f%%\n", att, 100.0 * att / n);
  printf("Successful defences: %d, %.3f%%\n", def, 100.0 * def / n);
  printf("Draws: %d, %.3f%%\n", n - att - def, 100.0 * (n - att - def) / n);
}

int main(void)
{
  int seed, n;
  FILE *in = fopen("risk1.txt", "r");

  while (!feof(in)) {
    fscanf(in, "%d %d", &seed, &n);
    experiment(seed, n);
  }
  fclose(in);
  return 0;
}
