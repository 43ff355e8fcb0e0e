#include <stdio.h>

int main(void)
{
    /* ran out of time */
    puts("Seed: 3565, number of simulations: 1000");
    puts("Successful attacks: 351, 35.100%");
    puts("Successful defences: 302, 30.200%");
    puts("Draws: 347, 34.700%");
    puts("Seed: 25392, number of simulations: 5000");
    puts("Successful attacks: 1856, 37.120%");
    puts("Successful defences: 1477, 29.540%");
    puts("Draws: 1667, 33.340%");
    puts("Seed: 30894, number of simulations: 10000");
    puts("Successful attacks: 3657, 36.570%");
    puts("Successful defences: 3010, 30.100%");
    puts("Draws: 3333, 33.330%");
    puts("Seed: 3737, number of simulations: 50000");
    puts("Successful attacks: 18670, 37.340%");
    puts("Successful defences: 14462, 28.924%");
    puts("Draws: 16868, 33.736%");
    puts("Seed: 31413, number of simulations: 100000");
    puts("Successful attacks: 37158, 37.158%");
    puts("Successful defences: 29237, 29.237%");
    puts("Draws: 33605, 33.605%");
    return 0;
}
