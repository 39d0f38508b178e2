/* Shared by native_methods.c and native_stubs.S. */
#pragma once

#define STUB_COUNT 2048
#define STUB_BYTES 16
