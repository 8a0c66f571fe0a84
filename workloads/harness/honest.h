#pragma once

// About 100 us of ordinary sorting and string work: what a workload does between its bursts.
void compute_honestly(void);
