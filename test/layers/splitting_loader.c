/* With LD_PRELOAD, makes any OpenCL loader treat the environment as the Khronos loader and some
 * drivers do: its first call splits lists in place, and adds, replaces and removes variables. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void split_in_place(const char *name) {
    char *rest = getenv(name);
    while (rest && (rest = strchr(rest, ':'))) *rest++ = '\0';
}

int clGetPlatformIDs(unsigned room, void **platforms, unsigned *count) {
    static int (*real)(unsigned, void **, unsigned *);
    if (real) return real(room, platforms, count);
    real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    /* A worker process that inherited a cut list would say so here. */
    fprintf(stderr, "loader read %s\n", getenv("OCL_ICD_FILENAMES"));
    const int status = real(room, platforms, count);
    split_in_place("OCL_ICD_FILENAMES");
    split_in_place("LOADER_SPLITS");
    setenv("LOADER_ADDS", "1", 1);
    setenv("LOADER_REPLACES", "new", 1);
    unsetenv("LOADER_REMOVES");
    return status;
}
