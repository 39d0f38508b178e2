/* The variable in which each copy of NVTX looks for its tool. */
#pragma once

/* Names the probe as the tool for the copies that are yet to make their first call, unless another tool is named. */
void nvtx_invite(void);

/* The tool that the environment names, unless that is the probe; or null. */
const char* nvtx_other_tool(void);
