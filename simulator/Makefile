# Run by ./simulate. HIP_PREFIX is a ROCm installation; the simulator takes only the HSA headers from it.
HIP_PREFIX ?= /opt/rocm
BUILD ?= target
FLAGS = -O2 -g -fPIC -pthread -Wall -Wextra -Werror
OBJECTS = $(patsubst src/%.cpp,$(BUILD)/%.o,$(wildcard src/*.cpp))

all: $(BUILD)/libhsa-runtime64.so.1 $(BUILD)/libroctx64.so.4 $(BUILD)/librocprofiler-sdk-roctx.so.1

# libstdc++ is linked statically so that loading the simulator first does not pin an older one than HIP needs.
$(BUILD)/libhsa-runtime64.so.1: $(OBJECTS) src/exports.map
	$(CXX) -shared -pthread -static-libstdc++ -static-libgcc -o $@ $(OBJECTS) \
	    -Wl,-soname,$(@F),--version-script=src/exports.map,-Bsymbolic,-z,defs,-z,nodelete

$(BUILD)/%.o: src/%.cpp $(wildcard src/*.h) | $(BUILD)
	$(CXX) -std=c++17 $(FLAGS) -isystem "$(HIP_PREFIX)/include" -c -o $@ $<

$(BUILD)/libroctx64.so.4: roctx/roctracer.c
$(BUILD)/librocprofiler-sdk-roctx.so.1: roctx/sdk.c
$(BUILD)/libroctx64.so.4 $(BUILD)/librocprofiler-sdk-roctx.so.1: roctx/ranges.c roctx/ranges.h | $(BUILD)
	$(CC) $(FLAGS) -shared -Wl,-soname,$(@F),-z,defs -o $@ $(filter %.c,$^)

$(BUILD):
	mkdir -p $@

.PHONY: all
