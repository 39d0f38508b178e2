/* The JVM's modified UTF-8. */
#pragma once

/* Rewrites the JVM's modified UTF-8 as standard UTF-8, in place. */
void jvm_standardize_text(char* text);
