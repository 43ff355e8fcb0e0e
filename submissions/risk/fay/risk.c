#include <stdio.h>
#include <stdlib.h>

/* Rolls n dice and keeps the best two. */
void best_two(int n, int *best, int *next)
{
   *best = *next = 0;
   while (n--)
   {
      int face = rand() % 6 + 1;
      if (face >= *best)
      {
         *next = *best;
         *best = face;
      }
      else if (face > *next)
         *next = face;
   }
}

int main(void)
{
   FILE *data = fopen("risk1.txt", "r");
   int seed, games, g, a1, a2, d1, d2;

   while (fscanf(data, "%d %d", &seed, &games) == 2)
   {
      int att = 0, def = 0, draw = 0;
      srand(seed);
      for (g = 0; g < games; g++)
      {
         best_two(3, &a1, &a2);
         best_two(2, &d1, &d2);
         if ((a1 > d1) != (a2 > d2))
            draw++;
         else if (a1 > d1)
            att++;
         else
            def++;
      }
      printf("Seed: %d, number of simulations: %d\n", seed, games);
      printf("Successful attacks: %d, %.2f%%\n", att, att * 100.0 / games);
      printf("Successful defences: %d, %.2f%%\n", def, def * 100.0 / games);
      printf("Draws: %d, %.2f%%\n\n", draw, draw * 100.0 / games);
   }
   fclose(data);
   return 0;
}
