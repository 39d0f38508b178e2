# Builds the probe. Maven runs this; `make check` runs the probe's own tests under the sanitizers.
JAVA_HOME ?= /usr/lib/jvm/default-java
BUILD = target/probe
SOURCES = $(wildcard src/main/c/*/*.c)
HEADERS = $(wildcard src/main/c/*/*.h)
# The JVM and the runtimes fix the callbacks' parameters, so unused ones are no fault.
FLAGS = -std=gnu11 -pthread -Wall -Wextra -Wshadow -Werror -Wno-unused-parameter \
    -I"$(JAVA_HOME)/include" -I"$(JAVA_HOME)/include/linux" -Isrc/main/c

# Before glibc 2.34, dlopen and pthread_create are in libraries of their own.
$(BUILD)/libhiptrace.so: $(SOURCES) $(HEADERS) src/main/c/entry/native_stubs.S Makefile
	mkdir -p $(BUILD)
	$(CC) $(FLAGS) -c -o $(BUILD)/native_stubs.o src/main/c/entry/native_stubs.S
	$(CC) $(FLAGS) -include base/base.h -O2 -flto -flto-partition=none -fPIC -fvisibility=hidden -fno-plt -shared -o $@ \
	    $(SOURCES) $(BUILD)/native_stubs.o -Wl,-soname,libhiptrace.so,-z,defs,-z,nodelete,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0

# The CUDA back end's tests need NVIDIA's headers or a GPU, and are built apart, as are the Java tests' tools.
TESTS = $(filter-out src/test/c/cuda% src/test/c/cupti% src/test/c/print%,$(wildcard src/test/c/*.c))
SANITIZE_address = -fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -static-libubsan
SANITIZE_thread = -fsanitize=thread -static-libtsan

$(BUILD)/test-%: $(SOURCES) $(HEADERS) $(TESTS) $(wildcard src/test/c/*.h) Makefile
	mkdir -p $(BUILD)
	$(CC) $(FLAGS) -c -o $@-stubs.o src/main/c/entry/native_stubs.S
	$(CC) $(FLAGS) -include base/base.h -DPROBE_TEST -O1 -g $(SANITIZE_$*) -o $@ $(SOURCES) $(TESTS) $@-stubs.o -ldl

# `make check ONLY=ring` runs the tests whose names hold that word. GCC's sanitizers fail at random on kernels that
# spread addresses widely, hence setarch, which containers may forbid.
check-%: $(BUILD)/test-%
	../simulator/simulate $(shell setarch -R true 2>/dev/null && echo setarch -R) $< $(ONLY)

$(BUILD)/cuda_without_gpu $(BUILD)/print_signatures: $(BUILD)/%: src/test/c/%.c $(SOURCES) $(HEADERS) Makefile
	mkdir -p $(BUILD)
	$(CC) $(FLAGS) -c -o $@-stubs.o src/main/c/entry/native_stubs.S
	$(CC) $(FLAGS) -include base/base.h -DPROBE_TEST -o $@ $(SOURCES) $< $@-stubs.o -ldl

check: check-address check-thread

.PHONY: check
.SECONDARY:
