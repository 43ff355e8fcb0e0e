CFLAGS = -std=c11 -Wall -Wextra

count: count.o words.o

count.o words.o: words.h
