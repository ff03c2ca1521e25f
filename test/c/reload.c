/* Loads the library named by the argument, runs an op and unloads it, in a loop. The last round
 * leaves its handles alive and its work unfinished. This is not linked against the library. */
#include <dlfcn.h>
#include <galileo.h>
#include <stdio.h>

#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv) {
    for (int rounds = 5; argc == 2 && rounds > 0; rounds--) {
        void *library = dlopen(argv[1], RTLD_NOW);
        const int64_t size = 1 << 20;
        galileo_context *context;
        galileo_tensor *x;
        if (!library) return 1;
        if (CALL(galileo_context_new)(NULL, NULL, &context) ||
            CALL(galileo_tensor_new)(context, GALILEO_DTYPE_F32, 1, &size, NULL, &x) ||
            CALL(galileo_unary_into)(NULL, GALILEO_UNARY_EXP, x, NULL, x)) {
            puts(CALL(galileo_last_error)());
            return 1;
        }
        if (rounds == 1) return 0;
        CALL(galileo_tensor_release)(x);
        CALL(galileo_context_release)(context);
        dlclose(library);
    }
    return 1;
}
