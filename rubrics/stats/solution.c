#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static double numbers[10000], sums[8];
static int count, threads;

static void *add_share(void *sum) {
    int share = (double *)sum - sums;
    int from = count * share / threads, to = count * (share + 1) / threads;
    for (int i = from; i < to; i++) sums[share] += numbers[i];
    return NULL;
}

int main(int argc, char **argv) {
    FILE *data = fopen("data.txt", "r");
    if (argc != 2 || !data) return 2;
    while (fscanf(data, "%lf", &numbers[count]) == 1) count++;
    if (count == 0) {
        puts("No data");
        return 1;
    }
    threads = atoi(argv[1]);
    pthread_t workers[8];
    double total = 0, least = numbers[0], greatest = numbers[0];
    for (int t = 0; t < threads; t++) pthread_create(&workers[t], NULL, add_share, &sums[t]);
    for (int t = 0; t < threads; t++) {
        pthread_join(workers[t], NULL);
        total += sums[t];
    }
    for (int i = 1; i < count; i++) {
        if (numbers[i] < least) least = numbers[i];
        if (numbers[i] > greatest) greatest = numbers[i];
    }
    printf("Mean: %.4f\n", total / count);
    FILE *range = fopen("range.txt", "w");
    fprintf(range, "From %.2f to %.2f\n", least, greatest);
    return fclose(range);
}
