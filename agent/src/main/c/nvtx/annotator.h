/* The probe as a user of NVTX. */
#pragma once

/* Offers the probe's ranges to the tool that the environment names, if any. */
void nvtx_load_annotator(void);
