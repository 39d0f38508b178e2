/* HIP 6.3 pairs the names of a graph's packets with a list of times, at whose head it often puts those of the barrier
 * behind them. Each kernel then has the times of the one before it, and the last one's own are cut off. */
#pragma once

#include "hip/api.h"

/* Holds back the packets that HIP reports in one go, and gives them to `write` with their own times once the last has
 * come. Returns false for an op that it leaves to the caller. */
bool hip_packet_times_restore(const HipOp* op, void (*write)(const HipOp* packet));
