# shellcheck shell=bash

program_mbw() {
  needs mbw
  mbw -q -n 40 64
}

program_sysbench_memory() {
  needs sysbench
  sysbench memory --time=1 --memory-block-size=16M --memory-access-mode=rnd run
}

program_stress_ng_stream() {
  needs stress-ng
  stress-ng --quiet --timeout 2 --stream 1 --stream-l3-size 4M
}

program_stress_ng_matrix() {
  needs stress-ng
  stress-ng --quiet --timeout 1 --matrix 1 --matrix-size 512
}

# Flushes without timing each line: libpmem is told to treat a file as persistent memory.
fio_on_pmem() {
  needs fio
  fio --enghelp | grep libpmem || exit 77
  PMEM_IS_PMEM_FORCE=1 fio --name=pmem --thread --ioengine=libpmem --filename=pool --size=16M \
    --sync=1 --direct=0 --time_based --runtime=2 "$@"
}

program_fio_pmem() { fio_on_pmem --rw=randwrite --bs=16k; }
program_fio_pmem_clflush() {
  PMEM_NO_CLWB=1 PMEM_NO_CLFLUSHOPT=1 PMEM_NO_MOVNT=1 fio_on_pmem --rw=write --bs=4k
}

# This one flushes little: most of its time goes to the kernel.
program_pmempool() {
  needs pmempool
  export PMEM_IS_PMEM_FORCE=1
  if [[ ! -e pool.set ]]; then
    printf '%s\n' PMEMPOOLSET "64M $PWD/pool" REPLICA "64M $PWD/replica" >pool.set
    pmempool create obj pool.set
  fi
  rm replica
  pmempool sync pool.set
}

# These time without flushing.

program_fio_null() {
  needs fio
  fio --name=null --thread --ioengine=null --size=1G --rw=randread --time_based --runtime=2
}

program_sysbench_cpu() {
  needs sysbench
  sysbench cpu --time=1 --cpu-max-prime=100 run
}

program_stress_ng_vdso() {
  needs stress-ng
  stress-ng --quiet --timeout 1 --vdso 1
}
