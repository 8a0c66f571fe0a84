# A model of hardware counts is trained, and watches live. The emulated PMU has no cache events, so
# this one tells a flood from computing by the instructions that run in the kernel.
events=instructions:u,instructions:k,cycles
for run in 1 2 3; do
  for sample in benign/memory-chase flooding/flood-sendto; do
    mkdir -p runs/$sample
    expect 'intervals' telltale record -o runs/$sample/$run.tt -F 0 -I 10 -e $events -- "${sample#*/}-O2" 0.3
  done
done
expect 'balanced accuracy' telltale train runs -o counts.model --for export --kind tree

# flood.model is such a model, exported beforehand.
for model in counts.model '/tests/guest/flood.model --bpf /build-aarch64/guest/bpf'; do
  expect '"verdict":"malicious"' telltale watch --json -m $model -- flood-sendto-O2 0.7
  expect_no '"verdict"' telltale watch --json -m $model -- memory-chase-O2 0.7
done

expect '^unknown' telltale scan -m /tests/data/format-1-trees.model -- memory-chase-O2 0.3
