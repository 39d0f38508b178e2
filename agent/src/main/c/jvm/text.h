/* The JVM's modified UTF-8. */
#pragma once

/* Rewrites the JVM's modified UTF-8 as standard UTF-8, in place. */
void jvm_standardize_text(char* text);

/* Turns a class's signature into its name, in place. Returns where the name begins. */
char* jvm_class_name(char* signature);
