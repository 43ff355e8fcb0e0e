#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

float x[5000], lo, hi;
double sum;
int n, next;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *work(void *unused) {
    for (;;) {
        pthread_mutex_lock(&lock);
        if (next == n) break;
        float v = x[next++];
        sum += v;
        lo = v < lo ? v : lo;
        hi = v > hi ? v : hi;
        pthread_mutex_unlock(&lock);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(int argc, char *argv[]) {
    FILE *f = fopen("data.txt", "r");
    while (fscanf(f, "%f", x + n) == 1) n++;
    if (n == 0) {
        printf("no data\n");
        return 1;
    }
    lo = hi = x[0];
    int k = atoi(argv[1]);
    pthread_t id[k];
    for (int i = 0; i < k; i++) pthread_create(id + i, NULL, work, NULL);
    for (int i = 0; i < k; i++) pthread_join(id[i], NULL);
    printf("mean:  %f\n", sum / n);
    fprintf(fopen("range.txt", "w"), "from %g to %g\n", lo, hi);
    return 0;
}
