/**
 * All that needs FFM. It is compiled for JDK 22 and also runs on 21, where FFM is a preview, so it
 * uses only what the two have in common.
 */
package dev.hiptrace.agent.ffm;
