/* How the shim reaches the system without a name that a program could have taken.

   A program may have a variable called syscall or a function called getenv. So the shim makes its
   system calls itself, and calls glibc by the reserved names that it has for the same functions. */

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
#define ON_GLIBC 1
#include <sys/syscall.h>

/* Gives minus the error's number on failure, and leaves errno alone. */
static long call_kernel(long number, long a, long b, long c, long d, long e) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#endif
}

#define KERNEL(name, a, b, c) call_kernel(SYS_##name, (long)(a), (long)(b), (long)(c), 0, 0)

/* A result of the kernel's, as the C library would give it. */
static long with_errno(long result) {
    if (result >= 0) return result;
    errno = (int)-result;
    return -1;
}

/* Declares libc_NAME. */
#define LIBC(type, name, symbol, ...) extern type libc_##name(__VA_ARGS__) __asm__(symbol)

/* As LIBC, for CHECKED(NAME): a sanitizer's version of the function, if the program has one. */
#define LIBC_OR_SANITIZER(type, name, symbol, ...) \
    LIBC(type, name, symbol, __VA_ARGS__);         \
    extern type __interceptor_##name(__VA_ARGS__) __attribute__((weak))
#define CHECKED(name) (__interceptor_##name ? __interceptor_##name : libc_##name)

LIBC(int, setvbuf, "_IO_setvbuf", FILE *, char *, int, size_t);
LIBC(int, fflush, "_IO_fflush", FILE *);
LIBC(int, sigaction, "__sigaction", int, const struct sigaction *, struct sigaction *);
#define libc_environ __environ

/* Begins a function that stands in for the C library's, unless the program has one of that name.
   Its name in C is another, so its type need not be the one in this glibc's headers. */
#define HOOK(type, name, ...)                                                  \
    extern type hook_##name(__VA_ARGS__) __asm__(#name) __attribute__((weak)); \
    type hook_##name(__VA_ARGS__)

#else
#define libc_setvbuf setvbuf
#define libc_fflush fflush
#define libc_sigaction sigaction
#define libc_environ environ
extern char **environ;
#define HOOK(type, name, ...) __attribute__((weak)) type name(__VA_ARGS__)
#endif
